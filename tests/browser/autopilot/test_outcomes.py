"""Whether a write has worked is judged by what the app answered, whatever its page says."""

import json
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.inputs import inputs_of
from tests.support.stage import Stage

FOLDERS = [Path(__file__).with_name("effects")]
CSV = 200, {"Content-Type": "text/csv", "Content-Disposition": "attachment"}, b"a,b\n"
FAULTS = {
    "500": ((500, {}, {"ok": False}), "unknown", "error 500"),
    "422": ((422, {}, {"ok": False}), "refused", "error 422"),
    "not ok": ((200, {}, {"ok": False}), "refused", "says that it failed"),
    "another shape": ((200, {}, {"fehler": "Nein"}), "unknown", "unlike the one in the recording"),
    "sign-in": ((302, {"Location": "/entrance.html"}, ""), "refused", "asked for a sign-in"),
    "dropped": (None, "unknown", "did not answer"),
}


def type_and_press(me, text="Spring tide"):
    me.type(me.page.get_by_role("textbox"), text)
    me.click(me.page.locator("form button"))


def add_carrier(me):
    me.click("#open")
    type_and_press(me)


def fill_locker(me):
    me.type(me.page.get_by_role("textbox").first, "Third")
    me.type(me.page.get_by_role("textbox").last, "Osk Varn")
    me.page.locator("p").click()


def get_ledger(me):
    me.type(me.page.get_by_role("textbox"), "north")
    with me.page.expect_download():
        me.click(me.page.get_by_role("link"))


def accesses_of(procedure):
    return [each["classification"]["access"] for each in procedure["published"]["steps"]]


def outcomes_of(run):
    return [each["outcome"] for each in run.execution["writes"]]


@pytest.mark.parametrize(
    "query", ["by=fetch", "by=xhr&lang=ja", "by=service&lang=ar", "by=frame", "by=late&lang=ja", "heartbeat"]
)
def test_a_banner_proves_nothing_however_the_page_sends(runner, backend, recorded, query):
    procedure = recorded(f"memo.html?{query}", type_and_press)
    inputs = inputs_of(procedure, "Neap tide")
    run = runner.run(procedure, inputs)
    assert (run.execution["is_verified"], outcomes_of(run)) == (True, ["verified"]), run.ending.reason
    assert [each for each in backend.writes if each] == [{"subject": "Neap tide"}]

    backend.reset()
    backend.answer = lambda request: (200 if "alive" in request.path else 500, {}, {"ok": True})
    run = runner.run(procedure, inputs)
    assert (run.execution["is_verified"], outcomes_of(run)) == (False, ["unknown"])
    assert "error 500" in run.ending.reason
    assert [each for each in backend.writes if each] == [{"subject": "Neap tide"}]


@pytest.mark.parametrize(
    ("language", "fault"), [*(("en", each) for each in FAULTS), ("ja", "not ok"), ("ja", "sign-in")]
)
def test_a_form_that_closes_quietly_gets_the_outcome_of_its_answer(
    runner, backend, recorded, language, fault
):
    procedure = recorded(f"carrier.html?lang={language}", add_carrier)
    answer, outcome, words = FAULTS[fault]
    backend.answer = lambda request: answer
    run = runner.run(procedure, inputs_of(procedure, "Heron Freight"))
    assert (run.execution["is_verified"], outcomes_of(run)) == (False, [outcome])
    assert words in run.ending.reason
    assert backend.writes == [{"name": "Heron Freight"}]


def test_an_answer_that_comes_after_the_steps_time_is_waited_for(runner, backend, recorded):
    procedure = recorded("carrier.html?lang=en", add_carrier)
    backend.answer = lambda request: threading.Event().wait(12) or (200, {}, {"ok": True})
    run = runner.run(procedure, inputs_of(procedure, "Heron Freight"), step_seconds=8)
    assert (run.execution["is_verified"], backend.writes) == (True, [{"name": "Heron Freight"}])


def thank(request):
    return 303, {"Location": "/thanks.html"}, ""


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (thank(None), "verified"),
        ((303, {"Location": "/entrance.html"}, ""), "refused"),
        ((200, {}, (FOLDERS[0] / "posted.html").read_text()), "refused"),
        ((200, {}, (FOLDERS[0] / "thanks.html").read_text()), "unknown"),
        (None, "unknown"),
    ],
    ids=["as recorded", "sign-in", "the form again", "no redirect", "dropped"],
)
def test_a_posted_form_is_judged_by_its_redirect(runner, backend, recorded, answer, outcome):
    procedure = recorded("posted.html", type_and_press, answer=thank)
    backend.answer = lambda request: answer
    run = runner.run(procedure, inputs_of(procedure, "Drukarka"))
    assert (outcomes_of(run), backend.writes) == ([outcome], [{"temat": "Drukarka"}]), run.ending.reason
    assert run.execution["is_verified"] == (outcome == "verified")


