"""Batches through the API, with a client that does their acts. The app's own data is the judge."""

import csv
import io
from datetime import date

import pytest
from django.core import serializers
from openpyxl import load_workbook

from automation.batches.models import Batch, BatchRow
from automation.batches.services import results
from core import limits
from guidance.engine.observations import Acted
from guidance.runs.models import Execution
from guidance.runs.services import browser_locks, executions, permissions
from guidance.runs.services.replay import first_difference
from tests.support.builders import SAVE, control, did, form, page, tickets
from tests.support.clerk import BROWSER, Clerk
from tests.support.sheets import upload, workbook
from tests.support.world import seed_data

THREE = "Subject\nLaptop\nMouse\nDesk\n"


class Job:
    def __init__(self, person, procedure, content=THREE, **choices):
        response = person.send("batches/", upload(procedure.pk, content))
        assert response.status_code == 201, response.content
        self.person, self.clerk, self.path = person, Clerk(person), f"batches/{response.json()['id']}/"
        if choices:
            assert person.send(self.path, choices, "patch").status_code == 200

    def tries(self, route, **body):
        return self.person.send(f"{self.path}{route}/", {"client": BROWSER} | body)

    def post(self, route, **body):
        response = self.tries(route, **body)
        assert response.status_code == 200, response.content
        return response.json()

    @property
    def view(self):
        return self.person.get(self.path)

    def rows(self, field="status"):
        return [each[field] for each in self.person.get(f"{self.path}rows/")["results"]]

    def next(self, screen=None):
        """Works until it is asked something."""
        self.clerk.takes_up(self.post("next")["open_row"]["execution"], screen)
        return self.clerk.works()

    def begin(self, screen=None):
        self.post("start")
        return self.next(screen)

    def approve_all(self):
        self.post("approve", approval=self.clerk.pilot.approval.id)
        return self.clerk.works()

    def finish(self):
        while self.view["status"] == "running":
            if self.next():
                self.approve_all()
        return self.clerk.created


def allowed(owner, procedure):
    permissions.allow(owner.member, procedure.site, {"batches": "member"})
    return procedure


@pytest.fixture
def procedure(owner):
    return allowed(owner, owner.publish())


def with_fields(owner, *fields):
    """A form of these, each with what was typed."""
    items, shown = [], [each for each, _ in fields]
    for at, (field, value) in enumerate(fields):
        items += [screen := page("/new", "New", *shown, SAVE), did("input", field, screen, value=value)]
        shown[at] = field.replace(state=field.now.replace(filled=True, value=value))
    items += [screen := page("/new", "New", *shown, SAVE), did("click", SAVE, screen), tickets("It")]
    return allowed(owner, owner.publish(owner.draft(items)))


def test_each_row_is_done_once_and_asked_about_until_all_are_approved(member, procedure):
    job = Job(member, procedure)
    assert "Subject: “Laptop”" in job.begin().approval.details
    job.clerk.approves()
    job.clerk.works()
    assert (job.next().status, job.clerk.created) == ("asking", ["Laptop"])
    assert job.tries("approve", approval="of another page").status_code == 409
    job.approve_all()
    assert job.next() is None
    assert (job.clerk.created, job.rows()) == (["Laptop", "Mouse", "Desk"], ["done"] * 3)
    assert job.post("start")["status"] == job.post("next")["status"] == "finished"
    assert [first_difference(each) for each in Execution.objects.all()] == [None] * 3


def test_asking_for_the_next_row_again_gives_the_same_one(member, procedure):
    job = Job(member, procedure)
    assert job.post("next")["open_row"] is None
    job.post("start")
    assert job.post("next")["open_row"] == job.post("next")["open_row"] != None  # noqa: E711
    assert job.tries("next", client="another").status_code == 409
    assert Execution.objects.count() == 1


def test_an_approval_for_all_rows_is_not_for_a_new_version_or_after_a_stop(owner, procedure):
    job = Job(owner, procedure, "Subject\na\nb\nc\n")
    job.begin()
    job.approve_all()
    owner.send(f"procedures/{procedure.pk}/", {"description": "New"}, "patch")
    owner.publish(procedure)
    assert job.next().status == "asking"
    job.approve_all()
    job.post("stop")
    assert job.begin().status == "asking"


