"""The engine, fed through the service that the socket calls."""

import pytest

from guidance.engine.observations import Pressed, Tick
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import APP, SAVE, control, form, page, tickets
from tests.support.runs import Run


@pytest.fixture
def run(editor, member):
    return Run(member, editor.publish())


@pytest.fixture
def at_save(run):
    run.sees(form())
    run.does("Subject", "input")
    assert run.sees(form("Laptop")).highlight == "Save"
    return run


def test_a_run_with_other_values_is_verified_and_its_log_replays(run):
    assert run.sees(tickets()).highlight == "New ticket"
    assert run.does("New ticket").phase == "checking"
    assert run.sees(form()).number == 2
    run.does("Subject", "input")
    run.sees(form("Laptop"))
    run.does("Save")
    run.sees(tickets("Laptop"))
    assert (run.execution.status, run.execution.state.outcomes) == ("completed", ["verified"] * 3)
    run.replays()


def test_a_wrong_click_keeps_the_step_open(run):
    run.sees(tickets())
    step = run.does("Reports")
    assert (step.number, step.highlight, step.hint) == (
        1,
        "New ticket",
        "That was “Reports”. Use the highlighted one.",
    )
    step = run.sees(page("/reports", "Reports"))
    assert (step.number, step.phase, step.go_to) == (1, "elsewhere", "https://desk.example/tickets")


def test_cancel_is_not_save_though_it_leads_to_the_same_page(at_save):
    at_save.does("Cancel")
    assert at_save.sees(tickets()).number == 3


def test_the_right_click_is_not_enough(at_save):
    at_save.does("Save")
    step = at_save.sees(form("Laptop", control("alert", "That subject is taken.", invalid=True)))
    assert (step.number, step.highlight) == (3, "Subject")
    assert step.hint.startswith("The page says: That subject is taken.")


def test_a_slow_page_gets_a_hint_and_still_counts(at_save):
    at_save.does("Save")
    assert at_save.tell(Tick(step=2)).hint.startswith("That has not worked yet.")
    assert at_save.sees(tickets("Laptop")) is None


def test_a_field_that_was_filled_already_is_not_done(run):
    assert run.sees(form("From the template")).number == 2


def test_a_form_that_saves_itself_under_another_address_is_still_the_steps_page(at_save):
    def moved(screen, first_url=f"{APP}/tickets/new"):
        return at_save.sees(screen.replace(url=f"{APP}/tickets/7/edit", first_url=first_url)).phase

    assert moved(form("Laptop")) == "ready"
    assert moved(page("/", "Ticket 7", SAVE)) == "elsewhere"
    assert moved(form("Laptop"), first_url=None) == "elsewhere"


def test_twins_get_no_highlight(at_save):
    step = at_save.sees(form("Laptop", SAVE))
    assert (step.phase, step.highlight) == ("lost", None)


def test_a_resent_skip_skips_one_step(run):
    run.tell(Pressed(button="skip"), "same")
    assert run.tell(Pressed(button="skip"), "same").number == 2
    assert run.tell(Pressed(button="skip", step=0), "late").number == 2


def test_a_restless_page_fills_neither_the_log_nor_the_screens(run):
    for _ in range(10):
        run.sees(tickets())
    assert run.execution.log.count() == 1
    assert run.execution.screens.count() <= 2


def test_a_procedure_from_staging_starts_on_production(editor):
    procedure = editor.publish()
    editor.send(f"sites/{procedure.site_id}/", {"origins": ["https://live.example"]}, "patch")
    assert build_run_view(Run(editor, procedure).execution).start_url == "https://live.example/tickets"


def test_the_portal_tells_how_each_step_went(at_save, member):
    at_save.does("Cancel")
    member.portal.post(f"/runs/{at_save.execution.pk}/stop/")
    shown = member.portal.get(at_save.execution.get_absolute_url()).text
    assert shown.count(">Verified<") == 2
    assert "That was “Cancel”." in shown
    assert "Stopped here" in shown


def test_a_form_that_was_lost_is_filled_in_again(at_save):
    at_save.does("Cancel")
    at_save.sees(tickets())
    step = at_save.sees(form())
    assert (step.number, step.highlight) == (2, "Subject")
