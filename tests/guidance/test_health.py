import pytest

from guidance.engine.observations import Pressed, Tick
from tests.support.builders import NEW, SAVE, form, page, subject
from tests.support.runs import DISPATCH, EVERYTHING, Run, form_with


@pytest.fixture
def procedure(editor):
    return editor.publish()


@pytest.fixture
def health(member, procedure):
    def read():
        found = member.get(f"procedures/{procedure.pk}/")["health"]
        assert found == member.get("procedures/")["results"][0]["health"]
        return found["status"], found["step"], found["verified_at"] is not None

    return read


def gives_up(person, procedure, screen=None, waits=True):
    run = Run(person, procedure, EVERYTHING)
    step = run.reaches_save(screen or form_with(DISPATCH))
    if waits:
        run.tell(Tick(step=2, phase=step.phase))
    run.tell(Pressed(button="stop"))


def test_a_procedure_is_verified_then_drifts_and_is_repaired(health, member, editor, procedure):
    assert health() == ("unverified", None, False)
    Run(member, procedure, EVERYTHING).saves_with(SAVE)
    assert health() == ("verified", None, True)
    Run(member, procedure, EVERYTHING).saves_with(DISPATCH)
    assert health() == ("drifting", 3, True)
    shown = member.portal.get("/", follow=True).text
    assert "Drifting at step 3" in shown
    assert "last finished" in shown
    editor.send(f"repairs/{procedure.repairs.get().pk}/accept/")
    assert health() == ("verified", None, True)


def test_two_peoples_failures_break_it_and_one_good_run_mends_it(health, member, editor, procedure):
    gives_up(member, procedure)
    assert health() == ("drifting", 3, False)
    gives_up(editor, procedure)
    assert health() == ("broken", 3, False)
    for person, is_told_why in ((editor, True), (member, False)):
        shown = person.portal.get(procedure.get_absolute_url()).text
        assert "Broken at step 3" in shown
        assert (procedure.issues.get().reason in shown) == is_told_why
    Run(member, procedure, EVERYTHING).saves_with(SAVE)
    assert health() == ("verified", None, True)


def test_three_failures_of_one_person_break_it(health, member, procedure):
    for _ in range(3):
        gives_up(member, procedure)
    assert health() == ("broken", 3, False)


def test_stopping_for_ones_own_reasons_is_no_trouble(health, member, procedure):
    gives_up(member, procedure, form("Laptop"))
    gives_up(member, procedure, waits=False)
    assert health() == ("unverified", None, False)


def test_checks_that_no_longer_hold_are_trouble(member, procedure):
    run = Run(member, procedure)
    run.reaches_save(form("Laptop"))
    run.does("Save")
    run.sees(page("/thanks", "Thank you"))
    run.tell(Tick(step=2))
    assert run.sees(page("/thanks", "Thank you", SAVE)).hint.startswith("That has not worked yet.")
    run.tell(Pressed(button="skip"))
    assert procedure.issues.get().kind == "unconfirmed"


def test_a_step_after_a_skipped_one_is_not_blamed(health, member, procedure):
    run = Run(member, procedure)
    run.sees(page("/tickets/new", "New ticket", subject()))
    run.tell(Pressed(button="skip"))
    run.tell(Tick(step=2, phase="lost"))
    run.tell(Pressed(button="stop"))
    assert health() == ("unverified", None, False)


@pytest.mark.parametrize("edit", ["checks", "deletion"])
def test_an_edit_verifies_nothing_until_a_run_has_tried_it(health, member, editor, procedure, edit):
    Run(member, procedure, EVERYTHING).saves_with(SAVE)
    earlier = Run(editor, procedure, EVERYTHING)
    for person in (member, editor):
        gives_up(person, procedure)
    step = f"procedures/{procedure.pk}/steps/{procedure.published.steps.last().key}/"
    checks = {"success_conditions": [{"kind": "text_shown", "pattern": "was created"}]}
    editor.send(step, checks, "patch" if edit == "checks" else "delete")
    editor.publish(procedure)
    earlier.saves_with(SAVE)
    assert health() == ("unverified", None, True)
    assert "Changed, not yet verified" in member.portal.get(procedure.get_absolute_url()).text
    run = Run(member, procedure, EVERYTHING)
    run.saves_with(SAVE) if edit == "checks" else run.reaches_save(form("Laptop"))
    assert health() == ("verified", None, True)


def test_rewording_leaves_it_verified(health, member, editor, procedure):
    Run(member, procedure, EVERYTHING).saves_with(SAVE)
    step = f"procedures/{procedure.pk}/steps/{procedure.published.steps.last().key}/"
    editor.send(step, {"instruction": "Send it."}, "patch")
    editor.publish(procedure)
    assert health() == ("verified", None, True)


def test_the_most_serious_step_is_named_and_the_others_are_counted(health, member, procedure):
    run = Run(member, procedure, EVERYTHING)
    run.sees(page("/tickets", "Tickets", NEW.replace(name="New support ticket")))
    run.does(NEW.ref)
    run.saves_with(DISPATCH)
    assert health() == ("drifting", 3, True)
    assert "Drifting at step 3 and 1 other<" in member.portal.get(procedure.get_absolute_url()).text
