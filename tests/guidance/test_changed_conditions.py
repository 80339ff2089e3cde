"""A repair mends a confirmation or an address that the app has changed."""

import pytest

from guidance.engine.observations import Pressed, Tick
from guidance.repairs.models import Repair
from tests.support.builders import APP, NEW, SAVE, control, form, page, tickets
from tests.support.runs import EVERYTHING, Run


@pytest.fixture
def procedure(editor):
    return editor.publish()


def saves(run, result):
    run.sees(tickets())
    run.does(NEW.ref)
    run.reaches_save(form("Laptop"))
    run.does(SAVE.ref)
    return run.sees(result)


def gives_up(run):
    run.tell(Tick(step=run.execution.state.index))
    run.tell(Pressed(button="skip"))


def test_a_reworded_confirmation_is_repaired(editor, member, procedure):
    result = page("/tickets", "Tickets", NEW, control("status", "Your request is in the queue."))
    run = Run(member, procedure, EVERYTHING)
    assert saves(run, result)
    gives_up(run)
    repair = Repair.objects.get()
    assert "is now “Your request is in the queue" in repair.changes
    assert editor.send(f"repairs/{repair.pk}/accept/").status_code == 200
    run = Run(member, procedure, EVERYTHING)
    assert saves(run, result) is None
    assert run.execution.is_verified


def test_an_error_is_not_taken_for_a_new_confirmation(member, procedure):
    result = page("/tickets", "Tickets", NEW, control("alert", "The queue is full.", invalid=True))
    saves(run := Run(member, procedure, EVERYTHING), result)
    gives_up(run)
    assert not Repair.objects.exists()


def test_a_moved_page_is_repaired_in_every_step_that_is_on_it(editor, member, procedure):
    run, link = Run(member, procedure, EVERYTHING), NEW.replace(attrs={"href": "/tickets/add"})
    run.sees(page("/tickets", "Tickets", link))
    run.does(link.ref)
    run.sees(form().replace(url=f"{APP}/tickets/add"))
    gives_up(run)
    assert editor.send(f"repairs/{Repair.objects.get().pk}/accept/").status_code == 200
    procedure.refresh_from_db()
    first, *later = procedure.published.steps.all()
    assert [each.pattern for each in first.after] == ["/tickets/add"]
    assert [each.url for each in later] == [f"{APP}/tickets/add"] * 2
