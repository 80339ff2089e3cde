import io
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from PIL.Image import Image

from core import limits
from core.errors import Invalid
from core.messages import say

CODECS = ("vp8", "vp9")


def unavailable_reason() -> str | None:
    return None if find_spec("av") else say("PyAV is not installed. Install Stepmark with its extra `ocr`.")


def frames_at(content: bytes, moments: Sequence[float]) -> Iterator[Image]:
    """Yield the frame that is shown at each moment. The moments are in seconds and ascending."""
    import av

    try:
        with av.open(io.BytesIO(content), "r", format="webm", metadata_errors="replace") as file:
            stream = file.streams.video[0]
            if not stream.codec_context or stream.codec_context.name not in CODECS:
                raise Invalid(say("The video is not in VP8 or VP9."))
            stream.codec_context.options = {"max_pixels": str(limits.IMAGE_PIXELS)}
            frames = file.decode(stream)
            shown, coming = next(frames), next(frames, None)
            for moment in moments:
                while coming and (coming.time or 0) <= moment:
                    shown, coming = coming, next(frames, None)
                yield shown.to_image()
    except (av.FFmpegError, IndexError, StopIteration):
        raise Invalid(say("The video is damaged.")) from None
