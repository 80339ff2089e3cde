"""Writes a video's frames and narration as an MP4 or a GIF, one scene at a time."""

import io
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from core.errors import Conflict
from core.messages import say
from infra.llm import speech
from procedures.exports.handout import Booklet
from procedures.exports.video.frames import HEIGHT, WIDTH, Painter
from procedures.exports.video.scenes import list_scenes, to_webvtt

MP4_RATE, GIF_RATE, SAMPLE_RATE = 25, 10, 24_000
GIF_SIZE = (848, 477)
PAUSE_SECONDS = 0.7


def write(booklet: Booklet, format: str, path: Path, on_progress: Callable[[int], None]) -> str:
    """Write the video, and return its captions as WebVTT. `on_progress` is given percentages."""
    scenes, seconds = list(list_scenes(booklet)), list[float]()
    with av.open(
        str(path), "w", format, options={"movflags": "+faststart"} if format == "mp4" else {}
    ) as file:
        encoder = _Mp4(file) if format == "mp4" else _Gif(file)
        painter = Painter(booklet.brand, encoder.rate)
        for done, scene in enumerate(scenes):
            on_progress(100 * done // len(scenes))
            sound = _decode(speech.speak(scene.text)) if encoder.audio else np.zeros(0, np.float32)
            count = math.ceil(
                encoder.rate * max(scene.reading_seconds, len(sound) / SAMPLE_RATE + PAUSE_SECONDS)
            )
            encoder.add(
                painter.draw(scene, count),
                np.pad(sound, (0, count * SAMPLE_RATE // encoder.rate - len(sound))),
            )
            seconds.append(count / encoder.rate)
        encoder.finish()
    return to_webvtt(scenes, seconds)


def _decode(wave: bytes) -> np.ndarray:
    resampler = av.AudioResampler("fltp", "mono", SAMPLE_RATE)
    try:
        with av.open(io.BytesIO(wave), "r", "wav") as file:
            frames = [each for frame in (*file.decode(audio=0), None) for each in resampler.resample(frame)]
        return np.concatenate([each.to_ndarray()[0] for each in frames])
    except (av.FFmpegError, ValueError):
        raise Conflict(say("The speech endpoint did not answer with a WAV file.")) from None


class _Encoder:
    rate: int
    video: Any
    audio: Any = None

    def __init__(self, file: Any) -> None:
        self.file, self.count = file, 0

    def _encode(self, frame: av.VideoFrame) -> None:
        frame.pts, frame.time_base = self.count, Fraction(1, self.rate)
        self.file.mux(self.video.encode(frame))

    def finish(self) -> None:
        for stream in filter(None, (self.video, self.audio)):
            self.file.mux(stream.encode())


class _Mp4(_Encoder):
    rate = MP4_RATE

    def __init__(self, file: Any) -> None:
        super().__init__(file)
        # One thread leaves the other cores to the server.
        options = {"preset": "superfast", "crf": "23", "threads": "1"}
        self.video = file.add_stream(
            "libx264", self.rate, options, width=WIDTH, height=HEIGHT, pix_fmt="yuv420p"
        )
        # Players assume BT.709 for HD.
        self.video.colorspace = self.video.color_primaries = self.video.color_trc = 1
        self.audio = file.add_stream("aac", SAMPLE_RATE, layout="mono") if speech.is_configured() else None

    def add(self, images: Iterable[Image.Image], sound: np.ndarray) -> None:
        if self.audio:
            samples = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            samples.rate, samples.pts = SAMPLE_RATE, self.count * SAMPLE_RATE // self.rate
            self.file.mux(self.audio.encode(samples))
        shown = None
        for image in images:
            if image is not shown:
                shown, frame = (
                    image,
                    av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(
                        format="yuv420p", dst_colorspace="ITU709"
                    ),
                )
            self._encode(frame)
            self.count += 1


class _Gif(_Encoder):
    rate = GIF_RATE

    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self.video = file.add_stream("gif", self.rate, width=GIF_SIZE[0], height=GIF_SIZE[1], pix_fmt="pal8")

    def add(self, images: Iterable[Image.Image], sound: np.ndarray) -> None:
        """Add the frames that differ. The last is added again, since a GIF's last frame has no length."""
        shown, frames = None, iter(images)
        image = next(frames, None)
        while image:
            following = next(frames, None)
            if image is not shown or following is None:
                small = image.resize(GIF_SIZE, Image.Resampling.BICUBIC).quantize(
                    method=Image.Quantize.FASTOCTREE
                )
                palette = np.full((256, 4), 255, np.uint8)
                colours = np.array(small.getpalette(), np.uint8).reshape(-1, 3)
                palette[: len(colours), 1:] = colours
                self._encode(av.VideoFrame.from_ndarray((np.asarray(small), palette), "pal8"))  # type: ignore[arg-type]
            shown, image, self.count = image, following, self.count + 1
