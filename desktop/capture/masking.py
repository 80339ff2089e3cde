"""Paints over the private text that OCR reads in a picture, before that leaves this computer.

An app's accessibility does not tell of all that it draws, such as a spreadsheet's cells.
"""

import base64
import io
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from core.screen import ocr
from core.screen.events import Limitation
from core.screen.geometry import Rect, grown
from core.screen.masking import masked
from desktop.capture.snapshots import data_url_of, paint

# OCR scales a picture's short side up to hundreds of pixels, so a strip is padded to this share of its
# length.
LEAST_ASPECT = 1 / 3
# Around a change, so that no line is cut in half. In pixels.
LINE_HEIGHT = 60
# The empty pixels that stay on each side of anything drawn.
MARGIN = 16
# Compression changes a colour's channel by less.
NOISE = 24


def what_is_missing() -> Limitation | None:
    reason = "It has no pictures or video, since they could not be masked."
    return Limitation(reason=reason, remedy=problem) if (problem := ocr.import_problem()) else None


@cache
def load_ocr() -> None:
    """Loading holds up every thread for seconds, which would lose a recording's first steps."""
    if not what_is_missing():
        image = Image.new("RGB", (200, 200), "white")
        ImageDraw.Draw(image).text((10, 10), "Stepmark", "black", font_size=32)
        ocr.read_boxes(image)


def masked_picture(data_url: str | None) -> str | None:
    """Return None for one that cannot be masked."""
    if data_url is None or what_is_missing():
        return None
    return _masked(data_url)


@lru_cache(maxsize=1)  # While the server is away, the same picture is sent again and again.
def _masked(data_url: str) -> str:
    image = Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB")
    if not (boxes := _private_boxes(image)):
        return data_url
    paint(image, (0, 0, *image.size), boxes)
    return data_url_of(image)


class FrameMasker:
    """Reads only the rows of a video's frame that differ from the one before."""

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
    """Return each line with private text, however unsure OCR is of it, since a misread address is still one.

    OCR overlooks a line that has much empty space around it, so it reads the picture without that space.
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
        if masked(text) != text and x < len(columns) and y < len(rows):
            left, right = columns.take([int(x), int(x + width)], mode="clip").tolist()
            top, bottom = rows.take([int(y), int(y + height)], mode="clip").tolist()
            boxes.append(grown((left, top, right - left, bottom - top), 2))
    return boxes


def _without_gaps(pixels: np.ndarray) -> np.ndarray:
    """Return the indexes of the rows that lie near one that differs from the row above it."""
    changes = np.abs(np.diff(pixels.astype(np.int16), axis=0, prepend=-255)).max(axis=(1, 2)) > NOISE
    near = np.convolve(changes, np.ones(2 * MARGIN + 1))[MARGIN:-MARGIN]
    return np.flatnonzero(near)
