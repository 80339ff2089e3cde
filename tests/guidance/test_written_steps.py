"""Notes, manual steps, questions that branch, and procedures within procedures."""

from uuid import UUID

import pytest

from core.conditions.types import TextShown
from guidance.runs.services.usage import usage_of
from procedures.services import editing
from procedures.services.creation import relearn
from tests.support import customers
from tests.support.builders import control, form, page, tickets
from tests.support.runs import Run


@pytest.fixture
def draft(editor):
    return editor.draft()


def keys_of(procedure):
    procedure.refresh_from_db()
    return [str(step.key) for step in procedure.latest.steps.all()]


def add(editor, procedure, at, kind, instruction=None, status=201, **more):
    """As step `at`, counted from 1."""
    body = {"kind": kind, "after": [None, *keys_of(procedure)][at - 1], **more}
    response = editor.send(
        f"procedures/{procedure.pk}/steps/", body | ({"instruction": instruction} if instruction else {})
    )
    assert response.status_code == status, response.content
    return response.json()


def change(editor, procedure, at, method="patch", **changes):
    return editor.send(f"procedures/{procedure.pk}/steps/{keys_of(procedure)[at - 1]}/", changes, method)


def creates_a_ticket(run):
    run.reaches_save(form("Laptop"))
    run.does("Save")
    return run.sees(tickets("Laptop"))


@pytest.fixture
def branching(editor, draft):
    """A question, a note for one answer, and the recorded steps for the other."""
    question = add(editor, draft, 1, "question", "Is there a ticket already?", options=["Yes", " No ", ""])
    add(editor, draft, 2, "note", "Answer in that one.")
    for at, answer in enumerate(["Yes", "No", "No", "No"], 2):
        assert (
            change(editor, draft, at, only_if={"question": question["id"], "answer": answer}).status_code
            == 200
        )
    return draft


def test_a_note_is_read_or_passed_and_a_manual_step_is_confirmed(editor, draft):
    add(editor, draft, 2, "note", "Keep it short.")
    add(editor, draft, 5, "manual", "Ring the customer.")
    for reads_it, outcome in [(True, "unchecked"), (False, "omitted")]:
        run = Run(editor, draft if draft.published else editor.publish(draft))
        assert (run.sees(form()).kind, run.step.highlight) == ("note", None)
        if reads_it:
            assert run.says("press", button="confirm").highlight == "Subject"
        run.does("Subject", "input")
        run.sees(form("Laptop"))
        assert run.says("press", button="confirm").instruction == "Click “Save”."
        run.does("Save")
        assert run.sees(tickets("Laptop")).kind == "manual"
        assert run.does("Anything", "other").kind == "manual"
        assert run.says("press", button="confirm") is None
        assert run.execution.state.outcomes == ["verified", outcome, "verified", "verified", "unchecked"]
        run.replays()


def test_someone_who_joins_still_gets_what_was_written_before_that(editor, draft):
    add(editor, draft, 1, "manual", "Get approval first.")
    run = Run(editor, editor.publish(draft), join_at=UUID(keys_of(draft)[3]))
    assert run.sees(form("Laptop")).instruction == "Get approval first."
    assert run.says("press", button="confirm").highlight == "Save"
    assert run.execution.state.outcomes == ["unchecked", "assumed", "assumed"]
    run.replays()


def test_wandering_off_does_not_leave_out_an_optional_step_before_a_note(editor, draft):
    change(editor, draft, 2, is_optional=True)
    add(editor, draft, 3, "note", "Read it over.")
    run = Run(editor, editor.publish(draft))
    run.sees(form())
    assert (run.sees(page("/reports", "Reports")).number, run.step.phase) == (2, "elsewhere")


def test_a_manual_step_with_a_check_takes_more_than_the_persons_word(editor, draft):
    step = add(editor, draft, 1, "manual", "Have a lead unlock the desk.")
    editing.add_condition(
        editor.member, draft, step["id"], "success_conditions", TextShown(pattern="Unlocked")
    )
    run = Run(editor, editor.publish(draft))
    run.sees(tickets())
    assert run.says("press", button="confirm").phase == "checking"
    run.sees(page("/tickets", "Tickets", control("status", "Unlocked")))
    assert run.execution.state.outcomes == ["verified"]


