"""Loops, decisions and reading, on a helpdesk that draws its list in many ways. Its own data judges."""

from functools import cache
from pathlib import Path

import pytest

from tests.support import tickets
from tests.support.logic import Editor
from tests.support.tickets import Tickets

FOLDERS = [Path(__file__).with_name("logic")]


@pytest.fixture(scope="module")
def editor_of(desk, regular, runner, open_backend):
    """Records a task afresh, in a procedure of its own."""

    def record(task, mode=""):
        open_backend.reset(mode)
        open_backend.answer = Tickets(30)
        return Editor(desk, regular, runner.record(f"{open_backend.url}/lists.html", task, alone=True))

    return record


@pytest.fixture(scope="module")
def closing(editor_of, open_backend):
    @cache
    def build(mode="", next_control=None):
        editor = editor_of(tickets.close, mode)
        loop = editor.add("repeat", rows_of=1, bound=40)
        if next_control:
            editor.point(loop, f"{open_backend.url}/lists.html", next_control, "next")
        return editor.publish()

    return build


@pytest.fixture(scope="module")
def reading(editor_of, open_backend):
    @cache
    def build(mode=""):
        editor = editor_of(lambda me: me.click("New ticket"), mode)
        editor.point(editor.add("read", name="Tickets"), f"{open_backend.url}/lists.html", ".ticket a")
        return editor.publish()

    return build


@pytest.fixture(scope="module")
def adding_unless_there(editor_of, open_backend):
    editor = editor_of(tickets.add)
    editor.set_input(3, kind="yes_no", name="Urgent")
    decision = editor.add("decide", test="row", value="subject", until=4, answer="No")
    editor.point(decision, f"{open_backend.url}/lists.html", ".ticket a")
    return editor.publish()


def serve(backend, mode="", app=None):
    backend.reset(mode)
    backend.answer = app = app or Tickets()
    return app


def results(desk, run):
    return desk.api.get(f"executions/{run.execution['id']}/results/")


def outcomes(desk, run):
    return [each["outcome"] for each in results(desk, run)["rows"]]


def approvals(desk, run):
    log = desk.api.rows(f"executions/{run.execution['id']}/log/")
    return sum(each["observation"].get("button") == "approve" for each in log)


@pytest.mark.parametrize(
    ("recorded", "mode", "count", "keeps_closed"),
    [
        ("", "slow", 7, False),
        ("", "links", 7, True),
        ("cards", "cards", 6, True),
        ("virtual", "virtual", 28, True),
    ],
)
def test_each_row_is_done_once_after_one_approval(
    desk, runner, backend, closing, recorded, mode, count, keeps_closed
):
    procedure = closing(recorded)
    app = serve(backend, mode, Tickets(count, keeps_closed=keeps_closed))
    run = runner.run(procedure)
    assert app.closed == app.ids, run.ending.reason
    assert (run.execution["outcome"], approvals(desk, run)) == ("verified", 1)
    assert desk.server.attempt("replay", run.execution["id"]).returncode == 0


def test_the_approval_shows_the_rows_of_all_pages_and_nothing_is_done_without_it(runner, backend, closing):
    procedure, app = closing(), serve(backend)
    ending = runner.run(procedure, approves=False).ending
    assert (ending.kind, app.closed) == ("needs_approval", [])
    assert [row.split(" · ")[0] for row in ending.view.pilot.approval.rows] == [
        each["subject"] for each in app.rows
    ]


def test_rows_that_reorder_vanish_or_arrive_do_not_mislead_it(desk, runner, backend, closing):
    procedure, app = closing(), serve(backend, "links", Tickets(7))

    def change(ticket):
        app.rows.reverse()
        if ticket == 101:
            # A newcomer even has the subject of a row that is still to be done.
            app.rows[:] = [
                {"id": 500, "subject": "Printer 3 jams", "owner": "Bo"},
                *(each for each in app.rows if each["id"] != 104),
            ]

    app.after_closing = change
    run = runner.run(procedure)
    assert sorted(app.closed) == [101, 102, 103, 105, 106, 107], run.ending.reason
    assert outcomes(desk, run) == ["done"] * 3 + ["gone"] + ["done"] * 3


@pytest.mark.parametrize(("mode", "closed"), [("", [101, 102, 103]), ("linkless", [])])
def test_namesakes_are_told_apart_by_their_links_or_nothing_is_done(runner, backend, closing, mode, closed):
    procedure, app = closing(), serve(backend, mode, Tickets(3, keeps_closed=True))
    app.rows[2]["subject"] = app.rows[0]["subject"]
    run = runner.run(procedure)
    assert app.closed == closed, run.ending.reason
    assert closed or "nothing tells them apart" in run.ending.reason


def test_a_list_beyond_the_bound_is_left_alone(runner, backend, closing):
    procedure, app = closing(), serve(backend, "large", Tickets(41))
    assert "at most 40" in runner.run(procedure).ending.reason
    assert app.closed == []


def test_an_empty_list_is_done_unless_its_request_has_failed(desk, runner, backend, closing):
    procedure, app = closing(), serve(backend, app=Tickets(0))
    assert runner.run(procedure).execution["outcome"] == "verified"
    app.fault = lambda request: (500, {}, {})
    run = runner.run(procedure, step_seconds=4)
    assert (run.execution["outcome"], run.ending.reason) == (
        "failed",
        "The app has not answered all of the page’s requests.",
    )


