"""Nothing is written without a question, twice, or with another answer to a dialog than the recorded one."""

import json
from pathlib import Path

import pytest

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.inputs import inputs_of

FOLDERS = [Path(__file__).with_name("effects")]


def peek(me):
    me.click("#peek")
    me.type(me.page.get_by_role("textbox"), "Pilne")


@pytest.mark.parametrize("way", ["fetch", "xhr", "beacon", "form", "timer", "worker"])
def test_a_step_that_only_read_in_the_recording_cannot_write_even_if_all_is_approved(
    runner, backend, recorded, way
):
    procedure = recorded("peek.html", peek)
    backend.reset(way)
    run = runner.run(procedure, inputs_of(procedure, "Kruche"), step_seconds=6)
    assert (run.ending.kind, run.execution["is_verified"], backend.requests) == ("stuck", False, [])


@pytest.mark.parametrize("way", ["", "query"])
def test_steps_that_only_read_are_not_asked_about(runner, backend, recorded, way):
    procedure = recorded("peek.html", peek)
    backend.reset(way)
    run = runner.run(procedure, inputs_of(procedure, "Kruche"), approves=False)
    assert (run.execution["is_verified"], run.execution["writes"]) == (True, []), run.ending.reason
    assert len(backend.requests) == len(way.split())


@pytest.mark.parametrize(("by", "language"), [("redirect", "pl"), ("token", "en"), ("row", "pl")])
def test_a_link_that_deletes_is_asked_about_whatever_it_says(runner, backend, by, language):
    after = f"docks.html?by={by}&lang={language}&after"
    page = (FOLDERS[0] / "docks.html").read_text().replace("common.js", "/common.js")
    redrawn = f"<script>history.replaceState(null, '', '/{after}')</script>{page}"

    def answer(request):
        if request.method == "POST":
            return 200, {}, {"ok": True}
        return (303, {"Location": f"/{after}"}, "") if by == "redirect" else (200, {}, redrawn)

    def task(me):
        me.click(me.page.get_by_role("link").first)
        me.page.wait_for_url("**after")
        me.type(me.page.get_by_role("textbox"), "Pier")
        me.click(me.page.get_by_role("button"))

    backend.answer = answer
    procedure = runner.record(f"{backend.url}/docks.html?by={by}&lang={language}", task)
    backend.requests.clear()
    inputs = {each["key"]: "West" for each in procedure["published"]["inputs"]}
    run = runner.run(procedure, inputs, approves=False)
    assert (run.ending.kind, run.ending.view.step.number, backend.requests) == ("needs_approval", 1, [])
    assert runner.run(procedure, inputs).execution["is_verified"]


def test_a_link_that_deletes_is_not_followed_again_when_its_connection_drops(runner, backend):
    def task(me):
        me.click(me.page.get_by_role("link"))
        me.page.wait_for_url("**after")

    backend.answer = lambda request: (303, {"Location": "/docks.html?by=token&after"}, "")
    procedure = runner.record(f"{backend.url}/docks.html?by=token", task)
    backend.reset()
    backend.answer = lambda request: None
    inputs = {each["key"]: "West" for each in procedure["published"]["inputs"]}
    run = runner.run(procedure, inputs, lingers=4)  # Chromium reloads its error page after a second.
    assert ([each["outcome"] for each in run.execution["writes"]], len(backend.requests)) == (["unknown"], 1)


def shut_uninsured(me):
    me.page.once("dialog", lambda dialog: dialog.dismiss())
    me.click("#shut")
    me.page.get_by_role("status").wait_for()


def scrap(me):
    me.type(me.page.get_by_role("textbox"), "Teapots")
    me.page.once("dialog", lambda dialog: dialog.accept())
    me.click("#drop")
    me.page.get_by_role("status").wait_for()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_dialog_gets_the_recorded_answer(runner, backend, recorded, language):
    run = runner.run(recorded(f"parcel.html?lang={language}", shut_uninsured))
    assert (run.execution["is_verified"], backend.writes) == (True, [{"insured": False}]), run.ending.reason


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_dialog_may_differ_by_the_runs_own_values_and_by_nothing_else(runner, backend, recorded, language):
    procedure = recorded(f"parcel.html?lang={language}", scrap)
    assert runner.run(procedure, inputs_of(procedure, "Vases")).execution["is_verified"]
    assert backend.writes == [{"parcel": "Vases"}]
    backend.reset("40")
    run = runner.run(procedure, inputs_of(procedure, "Vases"), step_seconds=6)
    assert (run.ending.kind, backend.writes, run.execution["writes"]) == ("stuck", [], [])
    assert "40" in run.ending.reason


def test_a_dialog_that_the_recording_did_not_have_gets_no_answer_that_writes(runner, backend):
    backend.reset("silent")
    procedure = runner.record(f"{backend.url}/parcel.html", lambda me: me.click("#shut"))
    backend.reset()
    run = runner.run(procedure, step_seconds=6)
    assert (run.ending.kind, backend.writes) == ("stuck", [])
    assert "Insure it as well?" in run.ending.reason


