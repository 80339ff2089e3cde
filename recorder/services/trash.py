"""Deleting and restoring recordings. Procedures made from one keep their steps and screenshots."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from core.messages import say
from infra.jobs.batching import delete_in_batches, in_batches, short_transaction
from infra.jobs.services import JobKind
from recorder.models import Recording
from recorder.services import videos, workflows
from recorder.services.recordings import require_author_or_editor
from recorder.services.refinement import REFINE
from recorder.services.screenshots import discard_unused, screenshots_in
from teams import activity
from teams.models import Membership

ERASE = JobKind("recorder.erase")


@transaction.atomic
def delete(member: Membership, recording: Recording) -> None:
    """Move a recording to the trash, and withdraw its occurrences from their workflows."""
    require_author_or_editor(member, recording)
    workflows.withdraw(recording.team_id, recording.raw_workflows.all())
    recording.put_in_trash(member.user)


@transaction.atomic
def restore(member: Membership, recording: Recording) -> None:
    require_author_or_editor(member, recording)
    workflows.lock(recording.team_id)
    recording.take_from_trash()
    for raw in recording.raw_workflows.filter(workflow=None):
        workflows.assign(recording.team_id, [raw], [0])
    if recording.status != Recording.Status.RECORDING:
        recording.status = Recording.Status.REFINING
        recording.save(update_fields=["status"])
        REFINE.enqueue(recording)


def purge(member: Membership, recording: Recording) -> None:
    require_author_or_editor(member, recording)
    with transaction.atomic():
        words = say("deleted a recording by {author} for good.", author=recording.author.email)
        activity.log(member, activity.Kind.DELETED, words)
        run = ERASE.reserve(recording)
    run()


def erase(recording_id: UUID) -> None:
    """Delete a recording for good, in short transactions. If interrupted, it stays in the trash."""
    row = Recording.objects.filter(pk=recording_id)
    for recording in row:
        shown = screenshots_in(recording.events.all())
        row.filter(deleted_at=None).update(deleted_at=timezone.now())
        for batch in in_batches(recording.raw_workflows.exclude(workflow=None)):
            with transaction.atomic():
                workflows.withdraw(recording.team_id, batch)
        for batch in in_batches(recording.clips.all()):
            videos.delete_clips(batch)
        delete_in_batches(row)
        for screenshot in shown:
            with short_transaction():
                discard_unused([screenshot])
