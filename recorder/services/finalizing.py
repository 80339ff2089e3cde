"""Ending a recording."""

import time

from django.db import transaction
from django.utils import timezone

from core import limits
from recorder import tasks
from recorder.mining.segments import segment
from recorder.models import Recording
from recorder.services.refinement import actions_of, refine, wait_until


@transaction.atomic
def finalize(recording: Recording) -> Recording:
    """Cut it into raw workflows and have them refined in the background. Harmless to repeat."""
    recording = Recording.objects.select_for_update().get(pk=recording.pk)
    if recording.status != Recording.Status.RECORDING:
        return recording
    actions = actions_of(recording)
    rows, segments = list(actions), segment(list(actions.values()))
    for position, (start, end, _) in enumerate(segments):
        raw = recording.raw_workflows.create(team_id=recording.team_id, position=position)
        raw.events.set(rows[start:end])
    recording.status = Recording.Status.REFINING if segments else Recording.Status.FINALIZED
    recording.stopped_at = timezone.now()
    recording.save(update_fields=["status", "stopped_at"])
    if segments:
        tasks.refine.enqueue(recording)
    return recording


def finalize_and_wait(recording: Recording) -> None:
    """Returns with the workflows stored: in the model's words if it is quick enough."""
    started = time.monotonic()
    finalize(recording)
    done = Recording.objects.filter(pk=recording.pk, status=Recording.Status.FINALIZED)
    if not wait_until(done.exists, limits.FINALIZE_SECONDS - (time.monotonic() - started)):
        refine(recording.pk, use_model=False)
