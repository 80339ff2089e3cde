"""Recording of a region of the desktop as video clips."""

import base64
import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import cast
from uuid import uuid4

from PIL import Image

from core import limits
from core.messages import say
from core.protocol.uploads import ClipUpload
from core.screen.geometry import Region
from desktop.capture.snapshots import PAINT
from desktop.loops import repeating
from desktop.platforms.interface import Unavailable

FRAME_SECONDS = 0.1
# A larger region is scaled down, since encoding it would take a whole CPU core.
MAX_PIXELS = 1920 * 1200
ENCODER = "libvpx"
# Quick, sharp enough to read, and with a key frame every three seconds for seeking.
OPTIONS = {"deadline": "realtime", "cpu-used": "8", "crf": "8", "b": "2M", "g": "30", "lag-in-frames": "0"}
MILLISECOND = Fraction(1, 1000)


@contextmanager
def recording_video(
    region: Region, take_frame: Callable[[], Image.Image], on_clip: Callable[[ClipUpload], None]
) -> Iterator[None]:
    """Record clips during the block. Raise Unavailable if the encoder is missing."""
    encoder = ClipEncoder(region, Image.new("RGB", (int(region[2]), int(region[3])), PAINT))

    def add_frame() -> None:
        nonlocal encoder
        began, image = time.time(), take_frame()
        if encoder.is_full:
            full, encoder = encoder, ClipEncoder(region, image)
            on_clip(full.finish(encoder.began_at))
        else:
            encoder.add(image, began)
        time.sleep(max(began + FRAME_SECONDS - time.time(), 0))

    try:
        with repeating(add_frame, 0):
            yield
    finally:
        on_clip(encoder.finish(time.time()))


class ClipEncoder:
    def __init__(self, region: Region, first: Image.Image) -> None:
        try:
            import av

            av.Codec(ENCODER, "w")
        except (ImportError, ValueError):
            remedy = say("Install PyAV from its wheel, as Stepmark’s extra `desktop` does.")
            raise Unavailable(say("There is no video, since its encoder is missing."), remedy) from None
        scale = min((MAX_PIXELS / (region[2] * region[3])) ** 0.5, 1)
        self._region = region
        self._size = max(round(region[2] * scale), 2), max(round(region[3] * scale), 2)
        self.began_at, self._output, self._to_frame = time.time(), io.BytesIO(), av.VideoFrame.from_image
        self._file = av.open(self._output, "w", format="webm")
        stream = self._file.add_stream(ENCODER, round(1 / FRAME_SECONDS), OPTIONS)
        self._stream = cast("av.VideoStream", stream)
        self._stream.width, self._stream.height = self._size
        self._stream.codec_context.time_base = MILLISECOND
        self._shown_at = -1
        self.add(first, self.began_at)

    @property
    def is_full(self) -> bool:
        is_long = time.time() - self.began_at >= limits.CLIP_SECONDS
        return is_long or self._output.tell() > limits.CLIP_BYTES / 2

    def add(self, image: Image.Image, at: float) -> None:
        frame, self._last = self._to_frame(image), image
        self._shown_at = max(round((at - self.began_at) * 1000), self._shown_at + 1)
        frame.pts, frame.time_base = self._shown_at, MILLISECOND
        self._file.mux(self._stream.encode(frame))

    def finish(self, at: float) -> ClipUpload:
        # Repeat the last frame, since masking may have taken seconds and a player stops at the last one.
        self.add(self._last, at)
        self._file.mux(self._stream.encode(None))
        self._file.close()
        return ClipUpload(
            id=str(uuid4()),
            timestamp=self.began_at * 1000,
            seconds=min(max(at - self.began_at, FRAME_SECONDS), 2 * limits.CLIP_SECONDS),
            crop_region=self._region,
            resolution=self._size,
            video=f"data:video/webm;base64,{base64.b64encode(self._output.getvalue()).decode()}",
        )
