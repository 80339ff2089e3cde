"""Erases a region of a screenshot, and its text, for good. Nothing else changes a published version."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Q, QuerySet

from core.outbound.models import Delivery
from core.screen.erasing import Eraser
from core.screen.geometry import Rect
from core.teams import activity
from core.teams.models import Activity, Membership
from guidance.models import (
    BatchRow,
    CheckResult,
    Execution,
    Inquiry,
    LogEntry,
    Repair,
    SeenScreen,
    StepTrouble,
)
from procedures.models import Comment, Procedure, Review, Step, Version
from procedures.services import catalogue, drafts, search
from recorder.models import Recording, Redaction, Screenshot
from recorder.services import redaction
from recorder.services.redaction import erase_from


def phrases_in(screenshot: Screenshot, region: Rect) -> list[str]:
    targets = [step.bundle for step in Step.objects.filter(screenshot=screenshot) if step.bundle]
    targets += [repair.after for repair in Repair.objects.filter(screenshot=screenshot)]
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
        related = Q(source__sources__recording__in=recordings) | Q(versions__steps__screenshot=screenshot)
        related |= Q(pk__in=Repair.objects.filter(screenshot=screenshot).values("procedure"))
        related |= Q(draft__edits__steps__screenshot=screenshot)
        related |= Q(versions__steps__screenshot__events__recording__in=recordings)
        _erase_from_procedures(_with_shared_repairs(Procedure.objects.filter(related)), eraser)
        activity.note(member, activity.Kind.REDACTED, "redacted a part of a screenshot.", screenshot)
        # Only an edit that can no longer be undone may have shown it.
        kept = Screenshot.objects.filter(pk=screenshot.pk).first()
        record = Redaction.objects.create(
            team=member.team, author=member.user, screenshot=kept, region=region, phrases=eraser.count
        )
    redaction.forget_old_pages()
    return record


def _with_shared_repairs(procedures: QuerySet[Procedure]) -> list[Procedure]:
    """An offered repair carries words from one procedure into another."""
    found: set[Procedure] = set()
    while new := set(procedures) - found:
        found |= new
        shared = Repair.objects.filter(Q(source__procedure__in=new) | Q(offers__procedure__in=new))
        procedures = Procedure.objects.filter(pk__in=shared.values("procedure"))
    return list(found)


def _with_includers(procedures: list[Procedure]) -> set[Procedure]:
    """Their runs go through the same pages."""
    found = set(procedures)
    while new := set(Procedure.objects.filter(versions__steps__included__in=found)) - found:
        found |= new
    return found


def _erase_from_procedures(procedures: list[Procedure], eraser: Eraser) -> None:
    Procedure.objects.filter(pk__in=[each.pk for each in procedures]).update(is_redacted=True)
    versions = Version.objects.filter(procedure__in=procedures)
    steps = Step.objects.filter(version__in=versions)
    erase_from(versions, eraser, "title", "description", "phrases")
    erase_from(steps, eraser, "instruction", "example", "value", "option", "url", "options", "on_answer")
    erase_from(steps, eraser, "heading", "markup", "composition")
    erase_from(
        steps, eraser, "target", "destination", "binding", "preconditions", "success_conditions", "effects"
    )
    erase_from(Screenshot.objects.filter(pk__in=steps.values("screenshot")), eraser, "text", "vision")
    repairs = Repair.objects.filter(procedure__in=procedures)
    erase_from(repairs, eraser, "target", "changes")
    erase_from(Screenshot.objects.filter(pk__in=repairs.values("screenshot")), eraser, "text", "vision")
    erase_from(StepTrouble.objects.filter(procedure__in=procedures), eraser, "reason")
    for procedure in Procedure.objects.filter(pk__in=[each.pk for each in procedures]):
        catalogue.enter(procedure)
        if procedure.draft:
            drafts.forget_edits(procedure.draft)
    search.forget_old_words()
    ids = [each.pk for each in procedures]
    erase_from(Comment.objects.filter(procedure__in=ids), eraser, "text")
    erase_from(Review.objects.filter(version__in=versions), eraser, "note", "answer")
    erase_from(Activity.objects.filter(subject__in=ids), eraser, "words")
    erase_from(Delivery.objects.filter(subject__in=ids), eraser, "data")
    # Their findings quote titles and steps, and are of no use for long.
    Inquiry.objects.filter(team__in={each.team_id for each in procedures}, execution=None).delete()
    runs = Execution.objects.filter(version__procedure__in=_with_includers(procedures))
    runs.update(redactions=F("redactions") + 1)
    erase_from(runs, eraser, "snapshot", "step_url")
    erase_from(SeenScreen.objects.filter(execution__in=runs), eraser, "data")
    erase_from(LogEntry.objects.filter(execution__in=runs), eraser, "observation", "commands")
    rows = BatchRow.objects.filter(batch__procedure__in=_with_includers(procedures))
    erase_from(rows, eraser, "data", "reason")
    results = CheckResult.objects.filter(procedure__in=_with_includers(procedures))
    erase_from(results, eraser, "reason", "steps", "kept_back")
