"""Anchors from OCR and vision, which are added to targets that the page did not name."""

import math
from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from rapidfuzz.fuzz import ratio

from core.language.text import fold
from core.screen.elements import FIELD_ROLES
from core.screen.geometry import Provenance, centre, contains, from_image, gap
from core.screen.masking import mask_private_text
from core.screen.targets import OcrAnchor, Target, VisionAnchor
from recorder.images import paint_regions
from recorder.models import RecordedEvent, Screenshot
from recorder.perception import ocr, vision
from recorder.services.screenshots import replace_pixels

# Text further away than this, in CSS pixels, belongs to something else.
MAX_DISTANCE = 80
# The least similarity, in percent, between a label and OCR's reading of it.
MIN_SIMILARITY = 80


def is_desktop_event(row: RecordedEvent) -> bool:
    return bool(row.event.app and not row.event.url)


def needs_ocr(row: RecordedEvent) -> bool:
    """Whether the target is weak or in a desktop app, whose accessibility may be poorer in a later run."""
    is_wanted = is_desktop_event(row) or (row.event.target and row.event.target.is_weak)
    return bool(is_wanted and row.screenshot_id and settings.OCR)


def anchor_event(event_id: UUID) -> None:
    for each in RecordedEvent.objects.select_related("screenshot").filter(pk=event_id):
        if each.screenshot and is_desktop_event(each) and needs_ocr(each):
            _read_and_mask(each.screenshot)
    row = _event_without(event_id, "ocr")
    if not (row and row.screenshot and (target := row.event.target) and needs_ocr(row)):
        return
    if anchor := nearest_text(read_text(row.screenshot), target.provenance or Provenance(), row):
        _store_anchors(row, ocr=anchor)


def _read_and_mask(screenshot: Screenshot) -> None:
    """Run OCR and paint over private text, in case the client could not mask all of it."""
    if screenshot.text is not None or not ocr.is_available():
        return
    lines = ocr.read_lines(content := screenshot.content(), is_desktop=True)
    private = [each for each in lines if mask_private_text(each.text) != each.text]
    text = [each.as_json() for each in lines if each not in private]
    if private:
        painted = paint_regions(content, *(each.rect_px for each in private if each.rect_px))
        replace_pixels(screenshot, painted, text=text)
    else:
        _unchanged(screenshot).update(text=text)


def nearest_text(lines: Iterable[OcrAnchor], image: Provenance, row: RecordedEvent) -> OcrAnchor | None:
    """Return the line on or nearest to the event's target. `image` is the geometry of the lines' picture."""
    target = row.event.target or Target()
    if not (place := target.place):
        return None
    placed = [(from_image(each.rect_px, image), each.text) for each in lines if each.rect_px]
    if is_desktop_event(row):
        # Ignore the text inside fields, which varies by record and may be a secret.
        fields = [each.rect_px for each in row.screen_before.screen.with_role(*FIELD_ROLES) if each.rect_px]
        placed = [
            (rect, text)
            for rect, text in placed
            if mask_private_text(text) == text and not any(contains(each, centre(rect)) for each in fields)
        ]
        # Prefer the control's own label, which may be further away than a neighbour's.
        if named := [each for each in placed if ratio(fold(each[1]), fold(target.label)) >= MIN_SIMILARITY]:
            rect, text = min(named, key=lambda each: gap(each[0], place))
            return OcrAnchor(text=text, rect_px=rect)
    if not placed:
        return None
    distance, text, rect = min((gap(rect, place), text, rect) for rect, text in placed)
    is_near = distance <= MAX_DISTANCE * (target.provenance or Provenance()).pixel_ratio
    return OcrAnchor(text=text, rect_px=rect) if is_near else None


def add_anchor(read: RecordedEvent, anchor: OcrAnchor) -> None:
    """Store an OCR anchor on the event's target, unless it has one."""
    if row := _event_without(read.pk, "ocr"):
        _store_anchors(row, ocr=anchor)


def add_vision_anchor(event_id: UUID) -> None:
    """Anchor a weak target to the smallest control that a model detects at its position."""
    row = _event_without(event_id, "vision")
    if not (row and row.screenshot and row.event.target and row.event.target.is_weak):
        return
    target, screen = row.event.target, row.screenshot.vision_screen
    if screen is None and (screen := vision.detect_screen(row.team_id, row.screenshot.content())):
        _unchanged(row.screenshot).update(vision=screen.as_json())
    anchors, provenance = [], target.provenance or Provenance()
    for each in screen.elements if screen else []:
        rect = from_image(each.rect_px, provenance) if each.rect_px else None
        if rect and target.place and contains(rect, centre(target.place)):
            anchors.append(VisionAnchor(type=each.role, rect_px=rect, confidence=each.confidence))
    if anchors:
        _store_anchors(
            row, vision=min(anchors, key=lambda each: math.prod(each.rect_px[2:]) if each.rect_px else 0)
        )


def read_text(screenshot: Screenshot) -> list[OcrAnchor]:
    """Return the screenshot's lines of text. The first call runs OCR and stores them."""
    lines = screenshot.lines
    if lines is None and ocr.is_available():
        lines = ocr.read_lines(screenshot.content())
        _unchanged(screenshot).update(text=[line.as_json() for line in lines])
    return lines or []


def _event_without(event_id: UUID, part: str) -> RecordedEvent | None:
    row = RecordedEvent.objects.select_related("screenshot").filter(pk=event_id).first()
    target = row.event.target if row and row.event.type != "copy" else None
    return row if target and getattr(target, part) is None else None


@transaction.atomic
def _store_anchors(read: RecordedEvent, **anchors: OcrAnchor | VisionAnchor) -> None:
    row = RecordedEvent.objects.select_for_update().filter(pk=read.pk).first()
    if row is None or (read.screenshot and not _unchanged(read.screenshot).exists()):
        return
    target = (row.event.target or Target()).replace(**anchors)
    row.data = row.event.replace(target=target.replace(strategy=target.evidence[0])).as_json()
    row.save(update_fields=["data"])


def _unchanged(screenshot: Screenshot) -> QuerySet[Screenshot]:
    """Select the screenshot unless it was redacted meanwhile, so that erased text is not stored again."""
    return Screenshot.objects.filter(pk=screenshot.pk, digest=screenshot.digest)
