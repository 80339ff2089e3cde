"""The recorder's part in erasure: finding text in screenshots, painting over it, and rewriting rows."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import IntegrityError, models

from core.errors import Invalid
from core.messages import say
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MASK, Element, Screen
from core.screen.geometry import Provenance, Rect, overlap, to_document, to_global, to_image
from core.screen.targets import Target
from core.screen.text_eraser import Eraser, strings_in
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from recorder.images import paint_regions
from recorder.models import Screenshot
from recorder.services.anchors import read_text
from recorder.services.screenshots import replace_pixels

ROWS_READ_AT_ONCE = 50
MAX_NAME_SUFFIX = 100
RICH_TEXT_MARK = '"type": "text"'


class ShownText(NamedTuple):
    text: str
    box: Rect
    is_data: bool = False
    """Whether it is a field's value or is in a list's row, and so is not a label."""
    is_read: bool = False
    """Whether it is a line from OCR, which fills its box."""


def find_texts(
    screenshot: Screenshot, targets: Iterable[tuple[Target, int]] = (), *, reads: bool = True
) -> list[ShownText]:
    """Return the texts that the page or OCR places in a screenshot. Each target comes with `target_top`."""
    found = [each for target, top in targets for each in _shift_down(_target_texts(target), top)]
    found += _event_texts(screenshot)
    for each in screenshot.parts.select_related("part"):
        found += _shift_down(_event_texts(each.part), each.top)
    lines = read_text(screenshot) if reads else screenshot.lines or []
    found += (ShownText(each.text, each.rect_px, is_read=True) for each in lines if each.rect_px)
    whole = (0, 0, screenshot.width, screenshot.height)
    return [each for each in found if each.text and min(overlap(each.box, whole)) >= 1]


def find_phrases(texts: Iterable[ShownText], region: Rect) -> dict[str, bool]:
    """Return each phrase in the region, and whether it is known to be a record's data."""
    phrases: dict[str, bool] = {}
    for each in (each for each in texts if _is_covered(each.box, region)):
        for part in filter(None, map(str.strip, " ".join(_words_within(each, region)).split(MASK))):
            phrases[part] = phrases.get(part, False) or each.is_data
    return phrases


def find_boxes(eraser: Eraser, texts: Sequence[ShownText]) -> list[Rect]:
    lines = [each for each in texts if each.is_read]
    wrapped = zip(lines, eraser.pieces([each.text for each in lines], " "), strict=True)
    pairs = [*wrapped, *((each, eraser.text(each.text)) for each in texts)]
    return list({each.box for each, erased in pairs if erased != each.text})


def require_within(screenshot: Screenshot, region: Rect) -> None:
    if min(overlap(region, (0, 0, screenshot.width, screenshot.height))) < 1:
        raise Invalid(say("Mark a part of the screenshot."), field="region")


def paint_over(screenshot: Screenshot, regions: Sequence[Rect], eraser: Eraser) -> None:
    """Paint over the regions with no transaction open. Retry if another job has replaced the file."""
    while regions and (now := Screenshot.objects.filter(pk=screenshot.pk).first()):
        painted = paint_regions(now.content(), *regions)
        # Drop covered lines whole, since OCR may have misspelt a phrase.
        text = now.lines and [
            eraser.document(line.as_json())
            for line in now.lines
            if not (line.rect_px and any(_is_covered(line.rect_px, each) for each in regions))
        ]
        keep_lease()
        if replace_pixels(now, painted, text=text, vision=None):
            return


def find_rows(rows: models.QuerySet, eraser: Eraser, *fields: str) -> Iterator[tuple[Any, list[Any]]]:
    """Yield the id and the fields of each row that may have a phrase. No cursor stays open meanwhile."""
    ids = list(rows.order_by().values_list("pk", flat=True).distinct())
    for at in range(0, len(ids), ROWS_READ_AT_ONCE):
        keep_lease()
        batch = rows.model._base_manager.filter(pk__in=ids[at : at + ROWS_READ_AT_ONCE])
        for pk, *values in list(batch.values_list("pk", *fields)):
            text = json.dumps(values, ensure_ascii=False)
            # Rich text may split a word across two runs.
            text = "\n".join([text, *strings_in(values)]) if RICH_TEXT_MARK in text else text
            if eraser.matcher.may_be_in(text):
                yield pk, values