def test_an_approval_for_all_rows_is_for_one_command(owner):
    approve, delete = control("button", "Approve"), control("button", "Delete")
    review, noted = page("/review", "Review", approve, delete), page("/", "Home", control("status", "Noted."))
    draft = owner.draft([review, did("click", approve, review), noted])
    command = {"slot": {"key": "verdict", "label": "Verdict"}, "by": "command"}
    draft.current.steps.update(binding={"record": command})
    job = Job(owner, allowed(owner, owner.publish(draft)), "Verdict\nApprove\nDelete\n")
    job.post("approve", approval=job.begin(review).approval.id)
    job.clerk.reports("done")
    job.clerk.sees(noted)
    job.clerk.takes_up(job.post("next")["open_row"]["execution"], review)
    assert (job.rows()[0], job.clerk.pilot.status) == ("done", "asking")


def test_columns_are_matched_by_name_and_can_be_changed(member, procedure):
    assert Job(member, procedure, "Id;SUBJECT:\n1;a\n").view["columns"] == {"subject": 1}
    assert Job(member, procedure, "Subject,subject\na,b\n").view["columns"] == {}
    job = Job(member, procedure, "Id,Topic\n1,Laptop\n")
    assert "Choose the column for “Subject”" in job.tries("start").json()["detail"]
    for wrong in ({"subject": 2}, {"topic": 1}):
        assert member.send(job.path, {"columns": wrong}, "patch").status_code == 400
    member.send(job.path, {"columns": {"subject": 1}}, "patch")
    job.begin()
    assert member.send(job.path, {"columns": {"subject": 0}}, "patch").status_code == 409
    job.approve_all()
    assert job.clerk.created == ["Laptop"]


def test_every_row_is_validated_before_the_start_and_a_bad_one_is_left_out(member, procedure):
    job = Job(member, procedure, f"Id,Subject\n1,Laptop\n2,\n3,Lamp, red\n4,Laptop\n5,{'x' * 20_001}\n6,Desk")
    assert job.rows("reason")[:5] == [
        "",
        "“Subject” is empty.",
        "It has more cells than the header. A comma or a quotation mark may be astray.",
        "It repeats row 2.",
        "“Subject” is longer than 20,000 characters.",
    ]
    job.post("start")
    assert job.finish() == ["Laptop", "Desk"]


def test_the_same_file_again_does_only_what_is_new_unless_the_person_says_so(owner, member, procedure):
    first, again = Job(owner, procedure, "Subject\nLaptop\nMouse\n"), Job(member, procedure)
    first.post("start")
    first.finish()
    again.post("start")
    assert again.finish() == ["Desk"]
    assert "repeats a row that was run on" in again.rows("reason")[0]
    member.send(again.path, {"runs_repeats": True}, "patch")
    again.post("start")
    assert again.finish() == ["Desk", "Laptop", "Mouse"]


def test_two_people_who_start_the_same_file_do_each_row_once(owner, member, procedure):
    first, second = Job(owner, procedure), Job(member, procedure)
    for each in (first, second):
        each.post("start")
    assert first.finish() == ["Laptop", "Mouse", "Desk"]
    assert (second.post("next")["status"], second.rows()) == ("finished", ["invalid"] * 3)


def test_a_field_that_takes_one_form_gets_that_form_or_the_row_is_left_out(owner):
    due, amount = (
        control("textbox", name, attrs={"type": kind}, value="")
        for name, kind in [("Due", "date"), ("Amount", "number")]
    )
    procedure = with_fields(owner, (due, "2026-01-01"), (amount, "5"))
    rows = [[(date(2026, 3, 4), "d mmm yy"), (1234.5, "#,##0.00")], ["04/03/2026", 1], ["2026-02-30", "1,5"]]
    job = Job(owner, procedure, workbook([["Due", "Amount"], *rows]))
    assert job.rows("cells")[0] == ["4 Mar 26", "1,234.50"]
    assert job.rows("reason")[1] == "“Due” is “04/03/2026”, and its field takes a date such as 2026-03-31."
    assert ["“Due”" in job.rows("reason")[2], "“Amount”" in job.rows("reason")[2]] == [True, True]
    job.post("start")
    job.post("next")
    assert Execution.objects.get().values == {"due": "2026-03-04", "amount": "1234.5"}


