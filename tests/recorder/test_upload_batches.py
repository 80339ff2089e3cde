"""Several uploads in one request, and screenshots whose files are written before their rows."""

from django.db import connection

from infra.storage.folder import FolderStorage
from operations.services.erasure.leftovers import list_team_files
from recorder.models import Screenshot
from tests.support.builders import create_ticket, data_url, image, uploads


def send(member, recording, bodies):
    return member.send(f"recordings/{recording.pk}/uploads/", {"uploads": bodies})


def stored(recording):
    return [(each.data, each.screen_before.data, each.screen_after.data) for each in recording.events.all()]


def test_a_batch_stores_what_single_uploads_do_and_only_once(member):
    singly, batched = member.record(), member.record([], session="batched")
    bodies = [body for _, body in uploads(create_ticket())]
    for _ in range(2):
        assert send(member, batched, bodies).json()["summaries"]["event-1"] == "Click “New ticket”."
    assert stored(batched) == stored(singly)


def test_a_refused_upload_is_named_and_those_before_it_stay(member):
    recording, bodies = member.record([]), [body for _, body in uploads(create_ticket())]
    bodies[3]["screenshot"] = data_url(b"not a picture")
    refusal = send(member, recording, bodies)
    assert (refusal.status_code, refusal.json()["field"]) == (400, "uploads[3].screenshot")
    assert (recording.events.count(), recording.screens.count()) == (1, 2)
    assert send(member, recording, [{"video": ""}]).json()["field"] == "uploads[0]"


def test_no_file_is_written_in_a_transaction_or_left_by_a_refused_event(member, monkeypatch):
    depth, depths, save = len(connection.atomic_blocks), [], FolderStorage._save
    monkeypatch.setattr(
        FolderStorage, "_save", lambda *args: (depths.append(len(connection.atomic_blocks)), save(*args))[1]
    )
    recording = member.record()
    assert depths == [depth] * 3
    member.send(f"recordings/{recording.pk}/finalize/")
    late = {"event": {"type": "click"}, "screenshot": data_url(image(colour="teal"))}
    assert member.send(f"recordings/{recording.pk}/events/", late).status_code == 409
    assert set(list_team_files(recording.team_id)) == {each.file.name for each in Screenshot.objects.all()}
