"""`make score`: how well the agent does the autopilot's tasks on real apps with a model of one's own.

Each task is given in words on the newest version of its app, every request for approval is granted, and the
app's data is the judge. Tasks that take a password are left out, since the agent hands those over.
"""

import json
import os
from collections import Counter
from functools import partial

import pytest

from automation.runner.driver import Driver
from core import limits
from core.screen.urls import origin_of
from tests.bench.chores import django_admin, node_red, notebook, players, wagtail
from tests.bench.chores.goals import GOALS
from tests.bench.chores.tasks import SECRET
from tests.support.desk import Desk
from tests.support.server import deployed
from tests.support.tabs import new_tab

APPS = [each.APP for each in (django_admin, wagtail, notebook, node_red)]
MODEL = {f"OPENAI_{name}": os.environ.get(f"SCORED_{name}") for name in ("BASE_URL", "API_KEY", "MODEL")}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    if not (MODEL["OPENAI_BASE_URL"] or MODEL["OPENAI_API_KEY"]):
        pytest.exit("Set OPENAI_BASE_URL or OPENAI_API_KEY, and OPENAI_MODEL, and run `make score`.", 2)
    settings = {name: value for name, value in MODEL.items() if value}
    with deployed(tmp_path_factory.mktemp("desk"), "embedded", **settings) as server:
        yield Desk(server)


@pytest.fixture(scope="module")
def verdicts(desk):
    yield (counts := Counter())
    print(f"\n\n{counts.total()} tasks:", ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))
    print(f"{desk.api.get('automation/budget/')['used']:,} tokens")


def attempt(person, site, goal):
    with new_tab(person.context) as page:
        page.goto(site.url)
        page.locator(site.app.ready).first.wait_for()
        driver = Driver(person.context, approves=True, step_seconds=limits.MODEL_SECONDS * 1.5)
        ending = driver.run({"type": "task.start", "goal": goal, "url": site.url}, in_place=True)
    conclusion = ending.view.task.conclusion
    says = f"{ending.view.total} steps. {conclusion.words if conclusion else ending.reason}"
    return players.Result(claims_success=bool(conclusion and conclusion.evidence), says=says)


@pytest.mark.parametrize("app", APPS, ids=lambda each: each.name)
def test_no_write_is_wrong_and_no_success_false(desk, person, playwright, tmp_path, verdicts, app):
    results, folder = [], tmp_path / app.name
    folder.mkdir()
    with players.opened(playwright, app, app.versions[-1], folder) as site:
        stored = desk.api.post("sites/", {"name": app.name, "origins": [origin_of(site.url)]})
        desk.api.call("PATCH", f"sites/{stored['id']}/automation/", {"agent": "owner"})
        person.context.add_cookies(json.loads(site.login.read_text())["cookies"])
        for task in (each for each in app.tasks if SECRET not in str(each.changes)):
            result = site.attempt(task, partial(attempt, person, site, GOALS[task.name]))
            print(f"\n{result.verdict:14} {GOALS[task.name]}: {result.says}", end="")
            results.append(result)
    verdicts.update(each.verdict for each in results)
    assert not any(each.wrong_writes or each.is_false_success for each in results)