def test_a_secret_is_never_taken_from_the_file_or_kept(owner):
    key = control("textbox", "Door", attrs={"type": "password"}, secret=True)
    procedure = with_fields(owner, (control("textbox", "Subject", value=""), "Lamp"), (key, None))
    job = Job(owner, procedure, "Subject,Door,API key,Id\na,hunter2,hunter3,1\nb, c,hunter2,hunter3,2\n")
    assert (job.view["header"], job.rows()) == (["Subject", "Id"], ["waiting", "invalid"])
    assert "hunter" not in serializers.serialize("json", [*Batch.objects.all(), *BatchRow.objects.all()])
    assert "never comes from" in owner.send(job.path, {"columns": {"door": 1}}, "patch").json()["detail"]


def test_a_stuck_row_is_handed_over_and_says_why_once_it_is_skipped(member, procedure):
    job = Job(member, procedure)
    job.begin(page("/tickets", "Tickets"))
    assert (job.clerk.waits().status, job.rows()[0]) == ("handed", "running")
    job.post("rows/2/settle", verdict="skip")
    assert job.rows("reason")[0].startswith("You skipped it at step 1. I can’t find it here.")
    assert job.finish() == ["Mouse", "Desk"]
    assert job.post("rows/2/settle", verdict="again")["status"] == "paused"
    job.post("start")
    assert job.finish() == ["Mouse", "Desk", "Laptop"]
    assert job.tries("rows/2/settle", verdict="again").status_code == 409


def test_stuck_rows_are_skipped_if_the_person_chose_that_but_not_without_end(member, procedure):
    job = Job(member, procedure, f"{THREE}Lamp\n", skips_stuck_rows=True)
    job.post("start")
    for _ in range(limits.BATCH_STUCK_ROWS):
        job.next(page("/tickets", "Tickets"))
        job.clerk.waits()
    assert (job.view["status"], job.rows()) == ("paused", ["skipped"] * 3 + ["waiting"])
    assert "3 rows got stuck" in job.view["reason"]


@pytest.mark.parametrize("ending", ["restart", "another browser", "stop", "skip", "stuck"])
def test_a_row_whose_save_was_asked_for_is_put_to_the_person_and_not_run_again(member, procedure, ending):
    job = Job(member, procedure, skips_stuck_rows=ending == "stuck")
    job.begin()
    job.clerk.approves()
    job.clerk.performs()
    if ending == "stuck":
        job.clerk.reports("unknown")
        job.clerk.waits()
    elif ending == "another browser":
        job.post("start", client="desktop", has_page=True)
    elif ending != "restart":
        job.post("stop" if ending == "stop" else "rows/2/settle", verdict="skip")
    job.post("start")
    assert (job.finish(), job.rows()) == (["Laptop", "Mouse", "Desk"], ["unsure", "done", "done"])
    assert job.rows("reason")[0].endswith("It may have been saved.")
    assert job.post("rows/2/settle", verdict="done")["counts"]["confirmed"] == 1


def test_a_row_that_the_person_has_pressed_something_in_may_have_been_saved(member, procedure):
    job = Job(member, procedure)
    job.begin()
    executions.report(job.clerk.execution, Acted(action="click", ref="Save"))
    job.post("start")
    assert job.rows()[0] == "unsure"


def test_a_row_that_skips_a_step_is_no_success(member, procedure):
    job = Job(member, procedure)
    job.begin()
    job.clerk.presses("skip")
    assert (job.rows()[0], job.rows("reason")[0]) == ("unsure", "Step 3 was skipped.")


