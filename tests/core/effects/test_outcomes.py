import pytest

from core.effects.outcomes import find_write_problem
from core.effects.recorded import StepEffects
from core.effects.shapes import common_part
from core.screen.effects import Effect

SAVED = Effect(method="POST", pattern="/notes", status=200, content="json", shape={"ok": "true"})
POSTED = Effect(kind="page", method="POST", pattern="/notes", status=200, redirect="/notes/7")
RECORD = dict.fromkeys(["id", "title", "author", "made", "body"], "filled") | {"tags": "empty"}


def outcome_of(recorded, *live):
    problem = find_write_problem(StepEffects(requests=recorded), live)
    return problem.outcome if problem else "agrees"


@pytest.mark.parametrize(
    ("live", "outcome"),
    [
        (POSTED.replace(redirect="/notes/{id}"), "agrees"),
        (POSTED.replace(status=403, redirect=None), "refused"),
        (POSTED.replace(status=408, redirect=None), "unknown"),
        (POSTED.replace(status=404), "unknown"),
        (POSTED.replace(status=502, redirect=None), "unknown"),
        (POSTED.replace(status=None, redirect=None), "unknown"),
        (POSTED.replace(redirect="/notes/new"), "unknown"),
        (POSTED.replace(pattern="/notes/preview"), "unknown"),
        (POSTED.replace(redirect="/entrance", content="login"), "refused"),
    ],
)
def test_a_form_is_judged_by_its_status_and_redirect(live, outcome):
    assert outcome_of([POSTED], live) == outcome


@pytest.mark.parametrize(
    ("then", "now", "outcome"),
    [
        ({"ok": "true"}, {"ok": "false"}, "refused"),
        ({"erfolg": "true"}, {"erfolg": "false", "meldung": "filled"}, "refused"),
        ({"status": "filled"}, {"status": "error"}, "refused"),
        ({"id": "filled", "bledy": "empty"}, {"id": "empty", "bledy": "filled"}, "unknown"),
        ({"code": "zero"}, {"code": "filled"}, "unknown"),
        ({"id": "filled", "done": "true"}, {"id": "filled", "done": "false"}, "unknown"),
        (
            {"data": "filled", "data.addNote": "filled"},
            {"data": "filled", "data.addNote": "empty"},
            "unknown",
        ),
        ({"data": "filled", "data.ok": "true"}, {"data": "filled", "data.ok": "false"}, "unknown"),
        ({"stan": "word-7"}, {"stan": "word-7"}, "agrees"),
        ({"stan": "word-7"}, {"stan": "word-90"}, "unknown"),
        ({"message": "text-7"}, {"message": "text-90"}, "unknown"),
        ({"code": "word-7", "msg": "filled"}, {"code": "filled", "msg": "filled"}, "unknown"),
        ({"id": "filled", "stan": "word-7"}, {"id": "filled", "stan": "word-90"}, "agrees"),
        ({"ok": "true", "owner": "word-7"}, {"ok": "true", "owner": "word-90"}, "agrees"),
        ({"token": "filled"}, {"token": "word-90"}, "agrees"),
        (
            {"add": "filled", "add.note": "filled", "add.klagen": "empty"},
            {"add": "filled", "add.note": "empty", "add.klagen": "filled"},
            "unknown",
        ),
        (
            {"note": "filled", "note.id": "filled", "note.owner": "filled"},
            {"note": "filled", "note.id": "filled", "note.owner": "empty"},
            "agrees",
        ),
        (RECORD, {"code": "filled", "message": "filled"}, "unknown"),
        (RECORD, RECORD | {"tags": "filled", "colour": "filled"}, "agrees"),
        ({"ok": "true", "unread": "zero"}, {"ok": "true", "unread": "filled"}, "agrees"),
    ],
)
def test_an_answers_shape_may_differ_only_by_the_records_data(then, now, outcome):
    assert outcome_of([SAVED.replace(shape=then)], SAVED.replace(shape=now)) == outcome


def test_a_word_that_differs_between_recordings_is_data():
    first = {"stan": "word-7", "owner": "word-1", "note": "empty"}
    second = {"stan": "word-7", "owner": "word-2", "note": "filled"}
    assert common_part(first, [second]) == {"stan": "word-7", "owner": "filled"}


def test_a_write_that_was_not_sent_is_not_verified():
    assert outcome_of([SAVED]) == "unknown"


def test_a_refusal_beside_an_accepted_write_is_not_safe_to_repeat():
    upload = POSTED.replace(pattern="/files")
    assert outcome_of([SAVED, upload], SAVED.replace(status=422), upload) == "unknown"


@pytest.mark.parametrize("status", [None, 500])
def test_a_recording_whose_only_write_failed_excuses_no_failure(status):
    assert outcome_of([SAVED.replace(status=status)], SAVED.replace(status=status)) == "unknown"


def test_a_side_request_that_always_fails_and_a_failing_heartbeat_do_not_count():
    counter = Effect(method="POST", pattern="/count", status=404)
    heartbeat = Effect(method="POST", pattern="/alive", status=500, trigger="timer")
    assert outcome_of([SAVED, counter], SAVED, counter, heartbeat) == "agrees"


@pytest.mark.parametrize(
    ("live", "outcome"),
    [
        (SAVED, "agrees"),
        (SAVED.replace(status=500), "unknown"),
        (SAVED.replace(shape={"ok": "false"}), "unknown"),
    ],
)
def test_without_recorded_effects_only_a_failure_is_a_problem(live, outcome):
    assert outcome_of(None, live) == outcome


def test_in_another_language_a_sentence_may_differ_and_a_status_word_may_not():
    for kind, agrees in ("text", True), ("word", False):
        recorded = StepEffects(requests=[SAVED.replace(shape={"$": f"{kind}-7"})]).in_any_language
        assert (find_write_problem(recorded, [SAVED.replace(shape={"$": f"{kind}-90"})]) is None) == agrees
