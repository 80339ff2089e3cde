"""
Measures how well elements of real home pages are found years later. RELOCATION names the data's folder.

The resolver's weights are not trained on these sites. Its rules were written with all of them in view.
"""

import gzip
import json
import os
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

from core.protocol.resolving import Search
from core.resolver import find_element
from core.screen.elements import Screen
from core.screen.targets import Target
from tests.bench import similo


class Case(NamedTuple):
    target: Target
    screen: Screen
    right: set
    equivalent: set
    """Other links to the same address, which are neither right nor wrong."""
    kept: list
    """The indices of the elements that are left once the control is deleted."""

    @property
    def without(self):
        return Screen(elements=[self.screen.elements[index] for index in self.kept])


def read_cases(folder):
    for path in sorted(Path(folder).glob("*.json.gz")):
        site = json.loads(gzip.decompress(path.read_bytes()))
        screen = Screen(elements=site["elements"])
        for case in site["cases"]:
            kept = sorted(set(range(len(screen.elements))) - set(case["remove"]))
            right, equivalent = set(case["right"]), set(case["equivalent"])
            yield Case(Target.read(case["target"]), screen, right, equivalent, kept)


@pytest.fixture(scope="module")
def cases():
    if not (folder := os.environ.get("RELOCATION")):
        pytest.skip("Name the data: make bench RELOCATION=FOLDER")
    found = list(read_cases(folder))
    assert found, f"There is no *.json.gz in {folder}."
    return found


def stepmark(target, screen):
    answer = find_element(target, screen)
    return (answer.candidates[0].index if answer.candidates else None), answer.status == "found"


def as_resolve_does(target, screen):
    """Search as `stepmark resolve` does: carefully, unless the target is a plain link or a field."""
    answer = Search.model_construct(target=target, elements=screen.elements).answer()
    return (answer.candidates[0].index if answer.candidates else None), answer.status == "found"


def as_a_write(target, screen):
    answer = find_element(target, screen, careful=True)
    return (answer.candidates[0].index if answer.candidates else None), answer.status == "found"


FINDERS = {"Stepmark": stepmark, "Similo": similo.find}
CAREFUL = {"stepmark resolve": as_resolve_does, "All as writes": as_a_write}
# Each is a little worse than its figure in docs/benchmarks.md.
FLOORS = {
    "Stepmark": {"best guess": 0.96, "found": 0.85},
    "stepmark resolve": {"found": 0.81},
    "All as writes": {"found": 0.48},
}
CEILINGS = {
    "Stepmark": {"wrong": 0.02, "wrong when gone": 0.03},
    "stepmark resolve": {"wrong": 0.02, "wrong when gone": 0.03},
    "All as writes": {"wrong": 0.005, "wrong when gone": 0.025},
}
MOST_CALIBRATION_ERROR = 0.10


def outcomes(find, case):
    best, is_found = find(case.target, case.screen)
    other, is_found_when_gone = find(case.target, case.without)
    return {
        "best guess": best in case.right,
        "found": is_found and best in case.right,
        "wrong": is_found and best not in case.right | case.equivalent,
        "wrong when gone": is_found_when_gone and case.kept[other] not in case.equivalent,
        "found when gone, same address included": is_found_when_gone,
    }


def test_time_for_one_target(cases):
    """Time both finders in turns, so that they share any noise. This runs first, while nothing is cached."""
    spent = Counter()
    for case in cases:
        for name, find in FINDERS.items():
            started = time.process_time()
            find(case.target, case.screen)
            spent[name] += time.process_time() - started
    print("", *(f"{name}: {1000 * spent[name] / len(cases):.2f} ms a target" for name in FINDERS), sep="\n")
    print(f"Stepmark is {spent['Similo'] / spent['Stepmark']:.1f}x as fast")


def test_accuracy(cases):
    measured = {}
    for name, find in (FINDERS | CAREFUL).items():
        rows = [outcomes(find, case) for case in cases]
        measured[name] = {key: statistics.mean(row[key] for row in rows) for key in rows[0]}
        shares = (f"{key} {share:.1%}" for key, share in measured[name].items())
        print(f"\n{name} ({len(rows)}): {', '.join(shares)}", end="")
    for group, floors in FLOORS.items():
        assert all(measured[group][key] >= least for key, least in floors.items()), (group, floors)
    for group, ceilings in CEILINGS.items():
        assert all(measured[group][key] <= most for key, most in ceilings.items()), (group, ceilings)


def test_calibration(cases):
    """Compare confidence with accuracy, with and without the control, as in the resolver's training."""
    guesses, errors = [], []
    for case in cases:
        for screen, indices in ((case.screen, None), (case.without, case.kept)):
            for best in find_element(case.target, screen).candidates[:1]:
                index = indices[best.index] if indices else best.index
                if index not in case.equivalent:
                    guesses.append((best.confidence, indices is None and index in case.right))
    for low, high in ((0, 0.3), (0.3, 0.8), (0.8, 0.99), (0.99, 1.01)):
        if band := [guess for guess in guesses if low <= guess[0] < high]:
            said, right = map(statistics.mean, zip(*band, strict=True))
            print(
                f"\n{len(band)} guesses with a mean confidence of {said:.0%} were right {right:.0%}", end=""
            )
            errors.append(abs(said - right))
    assert max(errors) <= MOST_CALIBRATION_ERROR
