"""OCR of all of a team's screenshots, so that their text can be searched."""

from uuid import UUID

from django.db.models import QuerySet

from core.errors import Conflict
from infra.jobs.models import Job, Queue
from infra.jobs.services import JobKind
from recorder.models import Screenshot
from recorder.perception import ocr
from recorder.services.anchors import read_text
from teams.models import Membership, Team

READ = JobKind("recorder.read", Queue.OCR)


def unread_screenshots(team_id: UUID) -> QuerySet[Screenshot]:
    return Screenshot.objects.filter(team=team_id, text__isnull=True)


def is_indexing(team_id: UUID) -> bool:
    return Job.objects.filter(kind=READ.name, subject=team_id).exclude(status=Job.Status.FAILED).exists()


def start_indexing(owner: Membership) -> None:
    owner.require_owner()
    if missing := ocr.unavailable_reason():
        raise Conflict(missing)
    if not is_indexing(owner.team_id):
        READ.enqueue(owner.team)


def read_next(team_id: UUID) -> None:
    """Read one screenshot and queue the next, so that a live recording's OCR waits for one at most."""
    screenshot = unread_screenshots(team_id).first()
    if screenshot is None or not ocr.is_available():
        return
    try:
        read_text(screenshot)
    except FileNotFoundError:
        unread_screenshots(team_id).filter(pk=screenshot.pk, file=screenshot.file.name).update(text=[])
    READ.enqueue(Team(pk=team_id))
