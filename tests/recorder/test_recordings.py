import json
import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from recorder.images import open_rgb
from recorder.models import RecordedEvent, RecordedScreen, Screenshot
from recorder.services import screenshots
from tests.support.builders import (
    SAVE,
    click,
    control,
    create_ticket,
    data_url,
    did,
    form,
    image,
    page,
    subject,
    uploads,
)
from tests.support.model import reworded
from tests.support.teams import work


def test_each_event_gets_a_summary_and_each_screen_a_label(member):
    recording = member.record()
    work()
    assert [
        (row.screen_before.label, row.summary, row.screen_after.label) for row in recording.events.all()
    ] == [
        ("Tickets", "Click “New ticket”.", "New ticket"),
        ("New ticket", "Type “Printer on fire” into “Subject”.", "New ticket"),
        ("New ticket", "Click “Save”.", "Tickets"),
    ]


def test_sending_everything_again_stores_it_once(member):
    member.record()
    member.record()
    assert (RecordedEvent.objects.count(), RecordedScreen.objects.count()) == (3, 4)


def test_more_typing_replaces_the_step_and_keeps_its_first_screenshot(member):
    recording = member.record(create_ticket("Pri")[2:5])
    first = recording.events.get()
    more = did(
        "input", subject(), form(), value="Printer", id="more", replaces=first.key, client="test", seq=9
    )
    for body in ({"event": more.as_json()}, {"event": first.data}):
        member.send(f"recordings/{recording.pk}/events/", body)
    row = recording.events.get()
    assert (row.event.value, row.screenshot, row.screen_before) == (
        "Printer",
        first.screenshot,
        first.screen_before,
    )


def test_a_password_from_a_careless_client_is_not_stored(member):
    field = {"role": "textbox", "attrs": {"type": "Password"}, "state": {"value": "hunter2"}}
    recording = member.record([])
    member.send(
        f"recordings/{recording.pk}/events/",
        {"event": {"type": "input", "target": {"dom": field}, "value": "hunter2"}},
    )
    assert "hunter2" not in str(recording.events.get().data)


def test_a_member_sees_only_their_own_recordings_and_an_editor_cannot_add_to_them(member, editor):
    theirs = member.record()
    editor.record()
    assert [len(each.get("recordings/")["results"]) for each in (member, editor)] == [1, 2]
    assert editor.send(f"recordings/{theirs.pk}/events/", {"event": {"type": "other"}}).status_code == 403


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("events", {"event": {"type": "wave"}}, "event.type"),
        (
            "events",
            {"event": {"type": "click", "target": {"dom": {"rect_px": [1, 2]}}}},
            "event.target.dom.rect_px[2]",
        ),
        ("events", {"event": {"type": "click"}, "screenshot": data_url(b"no")}, "screenshot"),
        ("screens", {"client": "a", "seq": -1, "screen": {}}, "seq"),
        (
            "screens",
            {"client": "a", "seq": 1, "screen": {"elements": [{"name": 7}]}},
            "screen.elements[0].name",
        ),
    ],
)
def test_a_bad_upload_names_its_field(member, route, body, field):
    response = member.send(f"recordings/{member.record([]).pk}/{route}/", body)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert not RecordedScreen.objects.exists()


def test_an_unknown_recording_is_named(member):
    route, body = next(uploads([did("click", SAVE, form())]))
    response = member.send(f"recordings/{uuid.uuid4()}/{route}/", body)
    assert (response.status_code, response.json()["field"]) == (404, "id")


def test_text_that_no_database_takes_is_stored_without_harm(member):
    recording = member.record([did("click", control("button", "Go"), form())])
    member.send(
        f"recordings/{recording.pk}/events/", b'{"event": {"type": "other", "title": "a\\u0000b\\ud83d"}}'
    )
    assert recording.events.filter(data__title="ab\ufffd").count() == 1