def erase_from(rows: models.QuerySet, eraser: Eraser, *fields: str) -> None:
    """Erase phrases from the rows' fields, computing the new text outside the transaction that stores it."""
    for pk, values in find_rows(rows, eraser, *fields):
        row = rows.model._base_manager.filter(pk=pk)
        if not (changes := _changes(rows.model, eraser, fields, values)):
            continue
        try:
            with short_transaction():
                for now in map(list, row.select_for_update().values_list(*fields)):
                    due = changes if now == values else _changes(rows.model, eraser, fields, now)
                    row.update(**due, **getattr(rows.model, "ON_ERASURE", {}))
        except IntegrityError:
            _resolve_duplicate(row, changes)


def _resolve_duplicate(row: models.QuerySet, changes: dict[str, Any]) -> None:
    """Handle a row that erasing made a duplicate: number a folder or a tag, and delete an index entry."""
    for number in range(2, MAX_NAME_SUFFIX) if (name := changes.get("name", "")) else ():
        with suppress(IntegrityError), short_transaction():
            row.update(**changes | {"name": f"{name[:30].strip()} {number}"})
            return
    row.delete()


def _changes(
    model: type[models.Model], eraser: Eraser, fields: Sequence[str], values: list[Any]
) -> dict[str, Any]:
    changes, row = {}, dict(zip(fields, values, strict=True))
    for name, value in row.items():
        erased = eraser.text(value) if isinstance(value, str) else eraser.field(row, name)
        if erased != value:
            length = getattr(model._meta.get_field(name), "max_length", None)
            changes[name] = erased[:length] if length and len(erased) > length else erased
    return changes


def _event_texts(screenshot: Screenshot) -> Iterator[ShownText]:
    for row in list(screenshot.events.select_related("screen_before")):
        target, screen = row.event.target or Target(), row.screen_before.screen
        yield from _screen_texts(screen, target.provenance or Provenance())
        if row.event.type in ("input", "paste", "select", "upload") and (box := target.box_in_image()):
            yield ShownText(row.event.value or "", box, is_data=True)
        yield from _target_texts(target)
    for row in list(screenshot.concluded_events.select_related("screen_after")):
        screen = row.screen_after.screen if row.screen_after else Screen()
        yield from _screen_texts(screen, screen.provenance or Provenance())


def _screen_texts(screen: Screen, shot: Provenance) -> Iterator[ShownText]:
    for element in screen.elements:
        if element.rect_px and not element.occluded:
            # The page may have been scrolled between the scan and the screenshot.
            then = to_global(to_document(element.rect_px, screen.provenance or Provenance()), shot)
            yield _element_text(element, to_image(then, shot))


def _target_texts(target: Target) -> Iterator[ShownText]:
    if box := target.box_in_image():
        yield _element_text(target.element, box) if target.element else ShownText(target.label, box)


def _shift_down(texts: Iterable[ShownText], top: int) -> Iterator[ShownText]:
    return (each._replace(box=(each.box[0], each.box[1] + top, *each.box[2:])) for each in texts)


def _element_text(element: Element, box: Rect) -> ShownText:
    """Return the text that an element shows: a field's value, and nothing for a dialog's name."""
    if element.role in FIELD_ROLES | DIALOG_ROLES:
        return ShownText(element.now.value or "", box, is_data=True)
    text = element.text or element.name or ""
    return ShownText(text, box, is_data=text in (element.row or ""))


def _words_within(shown: ShownText, region: Rect) -> list[str]:
    """Return the words in the region. OCR places only whole lines, so positions are estimated by letter."""
    x, _, width, _ = shown.box
    words = [
        each[0]
        for each in re.finditer(r"\S+", shown.text)
        if region[0] <= x + width * (each.start() + each.end()) / 2 / len(shown.text) <= region[0] + region[2]
    ]
    return words if shown.is_read and words else shown.text.split()


def _is_covered(box: Rect, region: Rect) -> bool:
    """Whether the region covers enough of a line to hide a word, and does not merely touch its edge."""
    across, down = overlap(box, region)
    return down >= min(box[3], region[3]) / 2 > 0 and across >= min(box[2], box[3], region[2]) / 2 > 0
