"""An event's summary and a screen's label."""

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
from recorder.services.anchors import anchor_event, is_to_be_read

ANCHOR = JobKind("recorder.anchor_event", Queue.OCR)
DESCRIBE = JobKind("recorder.describe_event", Queue.MODEL)
SEE = JobKind("recorder.see_event", Queue.MODEL)
LABEL = JobKind("recorder.label_screen", Queue.MINING)


def summary_of(row: RecordedEvent) -> str:
    """The stored summary, or until there is one, what the facts say. A move is named for where it ended."""
    if row.event.type in MOVES:
        arrived = (
            row.screen_after.screen if row.screen_after else Screen(url=row.event.url, title=row.event.title)
        )
        return wording.summary(row.event, arrived)
    return row.summary or wording.summary(row.event, row.screen_before.screen)


def label_of(row: RecordedScreen) -> str:
    return row.label or wording.screen_label(row.screen)


def have_described(row: RecordedEvent) -> None:
    """After words have been found for a target that the page did not name."""
    if is_to_be_read(row):
        ANCHOR.enqueue(row)
    elif gateway.is_configured():
        DESCRIBE.enqueue(row)
    else:
        _describe(row)


def anchor_and_describe(event_id: UUID) -> None:
    anchor_event(event_id)
    for row in RecordedEvent.objects.filter(pk=event_id):
        DESCRIBE.enqueue(row)


def describe_event(event_id: UUID) -> None:
    rows = RecordedEvent.objects.filter(pk=event_id, summary="")
    for row in rows.select_related("recording", "screenshot", "screen_before", "screen_after"):
        _describe(row)


def _describe(row: RecordedEvent) -> None:
    plain = prompts.Description(summary=summary_of(row), screen_label=label_of(row.screen_before))
    worded = None
    if gateway.is_configured() and row.screenshot and row.event.type not in MOVES and _in_time(row.recording):
        jpeg = marked_jpeg(row.screenshot.content(), row.event.target)
        worded = gateway.ask(row.team_id, prompts.describe(row.event, plain, jpeg))
    screens = RecordedScreen.objects.filter(pk=row.screen_before_id)
    if worded:
        screens.update(label=worded.screen_label.strip())
    elif not row.screen_before.label:
        screens.filter(label="").update(label=plain.screen_label.strip())
    RecordedEvent.objects.filter(pk=row.pk, summary="").update(summary=(worded or plain).summary.strip())
    if gateway.is_configured() and row.screenshot and row.event.target and row.event.target.is_weak:
        SEE.enqueue(row)


def label_screen(screen_id: UUID) -> None:
    """From its own facts. If an event there has a screenshot, a model may do better."""
    unlabelled = RecordedScreen.objects.filter(pk=screen_id, label="")
    if row := unlabelled.first():
        unlabelled.update(label=label_of(row))


def _in_time(recording: Recording) -> bool:
    """Once refinement has stopped waiting, a backlog of questions would only hold it up."""
    grace = timedelta(seconds=limits.SUMMARY_GRACE_SECONDS)
    return recording.stopped_at is None or timezone.now() < recording.stopped_at + grace
