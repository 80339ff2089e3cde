"""Adds what the screenshot shows to a target that the page did not name."""

from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from rapidfuzz.fuzz import ratio

from core.language.text import fold
from core.screen.elements import FIELD_ROLES
from core.screen.geometry import Provenance, Rect, centre, contains, from_image, gap
from core.screen.masking import masked
from core.screen.targets import OcrAnchor, Target, VisionAnchor
from recorder.images import without
from recorder.models import RecordedEvent, Screenshot
from recorder.perception import ocr, vision
from recorder.services.screenshots import replace_pixels

# Text further away than this, in CSS pixels, belongs to something else.
NEAR = 80
# How alike a label and its reading are at least, in percent.
SAME_WORDS = 80


def is_in_an_app(row: RecordedEvent) -> bool:
    return bool(row.event.app and not row.event.url)


def is_to_be_read(row: RecordedEvent) -> bool:
    """A desktop app may say less to the next person than it did here, so its controls all get an anchor."""
    is_wanted = is_in_an_app(row) or (row.event.target and row.event.target.is_weak)
    return bool(is_wanted and row.screenshot_id and settings.OCR)


def anchor_event(event_id: UUID) -> None:
    for each in RecordedEvent.objects.select_related("screenshot").filter(pk=event_id):
        if each.screenshot and is_in_an_app(each) and is_to_be_read(each):
            _read_and_mask(each.screenshot)
    row = _lacking(event_id, "ocr")
    if not (row and row.screenshot and (target := row.event.target) and is_to_be_read(row)):
        return
    if anchor := nearest_in(lines_in(row.screenshot), target.provenance or Provenance(), row):
        _add(row, ocr=anchor)


def _read_and_mask(screenshot: Screenshot) -> None:
    """The client could mask only what the app told it of."""
    if screenshot.text is not None or not ocr.is_available():
        return
    lines = ocr.read_lines(content := screenshot.content(), of_an_app=True)
    private = [each for each in lines if masked(each.text) != each.text]
    text = [each.as_json() for each in lines if each not in private]
    if private:
        painted = without(content, *(each.rect_px for each in private if each.rect_px))
        replace_pixels(screenshot, painted, text=text)
    else:
        _unchanged(screenshot).update(text=text)


def nearest_in(lines: Iterable[OcrAnchor], image: Provenance, row: RecordedEvent) -> OcrAnchor | None:
    """The line of text on the event's target, or else the nearest. `image` is of what they were read in."""
    target = row.event.target or Target()
    if not (place := target.place):
        return None
    placed = [(from_image(each.rect_px, image), each.text) for each in lines if each.rect_px]
    if is_in_an_app(row):
        # What is in a field is this record's, and may be a secret.
        fields = [each.rect_px for each in row.screen_before.screen.with_role(*FIELD_ROLES) if each.rect_px]
        placed = [
            (rect, text)
            for rect, text in placed
            if masked(text) == text and not any(contains(each, centre(rect)) for each in fields)
        ]
        # Its own label may be further away than a neighbour's.
        if named := [each for each in placed if ratio(fold(each[1]), fold(target.label)) >= SAME_WORDS]:
            rect, text = min(named, key=lambda each: gap(each[0], place))
            return OcrAnchor(text=text, rect_px=rect)
    if not placed:
        return None
    distance, text, rect = min((gap(rect, place), text, rect) for rect, text in placed)
    is_near = distance <= NEAR * (target.provenance or Provenance()).pixel_ratio
    return OcrAnchor(text=text, rect_px=rect) if is_near else None


def add_anchor(read: RecordedEvent, anchor: OcrAnchor) -> None:
    """Unless it has one."""
    if row := _lacking(read.pk, "ocr"):
        _add(row, ocr=anchor)


def see_event(event_id: UUID) -> None:
    """The smallest control that a model sees there."""
    row = _lacking(event_id, "vision")
    if not (row and row.screenshot and row.event.target and row.event.target.is_weak):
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


def _lacking(event_id: UUID, part: str) -> RecordedEvent | None:
    row = RecordedEvent.objects.select_related("screenshot").filter(pk=event_id).first()
    target = row.event.target if row and row.event.type != "copy" else None
    return row if target and getattr(target, part) is None else None


@transaction.atomic
def _add(read: RecordedEvent, **anchors: OcrAnchor | VisionAnchor) -> None:
    row = RecordedEvent.objects.select_for_update().filter(pk=read.pk).first()
    if row is None or (read.screenshot and not _unchanged(read.screenshot).exists()):
        return
    target = (row.event.target or Target()).replace(**anchors)
    row.data = row.event.replace(target=target.replace(strategy=target.evidence[0])).as_json()
    row.save(update_fields=["data"])


def _unchanged(screenshot: Screenshot) -> QuerySet[Screenshot]:
    """What was read from it must not be stored if it has been redacted meanwhile."""
    return Screenshot.objects.filter(pk=screenshot.pk, digest=screenshot.digest)


def _area(rect: Rect | None) -> float:
    return rect[2] * rect[3] if rect else 0
