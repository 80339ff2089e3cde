"""Deleting a recording, and getting it back. Procedures made from it keep their steps and screenshots."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from infra.jobs.batching import batches_of, delete_in_batches, short_transaction
from infra.jobs.services import JobKind
from recorder.models import Recording, Screenshot
from recorder.services import videos, workflows
from recorder.services.recordings import require_say
from recorder.services.refinement import REFINE
from recorder.services.screenshots import discard_unused
from teams import activity
from teams.models import Membership

ERASE = JobKind("recorder.erase")


@transaction.atomic
def delete(member: Membership, recording: Recording) -> None:
    """Its performances no longer count in any workflow."""
    require_say(member, recording)
    workflows.withdraw(recording.team_id, recording.raw_workflows.all())
    recording.put_in_trash(member.user)


@transaction.atomic
def restore(member: Membership, recording: Recording) -> None:
    require_say(member, recording)
    workflows.lock(recording.team_id)
    recording.take_from_trash()
    for raw in recording.raw_workflows.filter(workflow=None):
        workflows.place(recording.team_id, [raw], [0])
    if recording.status != Recording.Status.RECORDING:
        recording.status = Recording.Status.REFINING
        recording.save(update_fields=["status"])
        REFINE.enqueue(recording)


def purge(member: Membership, recording: Recording) -> None:
    require_say(member, recording)
    with transaction.atomic():
        activity.note(
            member, activity.Kind.DELETED, f"deleted a recording by {recording.author.email} for good."
        )
        run = ERASE.reserve(recording)
    run()


def erase(recording_id: UUID) -> None:
    """Delete it for good, in short transactions.

    One that is half deleted stays in the trash until this is repeated.
    """
    row = Recording.objects.filter(pk=recording_id)
    for recording in row:
        shown = list(
            Screenshot.objects.filter(events__recording=recording).distinct().only("file", "thumbnail")
        )
        row.filter(deleted_at=None).update(deleted_at=timezone.now())
        for batch in batches_of(recording.raw_workflows.exclude(workflow=None)):
            with transaction.atomic():
                workflows.withdraw(recording.team_id, batch)
        for batch in batches_of(recording.clips.all()):
            videos.delete_clips(batch)
        delete_in_batches(row)
        for screenshot in shown:
            with short_transaction():
                discard_unused([screenshot])
