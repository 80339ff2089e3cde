"""Decisions, loops, reading and batches in a real Redmine, guided and on the server. Its database judges."""

import base64
import io
import json
from functools import partial

import pytest
from openpyxl import load_workbook

from tests.support import redmine
from tests.support.backend import Runner
from tests.support.desk import Desk
from tests.support.logic import Editor, ended
from tests.support.mcp_client import call_tool
from tests.support.processes import wait_for
from tests.support.server import deployed
from tests.support.stage import Actor, Stage
from tests.support.tabs import close_tab

SUBJECTS = [f"Check the door of room {number}" for number in range(1, 61)]
VERSIONS = "/projects/office/settings/versions"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("desk"), "embedded", STEPMARK_CHECK_NETWORKS="127.0.0.1") as server:
        yield Desk(server)


@pytest.fixture(scope="module")
def site(regular, tmp_path_factory):
    with redmine.serve(tmp_path_factory.mktemp("redmine"), "en", SUBJECTS) as served:
        redmine.sign_in(page := regular.context.new_page(), served.url)
        close_tab(page)
        yield served


@pytest.fixture(scope="module")
def record(desk, regular, site):
    def editor_of(path, task, *values):
        procedure = Runner(desk, regular).record(site.url + path, lambda me: task(me, *values), alone=True)
        if not desk.api.rows("schedules/"):
            login = regular.context.cookies(site.url)
            desk.api.post(
                "schedules/",
                {"site": procedure["site"], "every": "never", "login": login, "step_seconds": 40},
            )
            roles = dict.fromkeys(["calls", "schedules", "batches"], "editor")
            desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", roles)
        return Editor(desk, regular, procedure)

    return editor_of


@pytest.fixture(scope="module")
def versioning(record, site):
    editor = record(VERSIONS, redmine.create_version, "1.10")
    decision = editor.add("decide", test="row", value="name", until=3, answer="No")
    editor.point(decision, site.url + VERSIONS, "table.versions td.name a")
    return editor.publish()


@pytest.fixture(scope="module")
def closing(record):
    editor = record(redmine.ISSUES, redmine.close_issue, SUBJECTS[-2])
    editor.add("repeat", rows_of=1)
    return editor.publish()


@pytest.fixture(scope="module")
def reading(desk, regular, site, closing):
    editor = Editor(desk, regular, desk.api.post("procedures/", {"title": "List the open issues"}))
    editor.point(editor.add("read", name="Issues"), site.url + redmine.ISSUES, "td.subject a")
    return editor.publish()


@pytest.fixture
def stage(desk, regular, site):
    yield (opened := Stage(desk, regular, None))
    opened.clear()


def reopen(site, count):
    site.sql("UPDATE issues SET status_id = CASE WHEN id <= ? THEN 1 ELSE 5 END", count)
    site.sql("DELETE FROM journals")


def changes(site):
    """How often each issue has been changed, by its id."""
    return dict(site.sql("SELECT journalized_id, count(*) FROM journals GROUP BY 1"))


def create_issue(me, subject):
    me.click("#content a.new-issue")
    me.type("#issue_subject", subject)
    me.click("#issue-form [name=commit]")
    me.page.locator("#flash_notice").wait_for()


def versions(site):
    return sorted(name for (name,) in site.sql("SELECT name FROM versions"))


def guide(desk, stage, procedure, **inputs):
    """Starts from the procedure's page, with its inputs filled in there."""
    portal = stage.person.context.new_page()
    portal.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    for key, value in inputs.items():
        portal.locator(f"#input-{key}").fill(value)
    with stage.person.context.expect_page() as opened:
        portal.get_by_role("button", name="Guide me").click()
    stage.person.page = opened.value
    stage.run = desk.api.rows("executions/")[0]["id"]
    return Actor(stage.person, is_guided=True)


def call(desk, procedure, **body):
    return desk.api.post("executions/", {"procedure": procedure["id"], **body})


def test_a_person_is_guided_to_create_a_version_only_if_it_is_missing(desk, stage, site, versioning):
    guide(desk, stage, versioning, name="1.10")
    assert stage.expect_completion() == ["verified", "omitted", "omitted", "omitted"]
    redmine.create_version(guide(desk, stage, versioning, name="1.1"), "1.1")
    assert (stage.expect_completion(), versions(site)) == (["verified"] * 4, ["1.1", "1.10"])


def test_a_call_waits_for_a_person_and_the_next_finds_the_version_there(desk, stage, site, versioning):
    before, run = versions(site), ended(desk.api, call(desk, versioning, inputs={"name": "2.0"}))
    assert (run["outcome"], versions(site)) == ("needs_approval", before), run["reason"]
    portal = stage.person.context.new_page()
    portal.goto(f"{desk.server.url}/runs/{run['id']}/")
    portal.get_by_role("button", name="Approve").click()
    assert ended(desk.api, run, outcomes=("running", "needs_approval"))["outcome"] == "verified"
    assert ended(desk.api, call(desk, versioning, inputs={"name": "2.0"}))["outcome"] == "verified"
    assert versions(site) == [*before, "2.0"]


