"""Ending a recording."""

import time

from django.db import transaction
from django.utils import timezone

from core import limits
from infra.jobs.services import wait_until
from recorder.models import Recording
from recorder.services.recordings import require_say
from recorder.services.refinement import REFINE, refine
from teams.models import Membership


@transaction.atomic
def finalize(member: Membership, recording: Recording) -> Recording:
    """Has it mined in the background. Harmless to repeat."""
    require_say(member, recording)
    recording = Recording.objects.select_for_update().get(pk=recording.pk)
    if recording.status == Recording.Status.RECORDING:
        recording.status, recording.stopped_at = Recording.Status.REFINING, timezone.now()
        recording.save(update_fields=["status", "stopped_at"])
        REFINE.enqueue(recording)
    return recording


def finalize_and_wait(member: Membership, recording: Recording) -> None:
    """Returns with the workflows stored: in the model's words if it is quick enough."""
    started = time.monotonic()
    finalize(member, recording)
    done = Recording.objects.filter(pk=recording.pk, status=Recording.Status.FINALIZED)
    if not wait_until(done.exists, limits.FINALIZE_SECONDS - (time.monotonic() - started)):
        refine(recording.pk, use_model=False)
