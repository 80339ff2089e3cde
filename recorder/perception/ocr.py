"""Reads the text in a screenshot, on this machine, with RapidOCR."""

import logging
import os
import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings

from core import limits
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.geometry import Provenance, from_image
from core.screen.targets import OcrAnchor
from recorder.images import Picture, opened

# Below this it is usually an icon that was taken for a letter.
LEAST_SCORE = 0.8

# Readings side by side would only slow each other.
_one_at_a_time = threading.Lock()


def is_available() -> bool:
    return what_is_missing() is None


def what_is_missing() -> str | None:
    return _import_problem() if settings.OCR else "OCR is turned off by STEPMARK_OCR."


def read_lines(content: bytes) -> list[OcrAnchor]:
    """In the image's own pixels."""
    image = opened(content)
    # RapidOCR scales the short side up to hundreds of pixels, which would make a sliver enormous.
    if min(image.size) * 20 < max(image.size):
        return []
    with _one_at_a_time:
        result = _engine()(image)
    lines = []
    for corners, text, score in (
        zip(result.boxes, result.txts, result.scores, strict=True) if result.txts else ()
    ):
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        if score >= LEAST_SCORE and any(map(str.isalnum, text)):
            rect = (left, top, right - left, bottom - top)
            lines.append(OcrAnchor(text=text.strip()[: limits.TEXT_CHARS], rect_px=rect))
    return lines


def with_text(screen: Screen, picture: Picture) -> Screen:
    """The screen, with each line in its screenshot as a further element."""
    provenance = (screen.provenance or Provenance()).but(resolution=(picture.width, picture.height))
    lines = as_elements(read_lines(picture.content), provenance)
    return screen.but(elements=[*screen.elements, *lines][: limits.SCREEN_ELEMENTS], text_read=True)


def as_elements(lines: Iterable[OcrAnchor], provenance: Provenance) -> list[Element]:
    return [
        Element(tag=READ_TEXT, name=line.text, rect_px=from_image(line.rect_px, provenance))
        for line in lines
        if line.rect_px
    ]


@cache
def _import_problem() -> str | None:
    # onnxruntime reads this once, as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime  # noqa: F401
        from rapidocr import RapidOCR  # noqa: F401
    except ModuleNotFoundError:
        return "OCR is not installed. Install Stepmark with its extra `ocr`."
    except ImportError as error:
        return f"OCR cannot start ({error}). On Debian it needs libgl1 and libglib2.0-0."
    return None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    logging.getLogger("RapidOCR").propagate = False
    # Half of the cores, so that the server still answers.
    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": max((os.cpu_count() or 1) // 2, 1)}
    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, **threads})
