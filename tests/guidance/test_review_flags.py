"""Which repairs apply by themselves or together, and which wait for an editor's look."""

import pytest

from guidance.repairs.models import Repair
from procedures.models import Step
from tests.support.builders import SAVE, control, create_ticket, did, tickets
from tests.support.runs import DISPATCH, EVERYTHING, Run, form_with
from tests.support.teams import work

ERASURE = {"region": [0, 0, 9, 9], "phrases": ["Hannah Okafor"]}


def invoice(number):
    return control("link", f"Invoice {number}", href=f"/invoices/{number}")


def ending_with(button):
    *earlier, _, _, saved = create_ticket()
    return [*earlier, form_with(button), did("click", button, form_with(button)), saved]


@pytest.fixture
def agree(owner, editor, member):
    """Two people use a control, in a team that asks for no more."""
    owner.send("repair-policy/", {"quorum": 2}, "put")

    def on(procedure, button, theirs=None, access="read", **options):
        Step.objects.update(access=access)
        for person, used in ((member, button), (editor, theirs or button)):
            Run(person, procedure, EVERYTHING).saves_with(used, **options)
        work()

    return on


def assert_waits(editor, procedure, kind):
    """It is not applied, alone or with others, and the list and its page say why. It can be accepted."""
    (repair,) = editor.get("repairs/")["results"]
    assert (repair["status"], len(repair["confirmations"])) == ("open", 2)
    (concern,) = repair["concerns"]
    assert concern["kind"] == kind
    assert editor.send(f"procedures/{procedure.pk}/accept-repairs/").status_code == 409
    assert concern["title"] in editor.portal.get("/repairs/").text
    assert concern["advice"] in editor.portal.get(f"/repairs/{repair['id']}/").text
    assert editor.send(f"repairs/{repair['id']}/accept/").json()["concerns"] == []


def test_different_records_are_no_agreement(agree, editor):
    agree(editor.publish(editor.draft(ending_with(invoice(1042)))), invoice(1043), invoice(2077))
    found = [(each.status, each.after.label, each.confirmations.count()) for each in Repair.objects.all()]
    assert found == [("open", "Invoice 1043", 1), ("open", "Invoice 2077", 1)]


def test_different_counts_are(agree, editor):
    agree(editor.publish(), *(DISPATCH.replace(name=f"Off it goes ({count})") for count in (3, 4)))
    assert Repair.objects.get().status == "accepted"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (invoice(1042), invoice(1043)),
        (control("button", "Pay 1042"), control("button", "Settle 1043")),
        (control("link", "Ann", href="/people/1"), control("link", "Bob", href="/people/2")),
        (SAVE.replace(row="Hardware"), SAVE.replace(row="Billing")),
    ],
)
def test_another_record_waits(agree, editor, old, new):
    agree(procedure := editor.publish(editor.draft(ending_with(old))), new)
    assert_waits(editor, procedure, "record")


@pytest.mark.parametrize("label", ["Delete all", "Cancel"])
def test_a_control_that_does_something_else_waits(agree, editor, label):
    agree(procedure := editor.publish(), control("button", label))
    assert_waits(editor, procedure, "ruled_out")


@pytest.mark.parametrize("is_early", [False, True], ids=["in the procedure", "in its recording"])
def test_after_a_redaction_of_any_step_a_repair_waits(agree, editor, is_early):
    (workflow,) = editor.finalize(editor.record())
    if not is_early:
        editor.send("procedures/", {"workflow": workflow.pk})
    editor.send(f"screenshots/{workflow.steps.first().example.screenshot_id}/redact/", ERASURE)
    editor.send("procedures/", {"workflow": workflow.pk})
    procedure = editor.publish(workflow.procedures.get())
    agree(procedure, DISPATCH.replace(nearby="Customer Hannah Okafor"))
    assert_waits(editor, procedure, "redaction")


@pytest.mark.parametrize("label", ["Save changes", "Wyślij wszystko"])
def test_another_label_on_a_step_that_may_write_waits(agree, editor, label):
    agree(procedure := editor.publish(), SAVE.replace(name=label), access="")
    assert_waits(editor, procedure, "label")


def test_a_step_that_may_write_is_never_repaired_by_itself(agree, editor):
    agree(procedure := editor.publish(), SAVE.replace(role="menuitem"), access="")
    (repair,) = editor.get("repairs/")["results"]
    assert (repair["status"], repair["concerns"], len(repair["confirmations"])) == ("open", [], 2)
    assert editor.send(f"procedures/{procedure.pk}/accept-repairs/").status_code == 200


def test_a_repair_without_a_screenshot_waits(agree, editor):
    agree(procedure := editor.publish(), DISPATCH, colour=None)
    assert_waits(editor, procedure, "screenshot")


def test_it_applies_once_a_run_supplies_one(agree, editor):
    agree(procedure := editor.publish(), DISPATCH, colour=None)
    agree(procedure, DISPATCH)
    procedure.refresh_from_db()
    assert procedure.published.steps.last().screenshot == Repair.objects.get(status="accepted").screenshot


@pytest.mark.parametrize(
    ("instruction", "label", "waits"),
    [
        ("Press the save button.", "Off it goes", True),
        ("Click “Save”. Save is at the foot.", "Off it goes", True),
        ("Click “Save”.", "Save it for me", False),
        ("Send it, and it is saved.", "Off it goes", False),
    ],
)
@pytest.mark.usefixtures("agree")
def test_an_instruction_that_would_keep_the_old_label_waits(editor, member, instruction, label, waits):
    procedure, button = editor.publish(), DISPATCH.replace(name=label)
    Run(member, procedure, EVERYTHING).saves_with(button)
    step = f"procedures/{procedure.pk}/steps/{Repair.objects.get().key}/"
    editor.send(step, {"instruction": instruction}, "patch")
    editor.publish(procedure)
    Step.objects.update(access="read")
    Run(editor, procedure, EVERYTHING).saves_with(button)
    work()
    if waits:
        assert_waits(editor, procedure, "wording")
    else:
        assert Repair.objects.get().status == "accepted"


def test_accepting_all_leaves_out_those_that_need_a_look(editor, member):
    procedure, renamed = editor.publish(), control("link", "New support ticket", href="/tickets/new")
    run = Run(member, procedure, EVERYTHING)
    run.sees(tickets().replace(elements=[renamed]))
    run.describes(renamed)
    run.does(renamed.ref)
    run.saves_with(control("button", "Delete all"))
    assert editor.send(f"procedures/{procedure.pk}/accept-repairs/").status_code == 200
    assert [each.status for each in Repair.objects.all()] == ["accepted", "open"]
