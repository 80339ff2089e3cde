"""
Elements of real home pages, to be found in a version years later. RELOCATION names the data's folder.

Every second site, in alphabetical order, may be looked at while tuning. The others are only measured.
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
    is_left_out: bool
    target: Target
    screen: Screen
    right: set
    equivalent: set
    """Other links to the same address, which are neither right nor wrong."""
    kept: list
    """The elements of the page without the control."""

    @property
    def without(self):
        return Screen(elements=[self.screen.elements[index] for index in self.kept])


def read_cases(folder):
    for number, path in enumerate(sorted(Path(folder).glob("*.json.gz"))):
        site = json.loads(gzip.decompress(path.read_bytes()))
        screen = Screen(elements=site["elements"])
        for case in site["cases"]:
            kept = sorted(set(range(len(screen.elements))) - set(case["remove"]))
            right, equivalent = set(case["right"]), set(case["equivalent"])
            yield Case(number % 2 == 1, Target.read(case["target"]), screen, right, equivalent, kept)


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
    """Careful unless the target is a plain link or a field."""
    answer = Search.model_construct(target=target, elements=screen.elements).answer()
    return (answer.candidates[0].index if answer.candidates else None), answer.status == "found"


def as_a_write(target, screen):
    answer = find_element(target, screen, careful=True)
    return (answer.candidates[0].index if answer.candidates else None), answer.status == "found"


FINDERS = {"Stepmark": stepmark, "Similo": similo.find}
CAREFUL = {"stepmark resolve": as_resolve_does, "All as writes": as_a_write}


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
    """First, so that both meet each page with nothing cached. They take turns, to share any noise."""
    spent = Counter()
    for case in cases:
        for name, find in FINDERS.items():
            started = time.process_time()
            find(case.target, case.screen)
            spent[name] += time.process_time() - started
    print("", *(f"{name}: {1000 * spent[name] / len(cases):.2f} ms a target" for name in FINDERS), sep="\n")
    print(f"Stepmark is {spent['Similo'] / spent['Stepmark']:.1f}x as fast")


def test_accuracy(cases):
    for name, find in (FINDERS | CAREFUL).items():
        results = [(case.is_left_out, outcomes(find, case)) for case in cases]
        for title, wanted in (("all sites", {True, False}), ("sites left out of tuning", {True})):
            rows = [row for is_left_out, row in results if is_left_out in wanted]
            shares = (f"{key} {statistics.mean(row[key] for row in rows):.1%}" for key in rows[0])
            print(f"\n{name}, {title} ({len(rows)}): {', '.join(shares)}", end="")


def test_calibration(cases):
    """With and without the control, as the resolver is trained to expect both."""
    guesses = []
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
