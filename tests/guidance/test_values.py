"""Runs of procedures that have optional steps, inputs, variables and records."""

import pytest

from core.errors import Invalid
from core.screen.urls import with_part
from guidance.engine.observations import Tick
from guidance.engine.state import ANOTHER_RECORD
from guidance.repairs.models import StepIssue
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import APP, control, did, page
from tests.support.customers import (
    NAMES,
    SAVE,
    add_note,
    customer,
    customers,
    edit,
    field,
    order,
    refund,
    refund_form,
    saved,
)
from tests.support.runs import Run


@pytest.fixture
def procedure(editor):
    day = add_note("Acme", "Call") + add_note("Globex", "Paid", is_urgent=True) + add_note("Initech", "Moved")
    return editor.publish(editor.draft(day))


def up_to_the_optional_step(run, name="Umbrella", last=None):
    run.sees(customers())
    run.does(edit(name).ref)
    run.sees(customer(name))
    run.does("Note", "input")
    run.sees(customer(name, "Hello"))
    run.does("Team", "input")
    return run.sees(last or customer(name, "Hello", "Billing"))


def test_the_person_picks_any_record_and_leaves_out_an_optional_step_by_going_on(member, procedure):
    run = Run(member, procedure)
    step = run.sees(customers())
    assert (step.instruction, step.highlight) == ("Click “Edit” in the row for your customer.", None)
    assert step.area == (300, 60, 60, 140)
    step = up_to_the_optional_step(run)
    assert (step.optional, step.highlight) == (True, "Urgent")
    assert run.does("Save").phase == "checking"
    assert run.sees(saved("Umbrella")) is None
    assert run.execution.state.outcomes == ["verified"] * 3 + ["omitted", "verified"]
    assert (run.execution.is_verified, run.execution.values) == (
        True,
        {"customer": "Umbrella", "customer_id": "104", "note": "Hello"},
    )
    assert "Left out" in member.portal.get(run.execution.get_absolute_url()).text
    run.replays()


def test_an_optional_step_can_be_done_or_declined(member, procedure):
    done, declined = Run(member, procedure), Run(member, procedure)
    for run in (done, declined):
        up_to_the_optional_step(run)
    done.does("Urgent", "check")
    assert done.sees(customer("Umbrella", "Hello", "Billing", True)).highlight == "Save"
    assert declined.says("press", button="skip").highlight == "Save"
    assert [run.execution.state.outcomes[3] for run in (done, declined)] == ["verified", "omitted"]
    assert build_run_view(declined.execution).skipped == 0


def test_an_optional_step_that_this_record_does_not_have_is_no_trouble(member, procedure):
    plain = page("/customers/104", "Umbrella", field("Note", "Hello"), field("Team", "Billing"), SAVE)
    run = Run(member, procedure)
    assert up_to_the_optional_step(run, last=plain).highlight == "Save"
    assert not StepIssue.objects.exists()
    run.replays()


def test_an_optional_detour_through_a_dialog_is_taken_whole_or_not_at_all(editor):
    opener, done = control("button", "Add a tag"), control("button", "Apply", dialog="Labelling")

    def form(name, tag=None):
        dialog = (
            []
            if tag is None
            else [
                control("dialog", "Labelling", dialog="Labelling", rect=(0, 0, 600, 400)),
                field("Tag", tag).replace(dialog="Labelling"),
                done,
            ]
        )
        return customer(name, "Hello", "Billing", False, opener, *dialog)

    def performance(name, is_tagged):
        *start, _, save, end = add_note(name, name[::-1])
        detour = [did("click", opener, form(name)), form(name, "")]
        detour += [did("input", form(name, "").elements[-2], form(name), value="VIP"), form(name, "VIP")]
        return [
            *start,
            form(name),
            *[*detour, did("click", done, form(name)), form(name)] * is_tagged,
            save,
            end,
        ]

    day = performance("Acme", False) + performance("Globex", True) + performance("Initech", False)
    procedure = editor.publish(editor.draft(day))
    assert [step.is_optional for step in procedure.published.steps.all()] == [False] * 3 + [True] * 3 + [
        False
    ]
    passing, taking = Run(editor, procedure), Run(editor, procedure)
    for run in (passing, taking):
        assert up_to_the_optional_step(run, last=form("Umbrella")).highlight == "Add a tag"
    assert passing.says("press", button="skip").highlight == "Save"
    taking.does("Add a tag")
    assert taking.sees(form("Umbrella", "")).highlight == "Tag"
    taking.does("Tag", "input")
    assert taking.sees(form("Umbrella", "New")).highlight == "Apply"


def test_a_run_ends_without_a_last_optional_step_that_never_comes(editor):
    procedure = editor.draft(add_note("Acme", "Call"))
    editor.send(
        f"procedures/{procedure.pk}/steps/{procedure.draft.steps.last().key}/", {"is_optional": True}, "patch"
    )
    run = Run(editor, editor.publish(procedure))
    step = up_to_the_optional_step(run, last=page("/customers/104", "Umbrella", field("Team", "Billing")))
    assert run.tell(Tick(step=step.number - 1, phase=step.phase)) is None
    assert run.execution.is_verified


def test_a_given_record_is_the_only_one_that_counts(member, procedure):
    run = Run(member, procedure, inputs={"customer": "umbrella"})
    step = run.sees(customers())
    assert (step.instruction, step.highlight) == ("Click “Edit” in the row for “umbrella”.", "Edit Umbrella")
    run.does(edit("Umbrella Labs").ref)
    assert run.sees(customer("Umbrella Labs")).number == 1


