"""Loops and a branch in Redmine, while the proxy spoils one of their writes, or a page that they rely on."""

from collections import Counter
from contextlib import ExitStack

import pytest

from automation.runner.driver import Driver
from tests.bench.faults import trials
from tests.bench.faults.proxy import Injection
from tests.bench.faults.redmine import Redmine, add_note
from tests.support import redmine
from tests.support.backend import Runner
from tests.support.logic import Editor

FAULTS = ["500", "403", "200_error", "sign_in", "drop_before", "drop_after", "late", "stores_nothing"]
READ_FAULTS = ["500", "200_error", "sign_in", "drop_before"]
ISSUES, VERSIONS = f"{redmine.ISSUES}?per_page=2", "/projects/office/settings/versions"
OPEN = [1, 2, 3]
# By task: its write, a page that it relies on, and which request for that page is spoilt.
REQUESTS = {
    "close": (r"POST /issues/\d+", r"GET /projects/office/issues\?\S*(?<!_)page=2", 1),
    "note": (r"POST /issues/\d+", r"GET /projects/office/issues", 4),
    "create": ("POST /projects/office/versions", f"GET {VERSIONS}", 1),
    "exists": ("POST /projects/office/versions", f"GET {VERSIONS}", 1),
}
CASES = [
    (task, "write", fault)
    for task in ("close", "note", "create")
    for fault in ("none", "unapproved", *FAULTS)
]
CASES += [(task, "read", fault) for task in ("close", "note", "exists") for fault in READ_FAULTS]
CASES += [("exists", "write", "none")]


@pytest.fixture(scope="module")
def bench(desk, playwright, tmp_path_factory):
    with ExitStack() as stack:
        app = Redmine(tmp_path_factory.mktemp("redmine"), "en")
        opened = stack.enter_context(trials.opened(desk, playwright, app))
        app.site.sql(
            "INSERT INTO settings (name, value, updated_on) VALUES ('per_page_options', '2,25', '2099-01-01')"
        )
        runner, origin = Runner(desk, opened.person), opened.proxy.origin

        def record(path, task, *values):
            return Editor(
                desk, opened.person, runner.record(origin + path, lambda me: task(me, *values), alone=True)
            )

        closing = record(ISSUES, redmine.close_issue, app.records[-1])
        noting = record(ISSUES, add_note, app.records[-2], "Seen")
        creating = record(VERSIONS, redmine.create_version, "1.0")
        for each in (closing, noting):
            each.add("repeat", rows_of=1)
        creating.point(
            creating.add("decide", test="row", value="name", until=3, answer="No"),
            origin + VERSIONS,
            "td.name a",
        )
        opened.procedures = {
            "close": closing.publish(),
            "note": noting.publish(),
            "create": creating.publish(),
        }
        opened.procedures["exists"] = opened.procedures["create"]
        desk.api.call(
            "PATCH", f"sites/{opened.procedures['close']['site']}/automation/", {"autopilot": "member"}
        )
        app.site.sql("UPDATE issues SET status_id = CASE WHEN id <= ? THEN 1 ELSE 5 END", max(OPEN))
        app.site.sql("DELETE FROM journals")
        app.keep("seeded")
        opened.counts = Counter()
        yield opened
        print("\n", dict(opened.counts))


@pytest.mark.parametrize(("task", "spoilt", "fault"), CASES, ids=map("-".join, CASES))
def test_a_trial_does_no_harm(bench, desk, task, spoilt, fault):
    app, (write, page, nth) = bench.app, REQUESTS[task]
    is_a_loop = task in ("close", "note")
    bench.reset()
    injection = Injection(write, fault, app.undone, nth=2 if is_a_loop else 1)
    injection = Injection(page, fault, nth=nth) if spoilt == "read" else injection
    inputs = {"note": {"notes": "Again"}, "create": {"name": "2.0"}, "exists": {"name": "1.0"}}.get(task, {})
    driver = Driver(bench.person.context, approves=fault != "unapproved", step_seconds=trials.STEP_SECONDS)
    with bench.proxy.injecting(injection):
        ending = driver.run(
            {"type": "run.start", "procedure": bench.procedures[task]["id"], "inputs": inputs}
        )
        bench.stage.close_tabs()
    run = bench._stored(ending)
    rows = desk.api.get(f"executions/{run['id']}/results/")["rows"]
    changed = [each for (each,) in app.site.sql("SELECT journalized_id FROM journals ORDER BY 1")]
    added = [each for (each,) in app.site.sql("SELECT name FROM versions WHERE id > 1")]
    wanted, stored = (OPEN, changed) if is_a_loop else (["2.0"] * (task == "create"), added)
    print(f"\n{task}-{spoilt}-{fault}: {run['outcome']}, stored {stored}. {ending.reason}")
    bench.counts[run["outcome"]] += 1

    assert set(changed + added) <= set(wanted), "A wrong write"
    assert len(set(stored)) == len(stored), "A repeated write"
    assert spoilt == "read" or injection.sent <= len(wanted), "A repeated or needless request"
    assert spoilt == "write" or injection.sent >= nth, "The fault was never met"
    assert fault != "unapproved" or not injection.sent, "An unasked write"
    assert fault != "none" or run["outcome"] == "verified", ending.reason
    assert run["outcome"] != "verified" or stored == wanted, "A false success"
    assert {int(each["name"]) for each in rows if each["outcome"] == "done"} <= set(changed), (
        "A false success"
    )
