"""Local OCR of screenshots, with RapidOCR in a process of its own."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from django.conf import settings
from PIL.Image import Image

from core import limits
from core.messages import say
from core.screen import ocr
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.geometry import Provenance, from_image
from core.screen.masking import mask_private_text
from core.screen.targets import OcrAnchor
from infra.worker_process import WorkerProcess
from recorder.images import Picture, open_rgb

# Text with a lower score is usually an icon that was taken for a letter.
MIN_SCORE = 0.8
# The contrast in grey levels that counts as ink, and the gap, in line heights, that splits a line.
INK, GAP = 50, 0.55

_in_ocr_process = WorkerProcess(limits.OCR_IDLE_SECONDS)


def is_available() -> bool:
    return unavailable_reason() is None


def unavailable_reason() -> str | None:
    return _import_problem() if settings.OCR else say("OCR is turned off by STEPMARK_OCR.")


@cache
def _import_problem() -> str | None:
    return _in_ocr_process(ocr.import_problem)


def can_read(text: str) -> bool:
    return not (is_available() and _in_ocr_process(ocr.unknown_letters, text))


def read_lines(content: bytes, *, is_desktop: bool = False) -> list[OcrAnchor]:
    """Return the lines in the image's pixels. A desktop app's are split at gaps, as in a menu bar."""
    image = open_rgb(content)
    # RapidOCR scales the short side up to hundreds of pixels, which would make a sliver enormous.
    if min(image.size) * 20 < max(image.size):
        return []
    lines = [
        OcrAnchor(text=text.strip()[: limits.TEXT_CHARS], rect_px=rect)
        for text, rect, score in _in_ocr_process(ocr.read_boxes, image)
        if score >= MIN_SCORE and any(map(str.isalnum, text))
    ]
    return [part for line in lines for part in _split_at_gaps(line, image)] if is_desktop else lines


def _split_at_gaps(line: OcrAnchor, image: Image) -> list[OcrAnchor]:
    x, y, width, height = map(round, line.rect_px or (0, 0, 0, 0))
    middle = np.asarray(image.crop((x, y + height // 4, x + width, y + height - height // 4)).convert("L"))
    inked = np.flatnonzero(np.ptp(middle, axis=0) > INK) if middle.size else np.empty(0)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > GAP * height) + 1)
    if len(runs) < 2:
        return [line]
    parts = []
    for run in runs:
        left, right = x + int(run[0]) - height // 6, x + int(run[-1]) + height // 6
        text, score = _in_ocr_process(ocr.read_line, image.crop((left, y, right + 1, y + height)))
        if score >= MIN_SCORE and any(map(str.isalnum, text := text.strip())):
            rect = (left, y, right + 1 - left, height)
            parts.append(OcrAnchor(text=text[: limits.TEXT_CHARS], rect_px=rect))
    # Keep a private line whole, since a grouped number is not recognised in parts.
    return [line] if mask_private_text(line.text) != line.text else parts or [line]


def with_text(screen: Screen, picture: Picture) -> Screen:
    """Return the screen with each line of text in its screenshot as a further element."""
    provenance = (screen.provenance or Provenance()).replace(resolution=(picture.width, picture.height))
    read = read_lines(picture.content, is_desktop=bool(screen.app))
    safe = (each.replace(text=mask_private_text(each.text)) if screen.app else each for each in read)
    lines = as_elements(safe, provenance)
    return screen.replace(elements=[*screen.elements, *lines][: limits.SCREEN_ELEMENTS], text_read=True)


def as_elements(lines: Iterable[OcrAnchor], provenance: Provenance) -> list[Element]:
    placed = ((line.text, line.rect_px) for line in lines if line.rect_px)
    return [Element(tag=READ_TEXT, name=text, rect_px=from_image(rect, provenance)) for text, rect in placed]
