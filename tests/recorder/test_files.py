"""A recording to a file, and back."""

import codecs
import gzip
import io
import json
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile

from recorder.models import Import, RecordedEvent, Recording, Screenshot
from teams.models import Site
from tests.support.builders import APP, create_ticket, data_url, image
from tests.support.customers import add_note
from tests.support.teams import Colleague, work

LINES = [json.dumps(each.as_json(), ensure_ascii=False) for each in create_ticket("Café")[1::2]]
CLEAN = "\n".join(LINES)


def exported(person, recording):
    async def whole(response):
        return b"".join([chunk async for chunk in response])

    return async_to_sync(whole)(person.send(f"recordings/{recording}/export/", method="get"))


def imported(person, content):
    started = person.api.post("/api/v1/imports/", content, content_type="application/octet-stream").json()
    work()
    return person.get(f"imports/{started['id']}/")


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def contents(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def with_screenshot(line, name):
    return json.dumps(json.loads(line) | {"screenshot": name})


def test_a_recording_survives_the_trip_to_another_team(editor):
    recording = editor.record(add_note("Acme", "Call") + add_note("Globex", "Paid"))
    editor.send(f"recordings/{recording.pk}/result/", {"screenshot": data_url(), "provenance": {}})
    editor.finalize(recording)
    archive, other = exported(editor, recording.pk), Colleague("editor", team="Other")
    assert len([name for name in contents(archive) if name.startswith("screenshots/")]) == 9

    copy = imported(other, archive)["recording"]

    assert contents(exported(other, copy)) == contents(archive)
    ours, theirs = (each.get("workflows/")["results"][0] for each in (editor, other))
    assert [(step["action"], step["binding"]) for step in theirs["steps"]] == [
        (step["action"], step["binding"]) for step in ours["steps"]
    ]


SAVED = {
    "clean": CLEAN.encode(),
    "BOM, CRLF and blank lines": codecs.BOM_UTF8 + ("\r\n\r\n".join(LINES) + "\r\n \r\n").encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "a zipped folder": zipped(**{"Monday/Events.NDJSON": CLEAN, "__MACOSX/Monday/._events.ndjson": "x"}),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(member, content):
    recording = Recording.objects.get(pk=imported(member, content)["recording"])
    assert [row.summary for row in recording.events.all()] == [
        "Click “New ticket”.",
        "Type “Café” into “Subject”.",
        "Click “Save”.",
    ]
    assert (recording.status, len(recording.workflows)) == ("finalized", 1)


def test_the_files_order_holds_and_a_resent_event_counts_once(member):
    lines = [{"type": "key", "value": str(n), "id": str(n), "timestamp": 9000 - n} for n in (1, 2, 2, 3)]
    lines.append({"type": "key", "value": "2, completed", "id": "4", "replaces": "2"})
    imported(member, "\n".join(map(json.dumps, lines)))
    assert [row.event.value for row in RecordedEvent.objects.all()] == ["1", "2, completed", "3"]


PICTURED = with_screenshot(LINES[0], data_url())
BAD = {
    "broken JSON": (f"{PICTURED}\n\n{{", "Line 3: This is not valid JSON."),
    "an unknown type": (f'{PICTURED}\n{{"type": "wave"}}', "Line 2: type: "),
    "Latin-1": (CLEAN.encode("latin-1"), "Line 2: This is not UTF-8."),
    "no events": ("\n\n", "The file has no events."),
    "a screenshot elsewhere": (
        with_screenshot(LINES[0], "/etc/hostname"),
        "Line 1: screenshot: “/etc/hostname” is not here.",
    ),
    "half a screenshot": (
        zipped(
            **{"events.ndjson": f"{PICTURED}\n{with_screenshot(LINES[1], 'a.png')}", "a.png": image()[:-200]}
        ),
        "Line 2: screenshot: The image is damaged",
    ),
    "half a zip": (zipped(**{"events.ndjson": CLEAN})[:-30], "is damaged"),
    "another zip": (zipped(**{"notes.txt": "Hello"}), "The zip must hold one events.ndjson"),
    "a later format": (
        zipped(**{"events.ndjson": CLEAN, "stepmark.json": '{"version": 2}'}),
        "Upgrade to import it.",
    ),
}


@pytest.mark.parametrize(("content", "problem"), BAD.values(), ids=BAD)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(
    member, settings, django_capture_on_commit_callbacks, content, problem
):
    with django_capture_on_commit_callbacks() as afterwards:
        assert problem in imported(member, content)["problem"]
    for callback in afterwards[1:]:
        callback()
    assert (Recording.objects.count(), Screenshot.objects.count()) == (0, 0)
    assert [each for each in settings.MEDIA_ROOT.rglob("*") if each.is_file()] == []


def test_a_site_that_is_never_recorded_cannot_be_imported(member):
    Site.objects.create(team=member.member.team, name="Desk", origins=[APP], capture=Site.Capture.NEVER)
    assert (
        imported(member, CLEAN)["problem"] == "Line 1: url: An owner has ruled that “Desk” is never recorded."
    )


def test_the_portal_shows_progress_and_then_the_recording(member):
    page = member.portal.post("/imports/", {"file": SimpleUploadedFile("day.ndjson", CLEAN.encode())}).url
    assert "<progress" in member.portal.get(page).text
    work()
    assert member.portal.get(page).url == Import.objects.get().recording.get_absolute_url()
