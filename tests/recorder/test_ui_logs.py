"""Logs of other tools as CSV, XLSX and XES, and the tasks as such a log."""

import csv
import gzip
import io
import json
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree
from openpyxl import Workbook

from recorder.models import Import, RecordedEvent, Recording, RefinedWorkflow
from recorder.services import importing
from recorder.ui_logs import xes
from tests.recorder.test_files import imported
from tests.support.server import Stepmark
from tests.support.teams import Colleague, work

HEADER = ["timeStamp", "userID", "eventType", "url", "target.name", "target.innerText", "target.value"]
START = datetime(2026, 3, 4, 9, 0, tzinfo=UTC)


def supplier(number):
    return [
        ("clickLink", "/", "", "Suppliers", ""),
        ("clickButton", "/suppliers", "", "New", ""),
        ("paste", "/suppliers/new", "q3_firstName", "", f"Ann Lee{number}"),
        ("editField", "/suppliers/new", "q3_firstName", "", "Ann"),
        ("editField", "/suppliers/new", "txtPassword", "", "hunter2"),
        ("clickButton", "/suppliers/new", "", "Save", ""),
    ]


def invoice(number):
    return [
        ("clickLink", "/", "", "Invoices", ""),
        ("editField", "/invoices", "amount", "", f"={number}"),
        ("clickButton", "/invoices", "", "Approve invoice", ""),
    ]


def rows(times=4, person="ann"):
    tasks = Random(0).sample([supplier, invoice] * times, 2 * times)
    actions = [each for number, task in enumerate(tasks) for each in task(number)]
    return [
        [START + timedelta(seconds=5 * at), person, kind, f"https://erp.example{path}", *rest]
        for at, (kind, path, *rest) in enumerate(actions)
    ]


def as_csv(lines, time="%Y-%m-%dT%H:%M:%SZ", header=HEADER, **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(
        [
            header,
            *([f"{each:{time}}" if isinstance(each, datetime) else each for each in row] for row in lines),
        ]
    )
    return file.getvalue().encode()


def as_xlsx(lines):
    book = Workbook()
    for row in [["Export of 4 March"], [], HEADER, *lines]:
        book.active.append(
            [each.replace(tzinfo=None) if isinstance(each, datetime) else f" {each}" for each in row]
        )
    book.create_sheet("About", 0).append(["Made by the logger"])
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xes(lines):
    names = ["time:timestamp", "org:resource", "concept:name", *HEADER[3:]]
    xes.write(
        file := io.BytesIO(),
        [({"concept:name": "1"}, [dict(zip(names, each, strict=True)) for each in lines])],
    )
    return file.getvalue()


def confirmed(person, content, **mapping):
    started = imported(person, content)
    assert (started["awaits_columns"], started["recording"]) == (True, None), started
    assert person.send(f"imports/{started['id']}/confirm/", mapping).status_code == 202
    work()
    return person.get(f"imports/{started['id']}/")


def found():
    return [(each.name, each.count, each.typical_seconds) for each in RefinedWorkflow.objects.all()]


FILES = {
    "clean": as_csv(rows()),
    "semicolons, a title and empty rows": b"Export;\r\n\r\n"
    + as_csv([*rows(), []], "%d.%m.%Y %H:%M:%S", delimiter=";"),
    "UTF-16 with tabs": as_csv(rows(), "%b %d, %Y %I:%M:%S %p", delimiter="\t").decode().encode("utf-16"),
    "latest first, in capitals": as_csv(rows()[::-1], header=[each.upper() for each in HEADER]),
    "seconds since 1970": as_csv([[int(time.timestamp()), *rest] for time, *rest in rows()]),
    "xlsx": as_xlsx(rows()),
    "xes": as_xes(rows()),
    "xes, gzipped": gzip.compress(as_xes(rows())),
}


@pytest.mark.parametrize("name", FILES)
def test_a_log_is_read_however_it_was_saved(editor, name):
    assert confirmed(editor, FILES[name])["problem"] == ""
    assert found() == [("Create supplier", 4, 25), ("Approve invoice", 4, 10)]
    assert RecordedEvent.objects.first().occurred_at == START
    stored = str([list(each.objects.values()) for each in (RecordedEvent, Recording, Import)])
    assert not any(each in stored for each in ("hunter2", "Ann", "'ann'"))


def test_steps_name_their_controls_and_say_what_a_person_has_to_do(editor):
    confirmed(editor, as_csv(rows()))
    workflow = editor.get(f"workflows/{RefinedWorkflow.objects.first().pk}/")
    assert [(each["action"], each["needs_a_person"]) for each in workflow["steps"][2:5]] == [
        ("Paste into “First name”.", ""),
        ("Cut the pasted text in “First name” down to the part that is needed.", "It takes judgement."),
        ("Fill in “Password”.", "It takes a secret."),
    ]
    assert workflow["automatable"] == 3 / 5
    page = editor.portal.get("/discover/").text
    assert "71% of all that the team’s tasks took on 1 recorded day." in page
    assert "<dt>Saves a month</dt><dd>21 min" in page


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (as_csv([*rows()[:2], ["soon", *rows()[2][1:]]]), "Row 4: “soon” is not a time."),
        (as_csv([*rows()[:5], [START, "ann", "", "", "", "", ""]]), "Row 7: It has no action."),
        (
            as_csv(rows(), "%d/%m/%Y %H:%M:%S"),
            "Dates such as 04/03 may begin with the day or the month. Say which.",
        ),
    ],
)
def test_a_row_that_cannot_be_read_is_named_and_nothing_is_imported(editor, content, problem):
    started = confirmed(editor, content)
    assert (started["problem"], started["awaits_columns"], Recording.objects.count()) == (problem, True, 0)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (as_csv([*rows()[:2], [*rows()[2], "more"]]), "Row 4 has more cells than the header."),
        (as_xes(rows())[:-30], "is not valid XML"),
        (b"<html></html>", "It is XML, but no XES log."),
        (as_csv([]), "There is no row below its header."),
    ],
)
def test_a_broken_file_is_refused_before_its_preview(editor, content, problem):
    assert problem in imported(editor, content)["problem"]


