"""Deleting a recording, and getting it back. Procedures made from it keep their steps and screenshots."""

from django.db import transaction

from core.teams import activity
from core.teams.models import Membership
from recorder.models import Recording, Screenshot
from recorder.services import videos, workflows
from recorder.services.recordings import require_say
from recorder.services.refinement import REFINE
from recorder.services.screenshots import discard_unused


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


@transaction.atomic
def purge(member: Membership, recording: Recording) -> None:
    require_say(member, recording)
    activity.note(member, activity.Kind.DELETED, f"deleted a recording by {recording.author} for good.")
    erase(recording)


@transaction.atomic
def erase(recording: Recording) -> None:
    shown = list(Screenshot.objects.filter(events__recording=recording).distinct())
    workflows.withdraw(recording.team_id, recording.raw_workflows.all())
    videos.delete_clips(recording.clips.all())
    recording.delete()
    discard_unused(shown)