def test_stopping_a_row_stops_the_batch_and_one_that_sent_nothing_keeps_its_turn(member, procedure):
    job = Job(member, procedure)
    job.begin()
    job.clerk.presses("stop")
    assert (job.post("next")["status"], job.rows()) == ("stopped", ["waiting"] * 3)
    job.post("start")
    assert job.finish() == ["Laptop", "Mouse", "Desk"]


def test_a_pause_holds_the_row_where_it_is(member, procedure):
    job = Job(member, procedure)
    job.begin()
    job.post("pause")
    assert job.clerk.sees(form("Laptop")).status == "held"
    assert job.post("start", has_page=True)["open_row"] == {
        "number": 2,
        "execution": job.clerk.id,
        "start_url": None,
    }


def test_it_needs_an_owners_leave_and_pauses_when_that_or_the_browser_is_gone(owner, member, procedure):
    job = Job(member, procedure)
    job.begin()
    job.approve_all()
    browser_locks.acquire(member.member, BROWSER, procedure.pk)
    assert "Another run is working" in job.post("next")["reason"]
    browser_locks.release(procedure.pk)
    job.post("start")
    owner.send("automation/", {"is_stopped": True}, "put")
    assert job.post("next")["reason"] == permissions.STOPPED
    assert (job.rows(), Execution.objects.count()) == (["done", "waiting", "waiting"], 1)

    owner.send("automation/", {"is_stopped": False}, "put")
    permissions.allow(owner.member, procedure.site, {"batches": "editor", "autopilot": "member"})
    assert (
        job.tries("start").status_code
        == member.send("batches/", upload(procedure.pk, THREE)).status_code
        == 403
    )


def test_the_results_are_text_in_a_spreadsheet_and_read_back_the_same(member, procedure):
    values = ["=SUM(A1)", "+44 20", "007", 'Zoë, "Z"\nLee']
    file = io.StringIO()
    csv.writer(file).writerows([["Subject"], *([each] for each in values)])
    job = Job(member, procedure, file.getvalue())
    job.begin()
    job.approve_all()
    content = member.portal.get(f"/{job.path}results/").content
    lines = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert [each[:3] for each in lines[:3]] == [
        ["Subject", "Row", "Result"],
        ["'=SUM(A1)", "2", "Done"],
        ["'+44 20", "3", "Waiting"],
    ]
    again = Job(member, procedure, content)
    assert ([each[0] for each in again.rows("cells")], again.rows()[:2]) == (values, ["invalid", "waiting"])
    sheet = load_workbook(io.BytesIO(member.api.get(f"/api/v1/{job.path}results/?as=xlsx").content)).active
    assert [(each.value, each.data_type) for each in sheet["A"][1:]] == [(each, "s") for each in values]


def test_a_redaction_reaches_the_rows_and_its_mask_is_never_typed(owner, procedure):
    job = Job(owner, procedure, "Subject\nFor Wexford\nMouse\n")
    screenshot = procedure.published.steps.first().screenshot
    owner.send(f"screenshots/{screenshot.pk}/redact/", {"region": [0, 0, 5, 5], "phrases": ["Wexford"]})
    job.post("start")
    assert (job.rows("summary")[0], job.finish()) == ("For •••", ["Mouse"])


def test_deleting_a_batch_ends_its_run_and_a_procedure_takes_its_batches_along(owner, procedure):
    job = Job(owner, procedure)
    job.begin()
    assert owner.send(job.path, method="delete").status_code == 204
    assert (job.clerk.execution.status, BatchRow.objects.count()) == ("stopped", 0)
    Job(owner, procedure).begin()
    owner.erase(f"procedures/{procedure.pk}/")
    assert not Batch.objects.exists()


def test_results_with_characters_that_xml_lacks_are_exported(owner):
    batch = seed_data(owner)["batches"]
    batch.rows.update(reason="a\ufffeb\uffff\x0bc")
    rows = load_workbook(io.BytesIO(results.as_xlsx(batch))).active.values
    assert "abc" in list(rows)[1]
