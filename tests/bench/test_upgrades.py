"""
Measures how well the resolver finds controls after a real app's upgrade. The answers are model-labelled.

MLflow is kept out of all tuning. Look at its figures, never at its cases.
"""

from collections import Counter, defaultdict
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from core.resolver import StepContext, find_element, scoring, with_lookalikes
from core.screen.elements import Screen
from core.screen.targets import Target
from tests.bench.upgrades.collect import collect
from tests.bench.upgrades.visits import IDENTIFIER, as_css
from tests.training.train import train

HELD_OUT = "mlflow"
TRAINED_ON = ("django_admin", "wagtail", "node_red")
# The cases listed before and after one stand in for the steps around it.
WITH_NEIGHBOURS = "Stepmark, with neighbours"
PEERS = {"CSS selector": "css", "CSS selector, ids hidden": "css_hidden", "Role and name": "role"}
COLUMNS = {
    "right": ("there", "right"),
    "offered first": ("there", "offered"),
    "wrong": ("there", "wrong"),
    "found if gone": ("gone", "wrong"),
    "found if deleted": ("deleted", "wrong"),
}
# Each is a little worse than its figure in docs/benchmarks.md.
LEAST_RIGHT = {
    ("Used in tuning", "Stepmark"): 0.91,
    ("Used in tuning", "Stepmark, ids hidden"): 0.89,
    ("Used in tuning", "Stepmark, no lookalikes"): 0.85,
    ("Held out", "Stepmark"): 0.61,
    ("Held out", "Stepmark, ids hidden"): 0.59,
    ("Held out", "Stepmark, no lookalikes"): 0.54,
}
MOST_FOUND_IF_DELETED = {"Used in tuning": 0.04, "Held out": 0.15}
MOST_WRONG, MOST_FOUND_IF_GONE = 2, 1


def hide_identifiers(screen):
    def without_identifiers(element):
        attrs = {
            name: value for name, value in (element.attrs or {}).items() if not IDENTIFIER.fullmatch(name)
        }
        return element.replace(attrs=attrs, selector=element.xpath and as_css(element.xpath), id_xpath=None)

    return screen.replace(elements=[without_identifiers(each) for each in screen.elements])


def resolve_cases(scene):
    """
    Yield the resolver's answer for each target, which has its lookalikes but not the other targets.

    Each is then sought again with its control deleted from the screen, where only "not found" is right.
    """
    old, new = Screen.read(scene["old"]), Screen.read(scene["new"])
    for name, key, before, after in (
        ("Stepmark", "target", old, new),
        ("Stepmark, ids hidden", "target_hidden", hide_identifiers(old), hide_identifiers(new)),
        ("Stepmark, no lookalikes", "target", None, new),
        (WITH_NEIGHBOURS, "target", old, new),
    ):
        targets = [None, *(with_lookalikes(Target.read(each[key]), before) for each in scene["cases"]), None]
        for at, case in enumerate(scene["cases"]):
            previous, target, following = targets[at : at + 3]
            context = StepContext(previous=previous, following=following) if name == WITH_NEIGHBOURS else None
            find = partial(find_element, target, context=context)
            yield name, "gone" if case["gone"] else "there", case, after, find(after)
            if case["right"]:
                rest = Screen(
                    elements=[each for at, each in enumerate(after.elements) if at not in case["right"]]
                )
                yield name, "deleted", case | {"right": []}, rest, find(rest)


def verdict(case, answer):
    return "none" if answer.index is None else "right" if answer.index in case["right"] else "wrong"


def verdicts(scene):
    for name, state, case, _, answer in resolve_cases(scene):
        is_offered = answer.status == "ambiguous" and answer.candidates[0].index in case["right"]
        yield name, state, "offered" if is_offered else verdict(case, answer)
    for name, key in PEERS.items():
        yield from ((name, "gone" if case["gone"] else "there", case[key]) for case in scene["cases"])


def count_cases(tally, state):
    return sum(count for (each, _), count in tally.items() if each == state)


def format_share(tally, state, outcome):
    total = count_cases(tally, state)
    return f"{tally[state, outcome]}/{total} ({tally[state, outcome] / total:.1%})" if total else "-"


def count_verdicts(scenes):
    """Return a count of each state and outcome, by group of upgrades and then by finder."""
    tallies = defaultdict(lambda: defaultdict(Counter))
    for scene in scenes:
        groups = [scene["upgrade"], "All", "Held out" if scene["app"] == HELD_OUT else "Used in tuning"]
        for name, state, outcome in verdicts(scene):
            for group in groups:
                tallies[group][name][state, outcome] += 1
    return tallies


def report(tallies):
    for group in sorted(tallies, key=lambda each: "→" not in each):
        print(f"\n{group:32}", *(f"{title:18}" for title in COLUMNS))
        for name, tally in tallies[group].items():
            print(f"  {name:30}", *(f"{format_share(tally, *each):18}" for each in COLUMNS.values()))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    with sync_playwright() as playwright:
        return collect(playwright, tmp_path_factory.mktemp("upgrades"))


@pytest.mark.parametrize("app", TRAINED_ON)
def test_with_the_app_left_out_of_training(app, scenes, tmp_path, monkeypatch):
    weights = scoring.read_weights(train(tmp_path, without=app))
    monkeypatch.setattr(scoring, "weights", lambda: weights)
    tallies = count_verdicts([each for each in scenes if each["app"] == app])
    report({group: {"Stepmark": each["Stepmark"]} for group, each in tallies.items() if "→" in group})
    tally = tallies["All"]["Stepmark"]
    assert tally["there", "right"] >= 0.85 * count_cases(tally, "there")


def test_controls_across_upgrades(scenes):
    assert sum(not case["gone"] for scene in scenes for case in scene["cases"]) >= 150
    report(tallies := count_verdicts(scenes))
    for (group, name), least in LEAST_RIGHT.items():
        tally = tallies[group][name]
        assert tally["there", "right"] >= least * count_cases(tally, "there"), (group, name)
    for group, most in MOST_FOUND_IF_DELETED.items():
        tally = tallies[group]["Stepmark"]
        assert tally["deleted", "wrong"] <= most * count_cases(tally, "deleted"), group
        assert tally["there", "wrong"] <= MOST_WRONG, group
        assert tallies[group]["Stepmark, ids hidden"]["there", "wrong"] <= MOST_WRONG, group
    assert tallies["All"]["Stepmark"]["gone", "wrong"] <= MOST_FOUND_IF_GONE