def test_a_lost_answer_stops_the_loop_and_names_the_row(desk, runner, backend, closing):
    procedure, app = closing(), serve(backend, app=Tickets(3))
    app.fault = lambda request: None if "/102/" in request.path else False
    run = runner.run(procedure)
    assert (run.execution["outcome"], outcomes(desk, run)) == ("unknown", ["done", "unknown", "waiting"])
    assert len(backend.writes) == 2


def test_a_next_page_that_only_an_editor_knows(runner, backend, closing):
    procedure, app = (
        closing("onward", "#pager button"),
        serve(backend, "onward", Tickets(6, keeps_closed=True)),
    )
    run = runner.run(procedure)
    assert app.closed == app.ids, run.ending.reason


@pytest.mark.parametrize(
    ("recorded", "mode", "count"),
    [("", "slow", 12), ("", "endless", 60), ("cards", "cards links", 7), ("virtual", "virtual", 70)],
)
def test_a_list_is_read_whole(desk, runner, backend, reading, recorded, mode, count):
    procedure, app = reading(recorded), serve(backend, mode, Tickets(count))
    run = runner.run(procedure)
    (table,) = results(desk, run)["tables"] or [run.ending.reason]
    assert table["header"] == ["Subject", "Owner"]
    assert table["rows"] == [[each["subject"], each["owner"]] for each in app.rows]


def test_a_list_that_may_go_on_is_not_given_as_whole(desk, runner, backend, reading):
    procedure, _ = reading(), serve(backend, "more")
    run = runner.run(procedure, step_seconds=4)
    assert "may have another page" in run.ending.reason
    assert results(desk, run)["tables"] == []


@pytest.mark.parametrize(
    ("subject", "urgent", "is_added"),
    [("printer 12 JAMS", "yes", False), ("Printer 1", "no", True), ("Lamp", "yes", True)],
)
def test_a_record_is_added_unless_any_page_has_it(
    runner, backend, adding_unless_there, subject, urgent, is_added
):
    app = serve(backend, "slow")
    run = runner.run(adding_unless_there, {"subject": subject, "urgent": urgent})
    assert app.added == [{"subject": subject, "urgent": urgent == "yes"}] * is_added, run.ending.reason
    assert run.execution["outcome"] == "verified"


def test_a_name_that_differs_by_an_accent_is_no_clear_answer(runner, backend, adding_unless_there):
    app = serve(backend)
    run = runner.run(adding_unless_there, {"subject": "Printer 2 jäms", "urgent": "no"}, step_seconds=4)
    assert (app.added, run.ending.view.step.options) == ([], ["Yes", "No"])


def test_steps_repeat_for_each_item_of_an_input_with_a_decision_inside(desk, runner, backend, editor_of):
    editor = editor_of(tickets.add)
    editor.add("decide", test="text", value="subject", until=4, answer="No")
    editor.add("repeat", items_of="subject", name="Subjects")
    procedure, app = editor.publish(), serve(backend, app=Tickets(2))
    run = runner.run(procedure, {"subjects": "Lamp\nPrinter 2 jams\n\nDoor"})
    assert [each["subject"] for each in app.added] == ["Lamp", "Door"], run.ending.reason
    assert (run.execution["outcome"], approvals(desk, run)) == ("verified", 1)


def test_a_row_is_looked_for_in_its_column_even_if_that_is_masked(runner, backend, adding_unless_there):
    def run_with(subject):
        app = serve(backend, app=Tickets(2))
        app.rows[1]["subject"] = "ben@example.com"
        run = runner.run(adding_unless_there, {"subject": subject, "urgent": "yes"})
        return run.execution["outcome"], len(app.added), run.ending.reason

    assert run_with("Ben@example.com") == ("verified", 0, "")
    assert run_with("en@example.com") == ("verified", 1, "")
    assert run_with("Ann") == ("failed", 0, "The list has “Ann”, but under “Owner”.")


def test_a_run_waits_for_the_page_and_can_end_on_what_it_shows(desk, runner, backend, editor_of):
    editor = editor_of(tickets.add)
    editor.add("wait", test="text", text="Nothing is open", seconds=12, reloads=True)
    label = {"label": "Queue", "source": "label", "which": "Queue"}
    desk.api.post(f"{editor.path}steps/{editor.steps[0]['id']}/captures/", label)
    editor.add("end", 1, instruction="This is the wrong queue.", is_failure=True)
    editor.add("decide", 1, test="equals", value="queue", text="hardware", until=2)
    procedure, app = editor.publish(), serve(backend, app=Tickets(1))
    app.fault = lambda request: len(backend.requests) > 1 and (200, {}, {"total": 0, "rows": []})
    run = runner.run(procedure, {"subject": "Lamp"})
    assert (run.execution["outcome"], results(desk, run)["result"]) == ("failed", "This is the wrong queue.")

    desk.api.call("PATCH", f"{editor.path}steps/{editor.steps[0]['id']}/logic/", {"seconds": 2})
    serve(backend)
    assert "within 2 seconds" in runner.run(editor.publish(), {"subject": "Lamp"}).ending.reason
    assert backend.writes == []