def test_nothing_is_verified_on_another_record(member, procedure):
    run = Run(member, procedure)
    up_to_the_optional_step(run)
    run.says("press", button="skip")
    step = run.sees(customer("Acme", "Hello", "Billing"))
    assert (step.highlight, step.hint, step.go_to) == (None, ANOTHER_RECORD, f"{APP}/customers/104")
    run.does("Save")
    assert run.sees(saved("Acme")).number == 5
    assert run.sees(customer("Umbrella", "Hello", "Billing")).highlight == "Save"
    run.replays()


def test_a_search_may_be_for_a_part_of_a_records_name(editor):
    def listed(text=""):
        return customers(control("searchbox", "Search", value=text))

    search = did("input", listed().elements[-1], listed(), value="acm")
    run = Run(
        editor, editor.publish(editor.draft([listed(), search, listed("acm"), *add_note("Acme", "A")[1:]]))
    )
    run.sees(listed())
    run.does("Search", "input")
    assert run.sees(listed("um")).area
    step = run.sees(listed("initec"))
    assert (step.highlight, step.hint.split(".")[0]) == ("Edit Initech", "Nothing here has exactly that name")


def test_a_record_that_is_not_listed_is_not_guessed_and_is_no_fault_of_the_step(member, procedure):
    run = Run(member, procedure, inputs={"customer": "Labs"})
    step = run.sees(customers())
    assert (step.highlight, step.area, step.hint) == (None, None, "I don’t see “Labs” on this page.")
    run.tell(Tick(step=0, phase="lost"))
    run.says("press", button="stop")
    assert not StepIssue.objects.exists()


@pytest.mark.parametrize(("folder", "is_sure"), [("customers", True), ("clients", False)])
def test_a_records_control_is_found_or_asked_about_after_a_redesign(member, procedure, folder, is_sure):
    rows = [control("link", "Edit customer", href=f"/{folder}/{n}", row=name) for name, n in NAMES.items()]
    run = Run(member, procedure, ["choose"], inputs={"customer": "Umbrella"})
    step = run.sees(page("/customers", "Customers", *rows))
    assert ([step.highlight] if is_sure else [each.ref for each in step.candidates]) == [
        "Edit customer Umbrella"
    ]


def test_a_given_input_and_a_constant_must_be_what_is_entered(member, procedure):
    run = Run(member, procedure, inputs={"note": "Hello"})
    run.sees(customers())
    run.does(edit("Acme").ref)
    assert (run.sees(customer("Acme")).value, run.step.example) == ("Hello", None)
    run.does("Note", "input")
    assert run.sees(customer("Acme", "Help")).number == 2
    assert run.sees(customer("Acme", "Hello")).number == 3
    run.does("Team", "input")
    assert run.sees(customer("Acme", "Hello", "Sales")).number == 3


def test_an_unknown_input_is_refused_by_name(member, procedure):
    with pytest.raises(Invalid, match=r"inputs\.client: Its inputs are: customer, note\."):
        Run(member, procedure, inputs={"client": "Acme"})


def test_a_variable_is_read_from_the_open_record_and_checked_where_it_is_used(editor):
    procedure = editor.publish(editor.draft(refund(4312)))
    run = Run(editor, procedure)
    view = build_run_view(run.execution)
    assert (view.starts_on_a_record, view.start_url) == (True, f"{APP}/orders/")
    assert run.sees(page("/orders/", "Orders")).hint == "Open the order that you want to work on."
    run.sees(order(77))
    assert run.sees(refund_form()).value == "ORD-77"
    run.does("Reference", "input")
    assert run.sees(refund_form("ORD-4312")).number == 2
    assert run.sees(refund_form("ORD-77")).number == 3
    assert "from step 1" in editor.portal.get(procedure.get_absolute_url()).text


def test_without_its_first_step_a_procedure_still_does_not_open_the_recorded_record(editor):
    procedure = editor.draft(add_note("Acme", "Call"))
    editor.send(f"procedures/{procedure.pk}/steps/{procedure.draft.steps.first().key}/", method="delete")
    run = Run(editor, editor.publish(procedure))
    assert build_run_view(run.execution).start_url == f"{APP}/customers/"
    assert run.sees(customers()).hint == "Open the customer that you want to work on."


def test_an_editor_makes_an_input_a_constant(editor):
    procedure = editor.draft(add_note("Acme", "Call"))
    for step in list(procedure.draft.steps.all())[0:3:2]:
        editor.portal.post(f"/procedures/{procedure.pk}/steps/{step.key}/input/", {"mode": "constant"})
    draft = editor.get(f"procedures/{procedure.pk}/")["draft"]
    assert [slot["key"] for slot in draft["inputs"]] == ["note"]
    assert draft["steps"][2]["instruction"] == "Type “Billing” into “Team”."
    assert Run(editor, editor.publish(procedure)).sees(customers()).highlight == "Edit Acme"


@pytest.mark.parametrize(
    ("path", "at", "value", "expected"),
    [
        ("/t/41/edit?tab=2", 1, "a/b c", "/t/a%2Fb%20c/edit?tab=2"),
        ("/t/41/edit?id=41", 1, None, "/t/"),
        ("/app/#/t/41/edit", 3, "7", "/app/#/t/7/edit"),
        ("/show?tab=2&id=41", "id", "7", "/show?tab=2&id=7"),
        ("/show?tab=2&id=41", "id", None, "/show"),
        ("/#!/t/41", 2, None, "/#!/t/"),
    ],
)
def test_an_address_gets_another_record_or_none(path, at, value, expected):
    assert with_part(APP + path, at, value) == APP + expected
