"""Erases a region of a screenshot, and its text, for good. Nothing else changes a published version."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from core.screen.erasing import Eraser
from core.screen.geometry import Rect
from core.teams.models import Membership
from guidance.models import Execution, LogEntry, SeenScreen
from procedures.models import Procedure, Step, Version
from recorder.models import Recording, Redaction, Screenshot
from recorder.services import redaction
from recorder.services.redaction import erase_from


def phrases_in(screenshot: Screenshot, region: Rect) -> list[str]:
    targets = [step.bundle for step in Step.objects.filter(screenshot=screenshot) if step.bundle]
    return redaction.phrases_in(screenshot, region, targets)


def redact(
    member: Membership, screenshot: Screenshot, region: Rect, phrases: Sequence[str] | None = None
) -> Redaction:
    """`phrases` are by default those in the region. They go from all that was made of the same recordings."""
    member.require_editor()
    eraser = Eraser(phrases_in(screenshot, region) if phrases is None else phrases)
    with transaction.atomic():
        screenshot = Screenshot.objects.select_for_update().get(pk=screenshot.pk)
        redaction.erase_pixels(screenshot, region, eraser)
        recordings = Recording.objects.filter(events__screenshot=screenshot).distinct()
        redaction.erase_from_recordings(recordings, eraser)
        related = Q(source__recording__in=recordings) | Q(versions__steps__screenshot=screenshot)
        _erase_from_procedures(list(Procedure.objects.filter(related).distinct()), eraser)
        record = Redaction.objects.create(
            team=member.team, author=member.user, screenshot=screenshot, region=region, phrases=eraser.count
        )
    redaction.forget_old_pages()
    return record


def _erase_from_procedures(procedures: list[Procedure], eraser: Eraser) -> None:
    versions = Version.objects.filter(procedure__in=procedures)
    steps = Step.objects.filter(version__in=versions)
    erase_from(versions, eraser, "title", "description")
    erase_from(steps, eraser, "instruction", "example", "value", "url")
    erase_from(steps, eraser, "target", "destination", "preconditions", "success_conditions")
    erase_from(Screenshot.objects.filter(pk__in=steps.values("screenshot")), eraser, "text", "vision")
    runs = Execution.objects.filter(version__in=versions)
    erase_from(runs, eraser, "snapshot", "step_url")
    erase_from(SeenScreen.objects.filter(execution__in=runs), eraser, "data")
    erase_from(LogEntry.objects.filter(execution__in=runs), eraser, "observation", "commands")
