"""
Controls recorded in the old version of a real app, to be found in the new. The answers are model-labelled.

MLflow is kept out of all tuning. Look at its figures, never at its cases.
"""

from collections import Counter, defaultdict

from playwright.sync_api import sync_playwright

from core.resolver import find_element, with_lookalikes
from core.screen.elements import Screen
from core.screen.targets import Target
from tests.bench.upgrades.collect import collect
from tests.bench.upgrades.visits import IDENTIFIER, as_css

HELD_OUT = "mlflow"
PEERS = {"CSS selector": "css", "CSS selector, ids hidden": "css_hidden", "Role and name": "role"}
COLUMNS = {
    "right": ("there", "right"),
    "wrong": ("there", "wrong"),
    "found if gone": ("gone", "wrong"),
    "found if deleted": ("deleted", "wrong"),
}


def hidden(screen):
    def without_identifiers(element):
        attrs = {
            name: value for name, value in (element.attrs or {}).items() if not IDENTIFIER.fullmatch(name)
        }
        return element.replace(attrs=attrs, selector=element.xpath and as_css(element.xpath), id_xpath=None)

    return screen.replace(elements=[without_identifiers(each) for each in screen.elements])


def answers(scene):
    """
    Each target is prepared as a procedure's is, and sought with no help from the other targets.

    It is then sought again with its control deleted from the screen, where only "not found" is right.
    """
    old, new = Screen.read(scene["old"]), Screen.read(scene["new"])
    for name, key, before, after in (
        ("Stepmark", "target", old, new),
        ("Stepmark, ids hidden", "target_hidden", hidden(old), hidden(new)),
        ("Stepmark, no lookalikes", "target", None, new),
    ):
        for case in scene["cases"]:
            target = with_lookalikes(Target.read(case[key]), before)
            yield name, "gone" if case["gone"] else "there", case, after, find_element(target, after)
            if case["right"]:
                rest = Screen(
                    elements=[each for at, each in enumerate(after.elements) if at not in case["right"]]
                )
                yield name, "deleted", case | {"right": []}, rest, find_element(target, rest)


def verdict(case, answer):
    return "none" if answer.index is None else "right" if answer.index in case["right"] else "wrong"


def verdicts(scene):
    for name, state, case, _, answer in answers(scene):
        yield name, state, verdict(case, answer)
    for name, key in PEERS.items():
        yield from ((name, "gone" if case["gone"] else "there", case[key]) for case in scene["cases"])


def share(tally, state, outcome):
    total = sum(count for (each, _), count in tally.items() if each == state)
    return f"{tally[state, outcome]}/{total} ({tally[state, outcome] / total:.1%})" if total else "-"


def report(scenes):
    tallies = defaultdict(lambda: defaultdict(Counter))
    for scene in scenes:
        groups = [scene["upgrade"], "All", "Held out" if scene["app"] == HELD_OUT else "Used in tuning"]
        for name, state, outcome in verdicts(scene):
            for group in groups:
                tallies[group][name][state, outcome] += 1
    for group in sorted(tallies, key=lambda each: "→" not in each):
        print(f"\n{group:32}", *(f"{title:18}" for title in COLUMNS))
        for name, tally in tallies[group].items():
            print(f"  {name:30}", *(f"{share(tally, *each):18}" for each in COLUMNS.values()))


def test_controls_across_upgrades(tmp_path):
    with sync_playwright() as playwright:
        scenes = collect(playwright, tmp_path)
    assert sum(not case["gone"] for scene in scenes for case in scene["cases"]) >= 150
    report(scenes)