@pytest.mark.parametrize("query", ["on=blur", "on=change&lang=ja", "on=pause"])
def test_fields_that_save_themselves_are_writes(runner, backend, recorded, query):
    procedure = recorded(f"locker.html?{query}", fill_locker)
    inputs = inputs_of(procedure, "Fifth", "Ida Brem")
    assert accesses_of(procedure) == ["write", "write"]
    assert (runner.run(procedure, inputs, approves=False).ending.kind, backend.writes) == (
        "needs_approval",
        [],
    )
    run = runner.run(procedure, inputs)
    assert run.execution["is_verified"], run.ending.reason
    assert backend.writes == [{"floor": "Fifth"}, {"holder": "Ida Brem"}]

    backend.reset()
    backend.answer = lambda request: FAULTS["500"][0]
    assert (outcomes_of(runner.run(procedure, inputs)), backend.writes) == (["unknown"], [{"floor": "Fifth"}])


def name_the_quay(me):
    me.type(me.page.get_by_role("textbox"), "Coal Quay")
    me.press("Enter")


def answer_in_a_word(request, word="hecho"):
    return 200, {"Content-Type": "text/plain"}, word


@pytest.mark.parametrize(("word", "outcome"), [("hecho", "verified"), ("negado", "unknown")])
def test_enter_saves_though_it_blurs_the_field_and_a_status_word_counts(
    runner, backend, recorded, word, outcome
):
    procedure = recorded("inline.html", name_the_quay, answer_in_a_word)
    backend.answer = partial(answer_in_a_word, word=word)
    run = runner.run(procedure, inputs_of(procedure, "Salt Quay"))
    assert accesses_of(procedure) == ["read", "write"]
    assert (outcomes_of(run), backend.writes) == ([outcome], [{"name": "Salt Quay"}])


@pytest.mark.parametrize(
    ("sentence", "outcome"), [("Guardado: {}", "verified"), ("No guardado: {}", "unknown")]
)
def test_a_refusal_in_a_sentence_that_the_page_does_not_show_is_no_success(
    runner, backend, recorded, sentence, outcome
):
    def answer(request, sentence="Guardado: {}"):
        return 200, {}, {"mensaje": sentence.format(request.body["name"])}

    procedure = recorded("inline.html?sentence", name_the_quay, answer)
    backend.answer = partial(answer, sentence=sentence)
    assert outcomes_of(runner.run(procedure, inputs_of(procedure, "Salt Dock"))) == [outcome]


def give_file(request):
    return CSV


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_download_is_verified_by_its_file(runner, backend, recorded, language):
    procedure = recorded(f"ledger.html?lang={language}", get_ledger, give_file)
    backend.answer = give_file
    run = runner.run(procedure, inputs_of(procedure, "south"), approves=False)
    assert (run.execution["is_verified"], outcomes_of(run)) == (True, []), run.ending.reason
    assert [each.path for each in backend.requests] == ["/api/south/ledger.csv"]
    backend.answer = lambda request: FAULTS["500"][0]
    run = runner.run(procedure, inputs_of(procedure, "south"), step_seconds=6)
    assert (run.execution["is_verified"], outcomes_of(run)) == (False, [])


class Store:
    """Lists what it was sent, unless it only says that it keeps it."""

    def __init__(self, keeps):
        self.keeps, self.kept = keeps, ["An old memo"]

    def __call__(self, request):
        if request.method == "GET":
            return 200, {}, self.kept
        self.kept += [request.body["subject"]] * self.keeps
        return 200, {}, {"ok": True}


@pytest.mark.parametrize(("keeps", "outcome"), [(True, "verified"), (False, "unknown")])
def test_what_the_result_page_showed_is_read_back(runner, backend, recorded, keeps, outcome):
    procedure = recorded("memo.html?by=list&lang=ja", type_and_press, answer=Store(keeps=True))
    backend.answer = Store(keeps)
    run = runner.run(procedure, inputs_of(procedure, "小潮の連絡"))
    assert outcomes_of(run) == [outcome]
    assert keeps or "does not show “小潮の連絡”" in run.ending.reason


class Berths:
    """Lists its boats. `does` is what it makes of a request about one."""

    def __init__(self, does, seconds=0):
        self.does, self.seconds = does, seconds
        self.boats = dict.fromkeys(["Mewa", "Mewa II", "Rybitwa", "Perkoz"], "wolna")

    def __call__(self, request):
        if request.method == "GET":
            time.sleep(self.seconds)
            return 200, {}, self.boats
        if self.does == "removes":
            del self.boats[request.body["boat"]]
        elif self.does == "marks":
            self.boats[request.body["boat"]] = "zajęta"
        return 200, {}, {"ok": True}


def strike_boat(me, *, searches):
    if searches:
        me.type(me.page.get_by_role("searchbox"), "Rybitwa")
    me.click(me.page.get_by_role("link", name="Rybitwa"))
    me.click(me.page.get_by_role("button"))
    me.page.get_by_role("link", name="Perkoz").wait_for()


