import time

from django.db import transaction
from django.utils import timezone

from core import limits
from infra.jobs.services import wait_until
from recorder.models import Recording
from recorder.services.recordings import require_author_or_editor
from recorder.services.refinement import REFINE, refine
from teams.models import Membership


@transaction.atomic
def finalize(member: Membership, recording: Recording) -> Recording:
    """Stop the recording and queue its mining. It is safe to repeat."""
    require_author_or_editor(member, recording)
    recording = Recording.objects.select_for_update().get(pk=recording.pk)
    if recording.status == Recording.Status.RECORDING:
        recording.status, recording.stopped_at = Recording.Status.REFINING, timezone.now()
        recording.save(update_fields=["status", "stopped_at"])
        REFINE.enqueue(recording)
    return recording


def finalize_and_wait(member: Membership, recording: Recording) -> None:
    """Finalize the recording and wait for its workflows. If that takes too long, mine it without a model."""
    started = time.monotonic()
    finalize(member, recording)
    done = Recording.objects.filter(pk=recording.pk, status=Recording.Status.FINALIZED)
    if not wait_until(done.exists, limits.FINALIZE_SECONDS - (time.monotonic() - started)):
        refine(recording.pk, use_model=False)