def test_an_answer_leaves_out_the_other_branch_and_can_be_taken_back(editor, branching):
    run = Run(editor, editor.publish(branching))
    assert run.step.options == ["Yes", "No"]
    assert run.says("press", button="confirm", option=2).number == 1
    assert run.says("press", button="confirm", option=1).number == 3
    assert run.says("press", button="back").number == 1
    assert run.says("press", button="forward").number == 3
    run.says("press", button="back")
    assert run.says("press", button="confirm", option=0).instruction == "Answer in that one."
    assert run.says("press", button="confirm") is None
    assert run.execution.state.outcomes == ["unchecked", "unchecked", "omitted", "omitted", "omitted"]
    run.replays()
    assert [each.reached for each in usage_of(branching).steps] == [1, 1, 0, 0, 0]
    assert "The answer was “Yes”." in editor.portal.get(run.execution.get_absolute_url()).text


def test_a_skipped_question_takes_no_branch(editor, branching):
    run = Run(editor, editor.publish(branching))
    assert run.says("press", button="skip") is None
    assert not run.execution.is_verified


def test_no_edit_leaves_a_step_without_its_answer(editor, branching):
    assert change(editor, branching, 1, options=["Yes", "Not yet"]).status_code == 200
    assert [step.on_answer for step in branching.latest.steps.all()] == ["", "Yes", *["Not yet"] * 3]
    refusal = "Step 2 depends on the answer “Yes”. Change it first."
    assert change(editor, branching, 1, options=["Not yet", "Two", "Three"]).json()["detail"] == refusal
    assert change(editor, branching, 1, "delete").json()["detail"] == refusal
    assert change(editor, branching, 1, options=["Yes", "yes"]).json()["field"] == "options"
    itself = {"question": keys_of(branching)[0], "answer": "Yes"}
    assert change(editor, branching, 1, only_if=itself).json()["field"] == "only_if"


def test_learning_again_keeps_what_was_written(editor, branching):
    add(editor, branching, 5, "note", "Read it over.")
    change(editor, branching, 4, is_optional=True)
    before = [(step.words, step.on_answer, step.is_optional) for step in branching.latest.steps.all()]
    relearn(editor.member, branching)
    assert [(step.words, step.on_answer, step.is_optional) for step in branching.latest.steps.all()] == before


def test_an_included_procedure_runs_in_place_with_inputs_of_its_own(editor, draft):
    inner = editor.publish(draft)
    outer = editor.draft(customers.add_note("Acme", "Called"), "outer")
    add(editor, outer, 1, "procedure", included=inner.pk)
    add(editor, outer, 2, "procedure", included=inner.pk)
    run = Run(editor, editor.publish(outer))
    change(editor, inner, 2, "delete")
    editor.publish(inner)
    run.execution = type(run.execution).objects.get(pk=run.execution.pk)

    assert creates_a_ticket(run).number == 4
    run.sees(form())
    assert run.step.value is None
    run.does("Subject", "input")
    run.sees(form("Mouse"))
    run.does("Save")
    assert run.sees(tickets("Mouse")).go_to == "https://desk.example/customers"
    assert run.execution.values == {"step1_subject": "Laptop", "step2_subject": "Mouse"}
    run.says("press", button="stop")
    run.replays()
    assert [(each.reached, each.gave_up) for each in usage_of(outer).steps[:4]] == [
        (1, 0),
        (1, 0),
        (1, 1),
        (0, 0),
    ]


def test_a_procedure_cannot_include_itself_or_vanish_from_another(editor, draft):
    inner, outer = editor.publish(draft), editor.draft(customers.add_note("Acme", "Called"), "outer")
    assert add(editor, inner, 1, "procedure", included=outer.pk, status=400)["field"] == "included"
    add(editor, outer, 1, "procedure", included=inner.pk)
    run = Run(editor, editor.publish(outer))
    assert (
        "would include itself" in add(editor, inner, 1, "procedure", included=outer.pk, status=409)["detail"]
    )
    assert len(keys_of(inner)) == 3

    assert editor.send(f"procedures/{inner.pk}/", method="delete").status_code == 409
    change(editor, outer, 1, "delete")
    editor.publish(outer)
    editor.erase(f"procedures/{inner.pk}/")
    assert "has been deleted" in editor.portal.get(run.execution.get_absolute_url()).text
