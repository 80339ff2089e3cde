"""Compares the agent's description of a page with Playwright's `aria_snapshot(mode="ai")`.

The autopilot's tasks are done by hand on every version of the real apps, while the agent watches, paused.
Before each action its description is made from the task's words alone, and searched for the control.
The table has the median sizes in characters, and the share of their sums.
"""

import json
import sqlite3
from contextlib import closing
from statistics import median

import pytest

from automation.agent.engine import page_text
from core import limits
from core.screen.elements import Screen
from core.screen.geometry import centre, contains, to_global
from core.screen.urls import origin_of
from tests.bench.chores import django_admin, node_red, notebook, players, wagtail
from tests.bench.chores.goals import GOALS
from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.server import deployed
from tests.support.stage import Actor, Stage

APPS = [each.APP for each in (django_admin, wagtail, notebook, node_red)]
VERSIONS = [(app, version) for app in APPS for version in app.versions]
ASK = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
# The card would be in the way, and in the peer's snapshot.
NO_CARD = """const sheet = new CSSStyleSheet();
sheet.replaceSync("stepmark-overlay { visibility: hidden !important }");
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];"""
# The press is answered only after the screen that was queued before it.
REPORT = "async () => { await runner.conclude(); await runner.press({button: 'hold'}); }"


class MeasuringActor(Actor):
    def __init__(self, person, database, goal):
        super().__init__(person, is_guided=False)
        self.database, self.goal, self.moments = database, goal, []

    def at(self, what):
        control = super().at(what)
        self.person.worker.evaluate(REPORT)
        with closing(sqlite3.connect(self.database)) as database:
            (data,) = database.execute(
                "SELECT screen_data FROM agent_task WHERE status = 'running'"
            ).fetchone()
        screen, box = Screen.read(json.loads(data)), control.bounding_box()
        described = page_text.describe(screen, self.goal, limits.AGENT_PAGE_CHARS)
        scroll = self.page.evaluate("[scrollX, scrollY]")
        place = to_global(
            (box["x"] + scroll[0], box["y"] + scroll[1], box["width"], box["height"]), screen.provenance
        )
        needed = _control_at(place, screen)
        self.moments.append(
            {
                "ours": len(described.text),
                "theirs": len(self.page.aria_snapshot(mode="ai")),
                "is_in_it": needed in described.shown,
                "missed": f"{self.goal}: {control}, {'left out' if needed is not None else 'not seen'}",
            }
        )
        return control


def _control_at(place, screen):
    """Return the index of the smallest control under the centre of a box."""
    under = [
        at
        for at, each in enumerate(screen.elements)
        if page_text.role_of(each) not in page_text.ONLY_READ and contains(each.rect_px, centre(place))
    ]
    return min(
        under, key=lambda at: (bool(screen.elements[at].occluded), _area(screen.elements[at])), default=None
    )


def _area(element):
    return element.rect_px[2] * element.rect_px[3]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with (
        ModelServer() as model,
        deployed(tmp_path_factory.mktemp("desk"), "embedded", OPENAI_BASE_URL=model.url) as server,
    ):
        model.behave = lambda request: json.dumps({"tool": "hand_over", "value": "Do it all yourself."})
        yield Desk(server)


def watch(desk, person, site, task):
    site.app.restore(site.folder, site.url)
    person.context.add_cookies(json.loads(site.login.read_text())["cookies"])
    person.page = person.context.new_page()
    person.page.goto(site.url)
    person.page.locator(site.app.ready).first.wait_for()
    tab = person.worker.evaluate(
        "async (url) => (await chrome.tabs.query({url}))[0].id", f"{origin_of(site.url)}/*"
    )
    assert "error" not in person.panel.evaluate(ASK, {"kind": "task", "goal": GOALS[task.name], "tab": tab})
    person.panel.get_by_role("button", name="I have done this").wait_for()
    person.page.bring_to_front()
    me = MeasuringActor(person, next(desk.server.data.glob("*.sqlite3")), GOALS[task.name])
    task.perform(me, site.version)
    Stage(desk, person, None).clear()
    return me.moments


def test_the_description_is_small_and_has_the_needed_control(desk, person, playwright, tmp_path_factory):
    person.context.add_init_script(NO_CARD)
    results = {}
    for app, version in VERSIONS:
        with players.opened(playwright, app, version, tmp_path_factory.mktemp(app.name)) as site:
            origin, name = origin_of(site.url), f"{app.name} {version}"
            stored = desk.api.post("sites/", {"name": name, "origins": [origin]})
            desk.api.call("PATCH", f"sites/{stored['id']}/automation/", {"agent": "owner"})
            results[name] = [each for task in app.tasks for each in watch(desk, person, site, task)]
    results["all"] = moments = [each for part in results.values() for each in part]
    print(f"\n{'':20} {'pages':>6} {'ours':>6} {'peer':>6} {'share':>6} {'has it':>7}")
    for name, part in results.items():
        ours, theirs, hits = ([each[key] for each in part] for key in ("ours", "theirs", "is_in_it"))
        share = sum(ours) / sum(theirs)
        print(f"{name:20} {len(part):6} {median(ours):6.0f} {median(theirs):6.0f} {share:6.1%} {sum(hits):7}")
    print(*(each["missed"] for each in moments if not each["is_in_it"]), sep="\n")
    assert share <= 1 / 3
    assert sum(hits) >= 0.95 * len(moments)
