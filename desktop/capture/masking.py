"""Masking of the private text that OCR finds in a picture, before the picture leaves this computer.

Accessibility APIs do not report everything that an app draws, such as a spreadsheet's cells.
"""

import base64
import io
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from core.messages import say
from core.screen import ocr
from core.screen.events import Limitation
from core.screen.geometry import Rect, grown
from core.screen.masking import mask_private_text
from desktop.capture.snapshots import paint, to_data_url
from desktop.platforms.interface import create_limitation

# OCR enlarges a picture's short side, so a thin strip is padded to this share of its length.
LEAST_ASPECT = 1 / 3
# The pixels that are read above and below a change, so that no line is cut in half.
LINE_HEIGHT = 60
# The empty pixels that stay on each side of anything drawn.
MARGIN = 16
# Compression changes a colour channel by less than this.
NOISE = 24


def ocr_limitation() -> Limitation | None:
    reason = say("It has no pictures or video, since they could not be masked.")
    return create_limitation(reason, problem) if (problem := ocr.import_problem()) else None


@cache
def load_ocr() -> None:
    """Load OCR in advance. Loading blocks every thread for seconds, which would lose the first steps."""
    if not ocr_limitation():
        image = Image.new("RGB", (200, 200), "white")
        ImageDraw.Draw(image).text((10, 10), "Stepmark", "black", font_size=32)
        ocr.read_boxes(image)


def mask_picture(data_url: str | None) -> str | None:
    """Return the picture with private text painted over, or None if it cannot be masked."""
    if data_url is None or ocr_limitation():
        return None
    return _masked(data_url)


@lru_cache(maxsize=1)  # While the server is unreachable, the same picture is retried.
def _masked(data_url: str) -> str:
    image = Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB")
    if not (boxes := _private_boxes(image)):
        return data_url
    paint(image, (0, 0, *image.size), boxes)
    return to_data_url(image)


class FrameMasker:
    """A masker for video, which runs OCR only on the rows that differ from the previous frame."""

    def __init__(self) -> None:
        self._last: Image.Image | None = None
        self._boxes: Sequence[Rect] = ()

    def masked(self, frame: Image.Image) -> Image.Image:
        changed = ImageChops.difference(frame, self._last).getbbox() if self._last else (0, 0, *frame.size)
        if changed:
            top, bottom = max(changed[1] - LINE_HEIGHT, 0), min(changed[3] + LINE_HEIGHT, frame.height)
            kept = [each for each in self._boxes if each[1] + each[3] < changed[1] or each[1] > changed[3]]
            found = _private_boxes(frame.crop((0, top, frame.width, bottom)))
            self._boxes = list({*kept, *((x, y + top, width, height) for x, y, width, height in found)})
        self._last, frame = frame, frame.copy()
        paint(frame, (0, 0, *frame.size), self._boxes)
        return frame


def _private_boxes(image: Image.Image) -> list[Rect]:
    """Return the box of each line with private text, whatever OCR's confidence.

    A misread address is still private. Empty space is removed first, since OCR overlooks isolated lines.
    """
    pixels = np.asarray(image)
    rows, columns = _without_gaps(pixels), _without_gaps(pixels.swapaxes(0, 1))
    dense = pixels[rows][:, columns]
    if np.ptp(dense, axis=(0, 1)).max() <= NOISE:
        return []
    least = round(max(len(rows), len(columns)) * LEAST_ASPECT)
    padding = [(0, max(least - len(rows), 0)), (0, max(least - len(columns), 0)), (0, 0)]
    boxes = []
    for text, (x, y, width, height), _ in ocr.read_boxes(Image.fromarray(np.pad(dense, padding, "wrap"))):
        if mask_private_text(text) != text and x < len(columns) and y < len(rows):
            left, right = columns.take([int(x), int(x + width)], mode="clip").tolist()
            top, bottom = rows.take([int(y), int(y + height)], mode="clip").tolist()
            boxes.append(grown((left, top, right - left, bottom - top), 2))
    return boxes


def _without_gaps(pixels: np.ndarray) -> np.ndarray:
    """Return the indexes of the rows that lie near one that differs from the row above it."""
    changes = np.abs(np.diff(pixels.astype(np.int16), axis=0, prepend=-255)).max(axis=(1, 2)) > NOISE
    near = np.convolve(changes, np.ones(2 * MARGIN + 1))[MARGIN:-MARGIN]
    return np.flatnonzero(near)
