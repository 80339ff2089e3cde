"""Reads the text in a screenshot, on this machine, with RapidOCR."""

from collections.abc import Iterable

import numpy as np
from django.conf import settings
from PIL.Image import Image

from core import limits
from core.screen import ocr
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.geometry import Provenance, from_image
from core.screen.masking import masked
from core.screen.targets import OcrAnchor
from recorder.images import Picture, opened

# Below this it is usually an icon that was taken for a letter.
LEAST_SCORE = 0.8
# In shades of grey, and of a line's height. The space between two words is narrower.
INK, GAP = 50, 0.55


def is_available() -> bool:
    return what_is_missing() is None


def what_is_missing() -> str | None:
    return ocr.import_problem() if settings.OCR else "OCR is turned off by STEPMARK_OCR."


def can_read(text: str) -> bool:
    return not (is_available() and ocr.unknown_letters(text))


def read_lines(content: bytes, *, of_an_app: bool = False) -> list[OcrAnchor]:
    """In the image's own pixels. In a desktop app, a line may be a whole menu bar, and is cut at its gaps."""
    image = opened(content)
    # RapidOCR scales the short side up to hundreds of pixels, which would make a sliver enormous.
    if min(image.size) * 20 < max(image.size):
        return []
    lines = [
        OcrAnchor(text=text.strip()[: limits.TEXT_CHARS], rect_px=rect)
        for text, rect, score in ocr.read_boxes(image)
        if score >= LEAST_SCORE and any(map(str.isalnum, text))
    ]
    return [part for line in lines for part in _parts_of(line, image)] if of_an_app else lines


def _parts_of(line: OcrAnchor, image: Image) -> list[OcrAnchor]:
    x, y, width, height = map(round, line.rect_px or (0, 0, 0, 0))
    middle = np.asarray(image.crop((x, y + height // 4, x + width, y + height - height // 4)).convert("L"))
    inked = np.flatnonzero(np.ptp(middle, axis=0) > INK) if middle.size else np.empty(0)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > GAP * height) + 1)
    if len(runs) < 2:
        return [line]
    parts = []
    for run in runs:
        left, right = x + int(run[0]) - height // 6, x + int(run[-1]) + height // 6
        text, score = ocr.read_line(image.crop((left, y, right + 1, y + height)))
        if score >= LEAST_SCORE and any(map(str.isalnum, text := text.strip())):
            parts.append(
                OcrAnchor(text=text[: limits.TEXT_CHARS], rect_px=(left, y, right + 1 - left, height))
            )
    # A number in groups is private only as a whole.
    return [line] if masked(line.text) != line.text else parts or [line]


def with_text(screen: Screen, picture: Picture) -> Screen:
    """The screen, with each line in its screenshot as a further element."""
    provenance = (screen.provenance or Provenance()).replace(resolution=(picture.width, picture.height))
    read = read_lines(picture.content, of_an_app=bool(screen.app))
    lines = as_elements(
        (each.replace(text=masked(each.text)) if screen.app else each for each in read), provenance
    )
    return screen.replace(elements=[*screen.elements, *lines][: limits.SCREEN_ELEMENTS], text_read=True)


def as_elements(lines: Iterable[OcrAnchor], provenance: Provenance) -> list[Element]:
    return [
        Element(tag=READ_TEXT, name=line.text, rect_px=from_image(line.rect_px, provenance))
        for line in lines
        if line.rect_px
    ]
