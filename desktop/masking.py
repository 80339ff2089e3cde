"""Paints over the private text that OCR reads in a picture, before that leaves this computer.

An app's accessibility does not tell of all that it draws, such as a spreadsheet's cells.
"""

import base64
import io
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageOps

from core import ocr
from core.screen.events import Limitation
from core.screen.geometry import Rect, grown
from core.screen.masking import masked
from desktop.watching.sights import data_url_of, paint

# OCR scales a picture's short side up to hundreds of pixels, so a strip is padded to this share of its
# length.
LEAST_ASPECT = 1 / 3
# Around a change, so that no line is cut in half. In pixels.
LINE_HEIGHT = 60


def what_is_missing() -> Limitation | None:
    reason = "It has no pictures or video, since they could not be masked."
    return Limitation(reason=reason, remedy=problem) if (problem := ocr.import_problem()) else None


def masked_picture(data_url: str | None) -> str | None:
    """Return None for one that cannot be masked."""
    if data_url is None or what_is_missing():
        return None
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
    """However unsure OCR is of a line, since a misread address is still one."""
    least = round(max(image.size) * LEAST_ASPECT)
    padded = ImageOps.expand(
        image, (0, 0, max(least - image.width, 0), max(least - image.height, 0)), "white"
    )
    return [grown(box, 2) for text, box, _ in ocr.read_boxes(padded) if masked(text) != text]
