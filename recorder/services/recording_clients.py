"""Recordings that the extension and the desktop client make together."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core import limits
from core.protocol.uploads import ClientKind
from recorder.models import Recording
from recorder.services.finalizing import finalize
from recorder.services.recordings import lock_as_author, start_recording
from teams.models import Membership


@transaction.atomic
def join(member: Membership, session_id: str, kind: ClientKind) -> Recording:
    """Return the recording that the person's other client is making now, or else a new one."""
    # Lock, so that two clients that start together do not each create a recording.
    Membership.objects.select_for_update().get(pk=member.pk)
    recordings = Recording.objects.filter(team=member.team_id, author=member.user_id, deleted_at=None)
    if joined := recordings.filter(parties__session_id=session_id, parties__kind=kind).first():
        return joined
    cutoff = timezone.now() - timedelta(seconds=limits.JOINABLE_SECONDS)
    others = recordings.filter(status=Recording.Status.RECORDING, parties__has_finished=False)
    others = others.exclude(parties__kind=kind)
    recording = others.filter(Q(created_at__gt=cutoff) | Q(events__created_at__gt=cutoff)).first()
    recording = recording or start_recording(member, session_id)
    recording.parties.get_or_create(team=member.team, kind=kind, defaults={"session_id": session_id})
    return recording


@transaction.atomic
def finish(member: Membership, recording: Recording, kind: ClientKind) -> Recording:
    """Mark this client as finished. Finalize only after the last, since another may have events to send."""
    recording = lock_as_author(member, recording)
    recording.parties.filter(kind=kind).update(has_finished=True)
    return recording if recording.parties.filter(has_finished=False).exists() else finalize(member, recording)
