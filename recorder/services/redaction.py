"""The recorder's part in a redaction: the pixels, and the text in the recordings that show them."""

from collections.abc import Iterable, Iterator

from django.db import connection, models

from core.errors import Invalid
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MASK, Element
from core.screen.erasing import TEXT_KEYS, Eraser
from core.screen.geometry import Provenance, Rect, overlap, to_document, to_global, to_image
from core.screen.targets import Target
from recorder.images import without
from recorder.models import (
    Clip,
    RecordedEvent,
    RecordedScreen,
    Recording,
    RefinedStep,
    RefinedWorkflow,
    Screenshot,
)
from recorder.services.anchors import lines_in
from recorder.services.screenshots import replace_pixels
from recorder.services.videos import delete_clips


def phrases_in(screenshot: Screenshot, region: Rect, targets: Iterable[Target] = ()) -> list[str]:
    """The text that the page or OCR places in a region of the image. `targets` are its steps'."""
    _require_within(screenshot, region)
    found = [text for text, box in _texts(screenshot, targets) if text and box and _is_covered(box, region)]
    parts = (part.strip() for text in found for part in " ".join(text.split()).split(MASK))
    return list(dict.fromkeys(filter(None, parts)))


def erase_pixels(screenshot: Screenshot, region: Rect, eraser: Eraser) -> None:
    _require_within(screenshot, region)
    # OCR may have spelt it in a way that no phrase matches.
    if (lines := screenshot.lines) is not None:
        screenshot.text = [
            eraser.document(line.as_json())
            for line in lines
            if not (line.rect_px and _is_covered(line.rect_px, region))
        ]
    screenshot.vision = None
    replace_pixels(screenshot, without(screenshot.content(), region))


def erase_where_shown(screenshot: Screenshot, eraser: Eraser, targets: Iterable[Target]) -> None:
    whole = (0, 0, screenshot.width, screenshot.height)
    boxes = {box for text, box in _texts(screenshot, targets) if box and eraser.text(text) != text}
    for box in (each for each in boxes if min(overlap(each, whole)) >= 1):
        erase_pixels(screenshot, box, eraser)


def erase_from_recordings(recordings: models.QuerySet[Recording], eraser: Eraser) -> None:
    """Their video goes whole, since any frame may show it."""
    delete_clips(Clip.objects.filter(recording__in=recordings))
    shown = Screenshot.objects.filter(events__recording__in=recordings).distinct()
    erase_from(shown, eraser, "text", "vision")
    erase_from(RecordedEvent.objects.filter(recording__in=recordings), eraser, "data", "summary")
    erase_from(RecordedScreen.objects.filter(recording__in=recordings), eraser, "data", "label")
    workflows = RefinedWorkflow.objects.filter(sources__recording__in=recordings).distinct()
    erase_from(workflows, eraser, "name", "description")
    erase_from(RefinedStep.objects.filter(workflow__in=workflows), eraser, "screen", "action", "binding")


def erase_from(rows: models.QuerySet, eraser: Eraser, *fields: str) -> None:
    for pk, *values in list(rows.values_list("pk", *fields)):
        changes = {}
        for name, value in zip(fields, values, strict=True):
            erased = eraser.document(value, is_text=isinstance(value, str) or name in TEXT_KEYS)
            if erased != value:
                length = getattr(rows.model._meta.get_field(name), "max_length", None)
                changes[name] = erased[:length] if length else erased
        if changes:
            rows.model._default_manager.filter(pk=pk).update(**changes)


def forget_old_pages() -> None:
    """SQLite keeps what was overwritten in its write-ahead log."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _texts(screenshot: Screenshot, targets: Iterable[Target]) -> Iterator[tuple[str, Rect | None]]:
    for row in screenshot.events.select_related("screen_before"):
        target, screen = row.event.target or Target(), row.screen_before.screen
        shot = target.provenance or Provenance()
        for element in screen.elements:
            if element.rect_px and not element.occluded:
                # The page may have been scrolled between the scan and the screenshot.
                then = to_global(to_document(element.rect_px, screen.provenance or Provenance()), shot)
                yield _shown_by(element), to_image(then, shot)
        if row.event.type in ("input", "paste", "select", "upload"):
            yield row.event.value or "", target.box_in_image()
    for target in [*targets, *(row.event.target for row in screenshot.events.all() if row.event.target)]:
        yield _shown_by(target.element) if target.element else target.label, target.box_in_image()
    yield from ((line.text, line.rect_px) for line in lines_in(screenshot))


def _shown_by(element: Element) -> str:
    """A field shows its value, and a dialog's name is only its heading."""
    if element.role in FIELD_ROLES | DIALOG_ROLES:
        return element.now.value or ""
    return element.text or element.name or ""


def _is_covered(box: Rect, region: Rect) -> bool:
    """Enough of a line to hide a word of it, and not just its neighbour's edge."""
    across, down = overlap(box, region)
    return down >= min(box[3], region[3]) / 2 > 0 and across >= min(box[2], box[3], region[2]) / 2 > 0


def _require_within(screenshot: Screenshot, region: Rect) -> None:
    if min(overlap(region, (0, 0, screenshot.width, screenshot.height))) < 1:
        raise Invalid("Mark a part of the screenshot.", field="region")