def test_the_portal_shows_the_columns_and_takes_corrections(editor):
    content = as_csv(
        rows(), "%d/%m/%Y %H:%M:%S", header=["Wann", "Wer", "Was", "Wo", "Feld", "Knopf", "value"]
    )
    address = editor.portal.post("/imports/", {"file": SimpleUploadedFile("log.csv", content)}).url
    work()
    assert "clickLink" in editor.portal.get(address).text
    meanings = ["time", "person", "action", "address", "code", "label", "value"]
    editor.portal.post(
        address, {f"column-{at}": each for at, each in enumerate(meanings)} | {"date_order": "day"}
    )
    work()
    assert (found()[0], RecordedEvent.objects.first().occurred_at) == (("Create supplier", 4, 25), START)


def test_columns_and_actions_with_unknown_names_are_told_by_their_cells(editor):
    words = {"clickLink": "Kliknięcie", "clickButton": "Kliknięcie", "paste": "Wpis", "editField": "Wpis"}
    lines = [
        [
            int(time.timestamp()) * 1000,
            person,
            words[kind],
            url.rpartition("/")[2] or "Start",
            code or text,
            value,
        ]
        for time, person, kind, url, code, text, value in rows() + rows(person="bo")
    ]
    mapping = imported(editor, as_csv(lines, header=list("abcdef")))["preview"]["mapping"]
    assert mapping["columns"] == ["time", "person", "action", "title", "label", "value"]
    assert mapping["actions"] == {"Kliknięcie": "click", "Wpis": "input"}


def test_the_names_of_clicked_records_are_one_step_and_stay_out_of_the_export(editor):
    actions = [
        each
        for number, name in enumerate(["Paul Blanc", "Ida Roux", "Leo Petit", "Eva Noir", "Max Vert"])
        for each in [
            ("click", "/", "", "Staff", ""),
            ("click", "/staff", "", name, ""),
            ("input", f"/staff/{number + 100}", "", "Mot de passe", "Sesame1x!"),
            ("click", f"/staff/{number + 100}", "", "Enregistrer", ""),
        ]
    ]
    lines = [
        [START + timedelta(seconds=at), "", kind, f"https://hr.example{path}", *rest]
        for at, (kind, path, *rest) in enumerate(actions)
    ]
    confirmed(editor, as_csv(lines))
    workflow = RefinedWorkflow.objects.get()
    assert (workflow.count, workflow.steps.count()) == (5, 4)
    assert b"Paul" not in editor.send("workflows/export/csv/", method="get").content
    assert "Sesame" not in str(list(RecordedEvent.objects.values()))


