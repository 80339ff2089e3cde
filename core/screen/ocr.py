"""Local OCR with RapidOCR, shared by the server and the desktop client."""

import hashlib
import logging
import os
import threading
from functools import cache
from typing import Any

from PIL.Image import Image, new

from core.messages import say
from core.screen.geometry import Rect

# Concurrent readings would only slow each other down.
_one_at_a_time = threading.Lock()
REMEMBERED_LINES = 5000


def read_boxes(image: Image) -> list[tuple[str, Rect, float]]:
    """Return each line's text, box and score."""
    with _one_at_a_time:
        result = _engine()(image, use_det=True)
    lines = []
    found = zip(result.boxes, result.txts, result.scores, strict=True) if result.txts else ()
    for corners, text, score in found:
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        lines.append((text, (left, top, right - left, bottom - top), score))
    return lines


def read_line(image: Image) -> tuple[str, float]:
    """Return the text and score of a picture that shows a single line."""
    with _one_at_a_time:
        result = _engine()(image, use_det=False)
    return (result.txts[0], result.scores[0]) if result.txts else ("", 0)


def unknown_letters(text: str) -> str:
    """Return the letters of the text that the model cannot read."""
    read_line(new("RGB", (90, 30)))  # The model is loaded when it is first used.
    known = set(_engine().text_rec.postprocess_op.character)
    return "".join(dict.fromkeys(each for each in text if each.isalpha() and each not in known))


@cache
def import_problem() -> str | None:
    # onnxruntime reads this once, as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime  # noqa: F401
        from rapidocr import RapidOCR  # noqa: F401
    except ModuleNotFoundError:
        return say("OCR is not installed. Install Stepmark with its extra `ocr`.")
    except ImportError as error:
        return say("OCR cannot start ({error}). On Debian it needs libgl1 and libglib2.0-0.", error=error)
    return None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR
    from rapidocr.ch_ppocr_rec import TextRecOutput

    class Engine(RapidOCR):
        """Reads each line once. A screenshot shares most of its lines with the one before it."""

        lines: dict[object, tuple[str, float]] = {}

        def recognize_txt(self, img: list[Any]) -> Any:
            if len(self.lines) > REMEMBERED_LINES:
                self.lines.clear()
            words: Any = (None,) * len(img)
            texts, scores = zip(*map(self._read, img), strict=True)
            return TextRecOutput(img, texts, list(scores), words, 0)

        def _read(self, line: Any) -> tuple[str, float]:
            if (key := (line.shape, hashlib.blake2b(line.tobytes()).digest())) not in self.lines:
                result: Any = super().recognize_txt([line])
                self.lines[key] = result.txts[0], result.scores[0]
            return self.lines[key]

    logging.getLogger("RapidOCR").propagate = False
    # Half of the cores, so that the server still answers.
    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": max((os.cpu_count() or 1) // 2, 1)}
    return Engine(params={"Global.log_level": "error", "Global.use_cls": False, **threads})
