"""What the desktop client adds to a recording: a second party, its side of a page's clicks, and video."""

import base64
import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from core.screen.geometry import Provenance
from recorder.models import Clip, Echo, Recording
from recorder.services.exporting import export_recording
from recorder.services.importing import start_import
from tests.support.builders import NEW, clip, create_ticket, did, tickets
from tests.support.teams import Colleague, work

AT = 1_800_000_000_000


def join(person, party, session=None):
    return person.send("recordings/", {"session_id": session or party, "party": party}).json()["id"]


def finish(person, recording, party):
    status = person.send(f"recordings/{recording}/finalize/", {"party": party}).json()["status"]
    work()
    return status


def echo(person, recording, at, **more):
    body = {"id": str(at), "pressed_at": AT + at, "released_at": AT + at + 80, "point": [160, 250]}
    assert person.send(f"recordings/{recording}/echoes/", body | more).status_code == 204


def test_two_clients_make_one_recording_which_the_last_to_finish_finalizes(editor):
    recording = join(editor, "desktop")
    assert (join(editor, "browser"), join(editor, "browser")) == (recording, recording)
    assert finish(editor, recording, "browser") == "recording"
    assert "finish it in the desktop client too" in editor.portal.get(f"/recordings/{recording}/").text
    assert finish(editor, recording, "desktop") == "refining"


def test_a_recording_is_not_joined_by_its_own_kind_another_person_or_after_a_long_silence(editor, owner):
    first = join(editor, "desktop")
    Recording.objects.update(created_at=timezone.now() - timedelta(hours=1))
    late = join(editor, "browser")
    others = [join(editor, "browser", "again"), join(owner, "desktop"), editor.record().pk]
    assert len({first, late, *others}) == 5


@pytest.mark.parametrize(
    ("native", "bounds"),
    [
        ([141, 241, 121, 30], [141, 241, 121, 30]),
        ([150, 245, 20, 20], [140, 240, 120, 30]),
        (None, [140, 240, 120, 30]),
    ],
)
def test_a_click_that_both_saw_is_one_event_with_its_true_place(editor, native, bounds):
    recording, event = join(editor, "desktop"), did("click", NEW, tickets(), timestamp=float(AT + 5100))
    for at in (1000, 5000, 5000):
        echo(editor, recording, at, rect_px=native)
    target = event.target.replace(point=(60, 50), provenance=Provenance())
    editor.send(f"recordings/{recording}/events/", {"event": event.replace(target=target).as_json()})
    finish(editor, recording, "desktop")
    (row,) = editor.get(f"recordings/{recording}/events/")["results"]
    merged = row["event"]["target"]
    assert (merged["strategy"], merged["dom"]["rect_px"]) == ("dom", [40, 40, 120, 30])
    assert merged["a11y"] == {"role": "link", "name": "New ticket", "rect_px": bounds}
    assert not Echo.objects.exists()


def test_clicks_in_a_browser_with_no_extension_are_missed_and_the_recording_says_so(editor):
    echo(editor, recording := join(editor, "desktop"), 0)
    finish(editor, recording, "desktop")
    assert "Start recording in the extension too." in editor.portal.get(f"/recordings/{recording}/").text
    assert "Limited" in editor.portal.get("/recordings/").text


@pytest.fixture
def filmed(editor):
    recording, body = editor.record(create_ticket()), clip()
    for _ in range(2):
        assert editor.send(f"recordings/{recording.pk}/clips/", body).status_code == 201
    editor.send(f"recordings/{recording.pk}/limitations/", {"reason": "It rained.", "remedy": "Wait."})
    editor.finalize(recording)
    recording.refresh_from_db()
    return recording


def test_without_ocr_the_video_plays_and_says_that_its_text_is_unread(editor, filmed):
    page = editor.portal.get(f"/recordings/{filmed.pk}/video/").text
    assert "No text was read from its frames. OCR is turned off" in page
    assert (page.count("<data "), page.count("<g ")) == (1, 3)


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"video": "data:image/png;base64,AAAA"}, "video", "data:video/webm"),
        ({"video": "data:video/webm;base64,AAAA"}, "video", "not a WebM"),
        ({"resolution": [0, 10]}, "resolution[0]", "greater than"),
        ({"crop_region": [0, 0, 0, 10]}, "crop_region[2]", "greater than"),
    ],
)
def test_a_bad_clip_is_refused_with_its_fault(editor, change, field, words):
    answer = editor.send(f"recordings/{editor.record().pk}/clips/", clip() | change).json()
    assert (answer["field"], words in answer["detail"]) == (field, True)


def test_a_damaged_video_is_noted_and_the_recording_still_opens(editor, settings):
    settings.OCR, recording, body = True, join(editor, "desktop"), clip()
    start = base64.b64decode(body["video"].partition(",")[2])[:100]
    editor.send(
        f"recordings/{recording}/clips/",
        body | {"video": f"data:video/webm;base64,{base64.b64encode(start).decode()}"},
    )
    finish(editor, recording, "desktop")
    assert editor.get(f"recordings/{recording}/")["status"] == "finalized"
    assert "The video is damaged." in editor.portal.get(f"/recordings/{recording}/").text


def test_an_export_carries_the_video_and_the_limitations(editor, filmed):
    export_recording(filmed, output := io.BytesIO())
    assert "video/00001.webm" in zipfile.ZipFile(output).namelist()
    started = start_import(
        Colleague("editor", team="Other").member, ContentFile(output.getvalue()), "day.zip"
    )
    work()
    started.refresh_from_db()
    old, new = filmed.clips.get(), started.recording.clips.get()
    assert (new.content(), new.footage, new.started_at) == (old.content(), old.footage, old.started_at)
    assert (
        started.recording.limitations == filmed.limitations == [{"reason": "It rained.", "remedy": "Wait."}]
    )


@pytest.mark.parametrize("way", ["deleting it", "purging", "redacting"])
def test_the_video_and_its_file_are_erased_by(
    editor, filmed, way, settings, django_capture_on_commit_callbacks
):
    assert list(settings.MEDIA_ROOT.rglob("*.webm"))
    with django_capture_on_commit_callbacks(execute=True):
        if way == "deleting it":
            editor.portal.post(f"/recordings/{filmed.pk}/video/delete/")
        elif way == "purging":
            editor.erase(f"recordings/{filmed.pk}/")
        else:
            editor.send(
                f"screenshots/{filmed.events.first().screenshot_id}/redact/", {"region": [0, 150, 9, 9]}
            )
    assert (Clip.objects.count(), list(settings.MEDIA_ROOT.rglob("*.webm"))) == (0, [])