def test_a_task_that_one_unknown_word_opens_is_named_after_its_form(editor):
    steps = [
        ("Faturalar", "click", "Yeni"),
        ("Yeni fatura", "input", "Tutar"),
        ("Yeni fatura", "click", "Kaydet"),
    ]
    confirmed(editor, as_csv(steps * 4, header=["title", "action", "label"]))
    assert [each.name for each in RefinedWorkflow.objects.all()] == ["Yeni fatura"]


def test_people_who_worked_at_the_same_time_are_kept_apart(editor):
    later = [[time + timedelta(seconds=7), *rest] for time, *rest in rows(person="bo")]
    confirmed(editor, as_csv(sorted(rows() + later)))
    assert found() == [("Create supplier", 8, 25), ("Approve invoice", 8, 10)]
    assert {each.people for each in RefinedWorkflow.objects.all()} == {2}
    assert "<dt>Saves a month</dt><dd>42 min" in editor.portal.get("/discover/").text


@pytest.mark.parametrize(
    "columns", [{}, {"columns": ["", "", "action", "address", "code", "label", "value"]}]
)
def test_the_same_log_is_counted_once(editor, columns):
    confirmed(editor, as_csv(rows()), **columns)
    assert "already" in confirmed(editor, as_xlsx(rows()), **columns)["problem"]
    assert (
        "already"
        in confirmed(editor, as_csv(rows()), columns=["time", "", "action", "", "", "", ""])["problem"]
    )
    assert [each[1] for each in found()] == [4, 4]
    assert confirmed(Colleague("editor", team="Other"), as_csv(rows()), **columns)["recording"]


def test_a_log_that_has_grown_adds_only_its_new_rows(editor):
    more = [[time + timedelta(days=1), *rest] for time, *rest in rows()]
    confirmed(editor, as_csv(rows()))
    confirmed(editor, as_csv(rows() + more))
    assert [each[1] for each in found()] == [8, 8]


def test_a_log_that_nobody_confirms_is_deleted(editor):
    started = Import.objects.get(pk=imported(editor, as_csv(rows()))["id"])
    Import.objects.update(created_at=started.created_at - timedelta(days=2))
    importing.expire(started.pk)
    assert not started.file.storage.exists(started.file.name)
    assert editor.send(f"imports/{started.pk}/confirm/").status_code == 409


def test_tasks_are_exported_as_cases_with_no_person_and_no_value(editor, member):
    confirmed(editor, as_csv(rows()))
    log, table = (editor.send(f"workflows/export/{each}/", method="get").content for each in ("xes", "csv"))
    traces = etree.fromstring(log).findall("{http://www.xes-standard.org/}trace")
    assert sorted(len(each.findall("{*}event")) for each in traces) == [3] * 4 + [6] * 4
    header, first, *_ = csv.reader(io.StringIO(table.decode("utf-8-sig")))
    assert dict(zip(header[1:], first[1:], strict=True)) == {
        "case:task": "Create supplier",
        "concept:name": "Click “Suppliers”.",
        "time:timestamp": next(each[0] for each in rows() if each[5] == "Suppliers").isoformat(),
        "action": "click",
        "url": "https://erp.example/",
    }
    assert not any(each in log + table for each in (b"Ann", b"ann", editor.member.user.email.encode()))
    assert b"<trace" not in member.send("workflows/export/xes/", method="get").content
    assert confirmed(Colleague("editor", team="Other"), log)["recording"]


def test_the_command_mines_a_table(tmp_path):
    (path := tmp_path / "log.csv").write_bytes(as_csv(rows()))
    segments = json.loads(Stepmark(tmp_path).run("mine", path))["segments"]
    assert sorted(each["end"] - each["start"] for each in segments) == [3] * 4 + [6] * 4