@pytest.mark.parametrize(
    ("then", "now", "boat"),
    [
        ("removes", "removes", "Mewa"),
        ("removes", "nothing", "Mewa"),
        ("removes", "nothing", None),
        ("marks", "marks", "Mewa"),
    ],
)
def test_a_record_that_left_its_list_in_the_recording_has_to_leave_it(runner, backend, then, now, boat):
    backend.answer = Berths(then)
    procedure = runner.record(f"{backend.url}/berths.html", partial(strike_boat, searches=bool(boat)))
    backend.answer = Berths(now, seconds=1.5)
    run = runner.run(procedure, inputs_of(procedure, boat or "Rybitwa"), step_seconds=8)
    assert outcomes_of(run) == ["verified" if now == then else "unknown"], run.ending.reason
    assert now == then or f"“{boat or 'Rybitwa'}” is still in the list" in run.ending.reason


def test_effects_hold_no_body_header_or_value_of_a_query(desk, regular, backend):
    backend.answer = lambda request: (
        200,
        {"X-Planted": "tulip"},
        {"ok": True, "who": "tulip", "a@b.example": 1},
    )
    stage = Stage(desk, regular, None)
    me = stage.begin(f"{backend.url}/memo.html")
    me.page.evaluate(
        "window.post = (path, data) => fetch('/api/memos/4711?q=tulip', {method: 'PUT', body: 'tulip'})"
    )
    type_and_press(me)
    events = stage.finish()
    stage.clear()
    shape = {"ok": "true", "who": "filled"}
    assert [[each.as_json() for each in event.effects] for event in events] == [
        [],
        [
            {
                "kind": "script",
                "method": "PUT",
                "pattern": "/api/memos/{id}",
                "status": 200,
                "content": "json",
                "shape": shape,
            }
        ],
    ]


def test_a_guided_person_is_told_of_a_refusal_and_can_try_again(desk, regular, backend, recorded):
    procedure = recorded("memo.html?by=fetch", type_and_press)
    stage = Stage(desk, regular, None)
    backend.answer = lambda request: FAULTS["422"][0]
    stage.run = desk.guide(regular, procedure)
    regular.type(regular.is_shown(regular.page.get_by_role("textbox")), "Neap tide")
    regular.click(regular.is_shown(regular.page.locator("form button")))
    regular.sees(hint="The app answered with the error 422. Nothing was saved.")
    assert desk.api.get(f"executions/{stage.run}/")["writes"][0]["outcome"] == "refused"
    backend.reset()
    regular.click(regular.page.locator("form button"))
    assert stage.expect_completion() == ["verified", "verified"]
    stage.clear()


def test_a_guided_person_is_not_held_up_by_a_field_that_saves_itself_but_is_told_of_its_refusal(
    desk, regular, backend, recorded
):
    procedure = recorded("locker.html?on=blur", fill_locker)
    stage = Stage(desk, regular, None)
    backend.answer = lambda request: FAULTS["422"][0] if "floor" in request.body else (200, {}, {"ok": True})
    stage.run = desk.guide(regular, procedure)
    regular.type(regular.is_shown(regular.page.get_by_role("textbox").first), "Fifth")
    regular.click(regular.is_shown(regular.page.get_by_role("textbox").last))
    regular.sees(hint="About step 1: The app answered with the error 422.")
    regular.keys("Ida Brem")
    regular.sees(hint="Leave the field")
    regular.page.locator("p").click()
    stage.expect_completion()
    run = desk.api.get(f"executions/{stage.run}/")
    assert (run["is_verified"], [each["outcome"] for each in run["writes"]]) == (
        False,
        ["refused", "verified"],
    )
    stage.clear()


def test_a_batch_tells_refused_rows_from_those_that_may_be_saved(desk, regular, backend, recorded):
    procedure = recorded("memo.html?by=service&lang=ar", type_and_press)
    desk.api.call("PATCH", f"procedures/{procedure['id']}/", {"title": "File the memos"})
    desk.api.post(f"procedures/{procedure['id']}/publish/")
    procedure, autopilot = desk.api.get(f"procedures/{procedure['id']}/"), AutopilotDriver(desk, regular)
    autopilot.allow(procedure, autopilot="member", batches="member")
    backend.answer = lambda request: (int(request.body["subject"][-3:]), {}, {"ok": True})
    label = procedure["published"]["inputs"][0]["label"]
    autopilot.opens_batch(procedure, f"{label}\nMemo 200\nMemo 422\nMemo 500\n")
    autopilot.panel.locator("#skips_stuck_rows").check()
    autopilot.starts_batch("Start 3 rows")
    regular.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 1 of 3 done")
    (batch,) = desk.api.rows("batches/")[:1]
    assert [each["status"] for each in desk.api.rows(f"batches/{batch['id']}/rows/")] == [
        "done",
        "refused",
        "unsure",
    ]
    autopilot.clear()


@pytest.mark.parametrize(("fault", "code", "outcome"), [("422", 1, "refused"), ("dropped", 4, "unknown")])
def test_the_command_exits_with_4_if_a_write_may_have_happened(desk, backend, recorded, fault, code, outcome):
    procedure = recorded("memo.html?by=fetch", type_and_press)
    backend.answer = lambda request: FAULTS[fault][0]
    done = desk.server.attempt("run", procedure["id"], "--yes", "--json", "--input=subject=Neap tide")
    assert done.returncode == code, done.stderr
    assert [(each["step"], each["outcome"]) for each in json.loads(done.stdout)["writes"]] == [(2, outcome)]
