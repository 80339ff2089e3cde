"""Creates the demo's team, and its procedure from a stored recording."""

import json
from pathlib import Path

from django.db import transaction

from core.protocol.uploads import ScreenUpload
from core.screen.events import Event
from procedures.models import Procedure
from procedures.services.creation import create_procedure
from procedures.services.publishing import publish
from recorder.images import read_picture
from recorder.services import recordings
from recorder.services.finalizing import finalize
from recorder.services.refinement import refine
from teams.models import Membership, Role, Site
from teams.services.people import add_member, get_or_create_team

# `make screenshots` records it.
SAMPLE = Path(__file__).parent / "sample"
SAMPLE_ORIGIN = "http://practice.invalid"
SITE = "Practice Desk"


@transaction.atomic
def seed_team(origin: str) -> Membership:
    """Create the demo's member and site, or update the site's origin: the app's port changes each time."""
    member = add_member(get_or_create_team("Stepmark demo"), "demo@example.com", Role.EDITOR)
    site = Site.objects.filter(team=member.team, name=SITE).first() or Site(team=member.team, name=SITE)
    site.origins = [origin]
    site.save()
    return member


@transaction.atomic
def publish_sample(member: Membership, origin: str) -> None:
    """Publish the stored recording, unless the practice app has a procedure already."""
    if Procedure.objects.filter(team=member.team, site__name=SITE).exists():
        return
    recording = recordings.start_recording(member, f"sample for {origin}")
    for line in (SAMPLE / "recording.ndjson").read_text("utf-8").splitlines():
        upload = json.loads(line.replace(SAMPLE_ORIGIN, origin))
        if "screen" in upload:
            recordings.add_screen(member, recording, ScreenUpload.read(upload))
        else:
            picture = read_picture((SAMPLE / upload["screenshot"]).read_bytes())
            recordings.add_event(member, recording, Event.read(upload["event"]), picture)
    finalize(member, recording)
    refine(recording.pk, use_model=False)
    publish(member, create_procedure(member, recording.workflows[0]))
