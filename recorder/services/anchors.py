"""Adds what the screenshot shows to a target that the page did not name."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core.jobs.services import job
from core.screen.geometry import Provenance, Rect, centre, contains, from_image, gap
from core.screen.targets import OcrAnchor, Target, VisionAnchor
from recorder.models import RecordedEvent, Screenshot
from recorder.perception import ocr, vision

# Text further away than this, in CSS pixels, belongs to something else.
NEAR = 80


def anchor_event(event_id: UUID) -> None:
    """The line of text on the target, or else the nearest."""
    row = _weak(event_id, "ocr")
    if row is None or row.screenshot is None or row.event.target is None or not ocr.is_available():
        return
    target, provenance = row.event.target, row.event.target.provenance or Provenance()
    lines = [
        (
            gap(from_image(line.rect_px, provenance), target.place),
            line.text,
            from_image(line.rect_px, provenance),
        )
        for line in lines_in(row.screenshot)
        if line.rect_px and target.place
    ]
    if lines and (nearest := min(lines))[0] <= NEAR * provenance.pixel_ratio:
        _add(row, ocr=OcrAnchor(text=nearest[1], rect_px=nearest[2]))


@job("recorder.see_event")
def see_event(event_id: UUID) -> None:
    """The smallest control that a model sees there."""
    row = _weak(event_id, "vision")
    if row is None or row.screenshot is None or row.event.target is None:
        return
    target, screen = row.event.target, row.screenshot.seen
    if screen is None and (screen := vision.see(row.team_id, row.screenshot.content())):
        _unchanged(row.screenshot).update(vision=screen.as_json())
    anchors = [
        VisionAnchor(type=each.role, rect_px=rect, confidence=each.confidence)
        for each in (screen.elements if screen else [])
        if each.rect_px
        and target.place
        and contains(
            rect := from_image(each.rect_px, target.provenance or Provenance()), centre(target.place)
        )
    ]
    if anchors:
        _add(row, vision=min(anchors, key=lambda anchor: _area(anchor.rect_px)))


def lines_in(screenshot: Screenshot) -> list[OcrAnchor]:
    """Read once, and kept."""
    lines = screenshot.lines
    if lines is None and ocr.is_available():
        lines = ocr.read_lines(screenshot.content())
        _unchanged(screenshot).update(text=[line.as_json() for line in lines])
    return lines or []


def _weak(event_id: UUID, lacking: str) -> RecordedEvent | None:
    row = RecordedEvent.objects.select_related("screenshot").filter(pk=event_id).first()
    target = row.event.target if row and row.event.type != "copy" else None
    return row if target and target.is_weak and getattr(target, lacking) is None else None


@transaction.atomic
def _add(read: RecordedEvent, **anchors: OcrAnchor | VisionAnchor) -> None:
    row = RecordedEvent.objects.select_for_update().filter(pk=read.pk).first()
    if row is None or read.screenshot is None or not _unchanged(read.screenshot).exists():
        return
    target = (row.event.target or Target()).but(**anchors)
    row.data = row.event.but(target=target.but(strategy=target.evidence[0])).as_json()
    row.save(update_fields=["data"])


def _unchanged(screenshot: Screenshot) -> QuerySet[Screenshot]:
    """What was read from it must not be stored if it has been redacted meanwhile."""
    return Screenshot.objects.filter(pk=screenshot.pk, digest=screenshot.digest)


def _area(rect: Rect | None) -> float:
    return rect[2] * rect[3] if rect else 0
