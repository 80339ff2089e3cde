"""What a batch enters from its file, and what it leaves out and says so."""

import pytest

from automation.batches.models import BatchRow
from guidance.runs.models import Execution
from tests.automation.test_batches import Job, allowed, with_fields
from tests.support.builders import control
from tests.support.sheets import upload, workbook


@pytest.fixture
def procedure(owner):
    return allowed(owner, owner.publish())


@pytest.fixture
def order(owner):
    """Its Amount is a number field with the default 1."""
    amount = control("textbox", "Amount", attrs={"type": "number"}, value="")
    procedure = with_fields(owner, (control("textbox", "Subject", value=""), "Lamp"), (amount, "1"))
    for step in procedure.current.steps.all():
        if (slot := step.bound.enters) and slot.key == "amount":
            binding = step.bound.replace(enters=slot.replace(default="1")).as_json()
            procedure.current.steps.filter(pk=step.pk).update(binding=binding)
    return procedure


def first_values(job):
    job.post("start")
    job.post("next")
    return Execution.objects.get().values


def choose(job, **choices):
    return job.person.send(job.path, choices, "patch")


def test_a_refused_row_saved_nothing_so_it_can_be_run_again_here_or_from_another_file(member, procedure):
    job = Job(member, procedure, "Subject\nLaptop\n")
    job.post("start")
    job.finish()
    BatchRow.objects.update(status="refused")
    assert job.view["counts"]["refused"] == 1
    assert Job(member, procedure, "Subject\nLaptop\n").rows() == ["waiting"]
    assert job.post("rows/2/settle", verdict="again")["counts"]["waiting"] == 1


def test_an_empty_cell_gets_no_default_unasked(owner, order):
    job = Job(owner, order, "Subject,Amount\nDesk,\nChair\nShelf, \nSofa,4\n")
    assert job.rows("reason") == ["“Amount” is empty."] * 3 + [""]
    assert first_values(job) == {"subject": "Sofa", "amount": "4"}


def test_an_empty_cell_gets_the_default_once_the_person_chose_that_for_its_column(owner, order):
    job = Job(owner, order, "Subject,Amount,Count\nDesk,,\n", if_empty={"amount": "default"})
    assert job.rows() == ["waiting"]
    assert choose(job, columns={"subject": 0, "amount": 2}).json()["if_empty"] == {}
    assert job.rows() == ["invalid"]
    assert "with a default are: amount" in choose(job, if_empty={"subject": "default"}).json()["detail"]
    choose(job, if_empty={"amount": "default"})
    assert first_values(job) == {"subject": "Desk", "amount": "1"}


@pytest.mark.parametrize("columns", ["Betrag,Id", "Amount,amount"])
def test_a_default_does_not_stand_in_unasked_for_a_column_that_was_not_matched(owner, order, columns):
    job = Job(owner, order, f"Subject,{columns}\nDesk,7,8\n")
    assert job.view["unused_columns"] == columns.split(",")
    assert "Choose the column for “Amount”" in job.tries("start").json()["detail"]
    choose(job, if_empty={"amount": "default"})
    assert first_values(job) == {"subject": "Desk", "amount": "1"}


def test_a_row_of_units_is_shown_as_left_out_until_the_person_calls_it_a_record(member, procedure):
    job = Job(member, procedure, "Subject,Weight\nname,(kg)\nDesk,12\n")
    assert (job.rows(), job.rows("role")) == (["invalid", "waiting"], ["unit", None])
    assert "row of units" in job.rows("reason")[0]
    job.post("start")
    assert job.finish() == ["Desk"]
    job.post("rows/2/settle", verdict="again")
    job.post("start")
    assert job.finish() == ["Desk", "name"]


def test_a_row_that_is_called_a_record_is_still_validated(owner, order):
    job = Job(owner, order, "Subject,Amount\n,kg\nDesk,12\n")
    job.post("rows/2/settle", verdict="again")
    assert job.rows("reason")[0].startswith("“Subject” is empty.")
    assert job.tries("rows/2/settle", verdict="again").status_code == 409


def test_a_number_field_never_takes_a_thousands_point_for_a_decimal_one(owner, order):
    job = Job(owner, order, "Subject;Amount\nDesk;1.234\nSofa;7,5\n")
    assert "whose point may mark thousands" in job.rows("reason")[0]
    assert Job(owner, order, "Subject,Amount\nDesk,1.234\n").rows() == ["waiting"]
    content = workbook([["Subject", "Amount"], ["Desk", (1234, "#,##0")]])
    job.path = f"batches/{owner.send('batches/', upload(order.pk, content) | {'locale': 'de'}).json()['id']}/"
    assert (job.rows("cells")[0][1], first_values(job)["amount"]) == ("1.234", "1234")