def test_deleting_a_recording_keeps_the_screenshots_of_its_procedure(
    editor, settings, django_capture_on_commit_callbacks
):
    procedure = editor.publish()
    editor.erase(f"recordings/{procedure.source.sources.get().recording_id}/")
    assert editor.portal.get(f"/steps/{procedure.published.steps.first().pk}/screenshot/").status_code == 200
    with django_capture_on_commit_callbacks(execute=True):
        editor.erase(f"procedures/{procedure.pk}/")
    assert not Screenshot.objects.exists()
    assert not list(settings.MEDIA_ROOT.rglob("*.png"))


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("recordings/", {"session_id": 5}, "session_id"),
        ("sites/", {"name": "Desk", "origins": [5]}, "origins[0]"),
        ("sites/", {"name": "Desk", "origins": ["http://a:99999"]}, "origins"),
    ],
)
def test_a_number_is_not_text(editor, path, body, field):
    response = editor.send(path, body)
    assert (response.status_code, response.json()["field"]) == (400, field)


@pytest.mark.parametrize("names", [("", ""), ("Password", "Password confirmation")])
def test_a_model_cannot_swap_steps_whose_controls_have_no_names_or_like_ones(member, model, names):
    screens = [page("/a", "First"), page("/b", "Second")]
    events = [
        did("click", control("button", name) if name else None, each)
        for name, each in zip(names, screens, strict=True)
    ]

    def swapped(steps):
        return [steps[1] | {"number": 1}, steps[1]]

    model.behave = lambda request: json.dumps(reworded(request, swapped))
    (workflow,) = member.finalize(member.record([screens[0], events[0], screens[1], events[1]]))
    assert not workflow.worded_by_model


def test_a_screen_may_come_as_its_difference_from_an_earlier_one(member):
    recording = member.record([])
    path, first = f"recordings/{recording.pk}/screens/", form().as_json()
    member.send(path, {"client": "a", "seq": 1, "screen": first, "provenance": {"scale_factor": 2}})

    def send(base, parts):
        changes = {
            "changes": {"base": base, "parts": parts},
            "provenance": {"scale_factor": 2, "scroll": [0, 10]},
        }
        return member.send(path, {"client": "a", "seq": 2, "screen": {}, **changes})

    refused = [send("7", []), send("1", [[3, 9]])]
    assert [(each.status_code, each.json()["field"]) for each in refused] == [
        (409, "changes.base"),
        (400, "changes.parts[0]"),
    ]
    send("1", [{"name": "New"}, [3, 2]])
    elements = recording.screens.get(seq=2).screen.elements
    assert [(each.name, each.rect_px) for each in elements] == [
        ("New", None),
        ("Save", (80, 60, 240, 60)),
        ("Cancel", (80, 60, 240, 60)),
    ]


def test_old_screenshots_are_compacted_to_the_same_pixels_and_get_thumbnails(
    editor, settings, django_capture_on_commit_callbacks
):
    procedure, wide = editor.publish(), image((1600, 1000), "teal")
    editor.send("/ingest", click() | {"screenshot": data_url(wide)})
    Screenshot.objects.update(created_at=timezone.now() - timedelta(hours=2))
    with django_capture_on_commit_callbacks(execute=True):
        screenshots.compact(editor.member.team_id)
    editor.send("/ingest", click(at=2) | {"screenshot": data_url(wide)})
    stored = Screenshot.objects.get(width=1600)
    assert (open_rgb(stored.content()).tobytes(), stored.content_type) == (
        open_rgb(wide).tobytes(),
        "image/webp",
    )
    assert stored.file.size < len(wide) / 4
    assert not list(settings.MEDIA_ROOT.rglob("*.png"))
    small = editor.portal.get(f"/events/{stored.events.first().pk}/screenshot/?small").getvalue()
    assert open_rgb(small).size == (640, 400)
    assert editor.portal.get(f"/procedures/{procedure.pk}/export/bundle/").status_code == 200
    with django_capture_on_commit_callbacks(execute=True):
        editor.send(f"screenshots/{stored.pk}/redact/", {"region": [0, 0, 50, 50]})
    assert not (settings.MEDIA_ROOT / stored.thumbnail.name).exists()
