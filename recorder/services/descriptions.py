"""Summaries of events and labels of screens."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from core import limits
from core.screen.elements import Screen
from core.screen.events import MOVES
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from infra.llm import gateway
from recorder import prompts
from recorder.images import marked_jpeg
from recorder.mining import wording
from recorder.models import RecordedEvent, RecordedScreen, Recording
from recorder.services.anchors import anchor_event, needs_ocr

ANCHOR = JobKind("recorder.anchor_event", Queue.OCR)
DESCRIBE = JobKind("recorder.describe_event", Queue.MODEL)
SEE = JobKind("recorder.see_event", Queue.MODEL)
LABEL = JobKind("recorder.label_screen", Queue.MINING)


def summary_of(row: RecordedEvent) -> str:
    """Return the stored summary, or else a plain one. A navigation is always described by where it led."""
    if row.event.type in MOVES:
        if row.screen_after:
            return wording.summary(row.event, row.screen_after.screen)
        return wording.summary(row.event, Screen(url=row.event.url, title=row.event.title))
    return row.summary or wording.summary(row.event, row.screen_before.screen)


def label_of(row: RecordedScreen) -> str:
    return row.label or wording.screen_label(row.screen)


def reworded(draft: str, answer: str) -> str:
    """Return the model's answer, or the draft if that is the same, since a draft can be translated."""
    return draft if answer.strip() == draft else answer.strip()


def describe_new(row: RecordedEvent) -> None:
    """Summarise an event that is about to be inserted, or queue that. OCR comes first if it is needed."""
    if needs_ocr(row):
        ANCHOR.enqueue(row)
    elif gateway.is_configured():
        DESCRIBE.enqueue(row)
    else:
        row.summary = summary_of(row)
        if not (screen := row.screen_before).label:
            RecordedScreen.objects.filter(pk=screen.pk, label="").update(label=label_of(screen).strip())


def anchor_and_describe(event_id: UUID) -> None:
    anchor_event(event_id)
    for row in RecordedEvent.objects.filter(pk=event_id):
        DESCRIBE.enqueue(row)


def describe_event(event_id: UUID) -> None:
    rows = RecordedEvent.objects.filter(pk=event_id, summary="")
    for row in rows.select_related("recording", "screenshot", "screen_before", "screen_after"):
        _describe(row)


def _describe(row: RecordedEvent) -> None:
    summary = summary_of(row)
    plain = prompts.Description(summary=summary, screen_label=label_of(row.screen_before))
    worded = None
    may_ask = gateway.is_configured() and row.event.type not in MOVES and _is_within_grace(row.recording)
    if may_ask and row.screenshot:
        jpeg = marked_jpeg(row.screenshot.content(), row.event.target)
        worded = gateway.ask(row.team_id, prompts.describe(row.event, plain, jpeg))
    screens = RecordedScreen.objects.filter(pk=row.screen_before_id)
    if worded:
        screens.update(label=worded.screen_label.strip())
    elif not row.screen_before.label:
        screens.filter(label="").update(label=plain.screen_label.strip())
    summary = reworded(summary, worded.summary) if worded else summary
    RecordedEvent.objects.filter(pk=row.pk, summary="").update(summary=summary)
    if gateway.is_configured() and row.screenshot and row.event.target and row.event.target.is_weak:
        SEE.enqueue(row)


def label_screen(screen_id: UUID) -> None:
    """Label a screen without a model. The description of an event on it may improve the label later."""
    unlabelled = RecordedScreen.objects.filter(pk=screen_id, label="")
    if row := unlabelled.first():
        unlabelled.update(label=label_of(row))


def _is_within_grace(recording: Recording) -> bool:
    """Whether refinement still waits for summaries. After that, a backlog of model calls only delays it."""
    grace = timedelta(seconds=limits.SUMMARY_GRACE_SECONDS)
    return recording.stopped_at is None or timezone.now() < recording.stopped_at + grace