def test_an_agent_finds_reads_and_runs_a_procedure_and_gets_all_sixty_issues(desk, site, reading):
    reopen(site, 60)
    desk.api.call("PUT", f"procedures/{reading['id']}/tool/", {"role": "member"})
    use = partial(call_tool, desk.server.url, desk.api.token)
    found = use("search_procedures", query="open issues").structured_content["procedures"]
    (procedure,) = (each for each in found if each["tool"])
    (step,) = use("read_procedure", id=procedure["id"]).structured_content["steps"]
    assert step["notes"] == ["On all pages of the list."]
    result = use(procedure["tool"])
    assert (result.is_error, result.structured_content["outcome"]) == (False, "verified"), result
    sheet = desk.api.request("GET", f"executions/{result.structured_content['id']}/tables/issues/xlsx/")
    header, *rows = load_workbook(io.BytesIO(sheet.content)).active.values
    found = [(int(row[header.index("#")]), row[header.index("Subject")]) for row in rows]
    assert found == site.sql("SELECT id, subject FROM issues ORDER BY id DESC")


def test_a_guided_person_turns_the_pages_that_are_read(desk, stage, site, reading):
    reopen(site, 60)
    me = guide(desk, stage, reading)
    for number in ("2", "3"):
        me.click(me.page.locator(".pages").get_by_role("link", name=number, exact=True))
    stage.expect_completion()
    (table,) = desk.api.get(f"executions/{stage.run}/results/")["tables"]
    assert [row[0] for row in table["rows"]] == [str(each) for each in range(60, 0, -1)]


def test_a_person_is_guided_through_each_row(desk, stage, site, closing):
    reopen(site, 3)
    me = guide(desk, stage, closing)
    for number, subject in enumerate(reversed(SUBJECTS[:3]), 1):
        stage.person.sees(progress=f"Row {number} of 3")
        redmine.close_issue(me, subject)
    stage.expect_completion()
    assert changes(site) == {1: 1, 2: 1, 3: 1}
    assert desk.api.get(f"executions/{stage.run}/")["outcome"] == "verified"


def test_sixty_issues_on_three_pages_are_closed_once_each_though_the_server_is_killed_twice(
    desk, site, closing
):
    reopen(site, 60)
    run = call(desk, closing, approve=True)

    def has_reached(count):
        return len(changes(site)) >= count or desk.api.get(f"executions/{run['id']}/")["reason"]

    for count in (10, 35):
        wait_for(partial(has_reached, count), seconds=300)
        desk.server.process.kill()
        desk.server.start()
    run = ended(desk.api, run, seconds=400)
    assert changes(site) == dict.fromkeys(range(1, 61), 1), run["reason"]
    assert site.sql("SELECT DISTINCT status_id FROM issues") == [(5,)]
    assert run["outcome"] == "verified"


def test_each_item_of_an_input_begins_on_the_first_page_again(desk, site, record):
    editor = record(redmine.ISSUES, create_issue, "Order toner")
    editor.add("repeat", items_of="subject", name="Subjects")
    run = ended(desk.api, call(desk, editor.publish(), inputs={"subjects": ["A", "B", "C"]}, approve=True))
    made = site.sql("SELECT subject FROM issues WHERE length(subject) = 1")
    assert (run["outcome"], made) == ("verified", [("A",), ("B",), ("C",)]), run["reason"]


def test_a_scheduled_batch_leaves_out_the_fields_that_each_row_leaves_empty(desk, site, record):
    def task(me):
        me.click("#content a.new-issue")
        me.type("#issue_subject", "Order toner")
        me.type("#issue_description", "By Friday")
        me.type("#issue_estimated_hours", "3")
        me.click("#issue-form [name=commit]")
        me.page.locator("#flash_notice").wait_for()

    editor = record(redmine.ISSUES, task)
    editor.set_input(3, is_optional=True, value="A default that no row wants")
    editor.set_input(4, is_optional=True, kind="number", name="Hours")
    procedure = editor.publish()
    content = "Subject,Description,Hours\nPaint,,2\nSweep,The yard,\nDust,,\nMop,,many\n"
    sheet = {"name": "rows.csv", "content": base64.b64encode(content.encode()).decode()}
    batch = desk.api.post("batches/", {"procedure": procedure["id"], **sheet})
    schedule = desk.api.post("run-schedules/", {"batch": batch["id"], "every": "never", "approves": True})
    desk.api.post(f"run-schedules/{schedule['id']}/run/", {})
    wait_for(lambda: desk.api.get(f"batches/{batch['id']}/")["status"] != "running", seconds=200)
    rows = desk.api.rows(f"batches/{batch['id']}/rows/")
    assert [each["status"] for each in rows] == ["done", "done", "done", "invalid"], json.dumps(rows)
    assert site.sql("SELECT subject, description, estimated_hours FROM issues ORDER BY id")[-3:] == [
        ("Paint", "", 2),
        ("Sweep", "The yard", None),
        ("Dust", "", None),
    ]