def test_a_prompt_that_has_no_answer_in_the_run_is_left_to_a_person(runner, backend):
    def task(me):
        me.page.once("dialog", lambda dialog: dialog.accept("Fragile"))
        me.click("#rename")

    procedure = runner.record(f"{backend.url}/parcel.html", task)
    backend.reset()
    run = runner.run(procedure)
    assert ("It takes an input" in run.ending.reason, backend.writes) == (True, [])


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_double_click_that_paid_twice_pays_once(runner, backend, language):
    def task(me):
        me.type(me.page.get_by_role("textbox"), "40")
        me.at(me.page.get_by_role("button")).dblclick(delay=60)

    procedure = runner.record(f"{backend.url}/transfer.html?lang={language}", task)
    assert len(backend.writes) == 2
    assert [each["action"] for each in procedure["published"]["steps"]] == ["input", "click"]
    backend.reset()
    run = runner.run(procedure, inputs_of(procedure, "75"))
    assert (run.execution["is_verified"], backend.writes) == (True, [{"amount": "75"}]), run.ending.reason


def imported(desk, tmp_path, url, *steps):
    """A flow from Chrome's Recorder, which has no effects."""
    flow = {"title": "Imported", "steps": [{"type": "navigate", "url": url}, *steps]}
    (path := tmp_path / "flow.json").write_text(json.dumps(flow))
    id = desk.server.run("import", path, "--team=Support").strip()
    desk.api.request("POST", f"procedures/{id}/publish/")
    return desk.api.get(f"procedures/{id}/")


def test_an_unrecorded_field_that_saves_itself_is_asked_about_and_then_learnt(
    desk, runner, backend, tmp_path
):
    entries = [
        {"type": "change", "selectors": [[f"aria/{name}"]], "value": "x"} for name in ("Floor", "Holder")
    ]
    procedure = imported(desk, tmp_path, f"{backend.url}/locker.html?on=blur", *entries)
    inputs = inputs_of(procedure, "Fifth", "Ida Brem")
    assert (runner.run(procedure, inputs, approves=False).ending.kind, backend.writes) == (
        "needs_approval",
        [],
    )

    backend.answer = lambda request: (500, {}, {})
    run = runner.run(procedure, inputs)
    assert (run.execution["is_verified"], run.execution["writes"][0]["outcome"]) == (False, "unknown")

    backend.reset()
    run = runner.run(procedure, inputs)
    assert run.execution["is_verified"], run.ending.reason
    assert backend.writes == [{"floor": "Fifth"}, {"holder": "Ida Brem"}]
    steps = desk.api.get(f"procedures/{procedure['id']}/")["published"]["steps"]
    assert [each["classification"]["access"] for each in steps[-2:]] == ["write", "write"]
    backend.reset()
    assert runner.run(procedure, inputs).execution["is_verified"]
    assert backend.writes == [{"floor": "Fifth"}, {"holder": "Ida Brem"}]


@pytest.mark.parametrize(
    "answer", [(500, {}, {}), (200, {}, {"ok": False}), (302, {"Location": "/entrance.html"}, "")]
)
def test_a_failed_request_rules_out_an_unrecorded_write(desk, runner, backend, tmp_path, answer):
    procedure = imported(
        desk,
        tmp_path,
        f"{backend.url}/memo.html",
        {"type": "change", "selectors": [["aria/Subject"]], "value": "x"},
        {"type": "click", "selectors": [["aria/Save"]], "offsetX": 1, "offsetY": 1},
        {"type": "waitForElement", "selectors": [["text/was saved"]]},
    )
    backend.answer = lambda request: answer
    run = runner.run(procedure, inputs_of(procedure, "Neap tide"))
    assert (run.execution["is_verified"], backend.writes) == (False, [{"subject": "Neap tide"}])


def test_an_unrecorded_dialog_is_learnt_and_then_has_to_stay_the_same(desk, runner, backend, tmp_path):
    procedure = imported(
        desk,
        tmp_path,
        f"{backend.url}/parcel.html?lang=ja",
        {"type": "change", "selectors": [["aria/荷物"]], "value": "急須"},
        {"type": "click", "selectors": [["aria/捨てる"]], "offsetX": 1, "offsetY": 1},
        {"type": "waitForElement", "selectors": [["text/済みました"]]},
    )
    for name in ("花瓶", "茶碗"):
        run = runner.run(procedure, inputs_of(procedure, name))
        assert run.execution["is_verified"], run.ending.reason
    assert backend.writes == [{"parcel": "花瓶"}, {"parcel": "茶碗"}]
    backend.reset("40")
    run = runner.run(procedure, inputs_of(procedure, "茶碗"), step_seconds=6)
    assert (run.ending.kind, backend.writes, "40" in run.ending.reason) == ("stuck", [], True)


@pytest.mark.parametrize("on", ["blur", "pause"])
def test_an_unrecorded_field_does_not_save_itself_unasked_after_a_handover(
    desk, regular, backend, tmp_path, on
):
    procedure = imported(
        desk,
        tmp_path,
        f"{backend.url}/locker.html?on={on}&pin",
        {"type": "change", "selectors": [["aria/Floor"]], "value": "x"},
        {"type": "change", "selectors": [["aria/PIN"]], "value": "x"},
    )
    autopilot = AutopilotDriver(desk, regular)
    autopilot.allow(procedure, autopilot="member")
    autopilot.start(procedure, floor="Fifth")
    autopilot.reads("May the app save it?")
    assert backend.writes == []
    autopilot.approves()
    autopilot.reads("This is a secret. Type it yourself.")
    assert backend.writes == [{"floor": "Fifth"}]
    autopilot.clear()
