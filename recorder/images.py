"""Reading screenshots, and drawing on them."""

import base64
import io
import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PIL import Image, ImageDraw, ImageStat

from core import limits
from core.errors import Invalid, TooLarge
from core.messages import say
from core.screen.events import Event
from core.screen.framing import Box, frame_target
from core.screen.geometry import Provenance, Rect
from core.screen.targets import Target
from recorder.normalising import is_normalised, normalise

FORMATS = ("PNG", "JPEG", "WEBP")
# Larger images cost more tokens, and models read them no better.
MODEL_IMAGE_SIZE = (1280, 1280)
THUMBNAIL_SIZE = (640, 640)
WEBP_MAX_SIDE = 16383
FIELD = "screenshot"
TOO_MANY_PIXELS = say("The image has more than {most:,} pixels.", most=limits.IMAGE_PIXELS)
# The colour of the extension's masks.
PAINT = "#c9c9d3"
STACK_GAP = 24

Edit = Callable[[Image.Image], Image.Image]
# One picture is normalised at a time, since the largest takes 360 MB.
_decoding = threading.Lock()


@dataclass(frozen=True)
class Picture:
    content: bytes
    format: str
    width: int
    height: int


def read_data_url(url: str) -> Picture:
    return read_picture(decode_data_url(url, "image", limits.IMAGE_BYTES, FIELD))


def decode_data_url(data_url: str, kind: Literal["image", "video"], max_bytes: int, field: str) -> bytes:
    header, _, encoded = data_url.strip().partition(",")
    if not (header.lower().startswith(f"data:{kind}/") and header.lower().endswith(";base64")):
        example = "image/png" if kind == "image" else "video/webm"
        raise Invalid(
            say("Expected a data URL that starts with {start}", start=f"data:{example};base64,"), field=field
        )
    encoded = "".join(encoded.split()).rstrip("=")
    if len(encoded) * 3 // 4 > max_bytes:
        size = max_bytes // limits.MB
        if kind == "image":
            raise TooLarge(say("The image is larger than {size} MB.", size=size), field=field)
        raise TooLarge(say("The video is larger than {size} MB.", size=size), field=field)
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        if kind == "image":
            raise Invalid(say("The image is not valid base64."), field=field) from None
        raise Invalid(say("The video is not valid base64."), field=field) from None


def read_picture(content: bytes, formats: Sequence[str] = FORMATS, edit: Edit | None = None) -> Picture:
    """Return the picture as it is stored: upright, opaque and without metadata."""
    # The whole file is read, since a truncated one has a valid header.
    too_many = TooLarge(TOO_MANY_PIXELS, field=FIELD)
    try:
        with Image.open(io.BytesIO(content), formats=list(formats)) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise too_many
            if not edit and is_normalised(image, content):
                picture = Picture(content, (image.format or "").lower(), *image.size)
                image.draft(None, (1, 1))  # A JPEG can be read through at an eighth of its size.
                if image.format != "PNG":
                    image.load()
                return picture
            is_a_photo = image.format in ("JPEG", "MPO")
            with _decoding:
                plain = normalise(edit(image) if edit else image)
                return to_picture(plain, "JPEG" if is_a_photo else "PNG")
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise Invalid(say("The image is damaged, or is not a PNG, JPEG or WebP."), field=FIELD) from None


def to_picture(image: Image.Image, format: str = "PNG") -> Picture:
    """Encode an image. A PNG that would be too large to import again becomes a JPEG."""
    image.save(output := io.BytesIO(), format, quality=92, icc_profile=None, comment=b"")
    if format == "PNG" and output.tell() > limits.IMAGE_BYTES:
        return to_picture(image, "JPEG")
    return Picture(output.getvalue(), format.lower(), *image.size)


def blank_outside(content: bytes, crop: Box | None) -> Image.Image:
    """Return the image at its full size, but blank outside the crop."""
    image = open_rgb(content)
    if crop is None:
        return image
    blank, (left, top, width, height) = Image.new("RGB", image.size, "white"), crop
    blank.paste(image.crop((left, top, left + width, top + height)), (left, top))
    return blank


def stack_images(first: Image.Image, second: Image.Image) -> tuple[Picture, int]:
    """Return one picture with the second image below the first, and the second's top edge in it."""
    top = first.height + STACK_GAP
    if (width := max(first.width, second.width)) * (top + second.height) > limits.IMAGE_PIXELS:
        message = say("Together their pictures have more than {most:,} pixels.", most=limits.IMAGE_PIXELS)
        raise TooLarge(message, field="step")
    both = Image.new("RGB", (width, top + second.height), "white")
    both.paste(first)
    both.paste(second, (0, top))
    return to_picture(both), top


def with_resolution(event: Event, picture: Picture | None) -> Event:
    """Return the event with its screenshot's size, which is needed to project its target onto it."""
    if not (event.target and picture):
        return event
    provenance = (event.target.provenance or Provenance()).replace(resolution=(picture.width, picture.height))
    return event.replace(target=event.target.replace(provenance=provenance))


def open_rgb(content: bytes) -> Image.Image:
    with Image.open(io.BytesIO(content), formats=FORMATS) as image:
        plain = image.convert("RGB")
    plain.info.clear()
    return plain


def shrink_for_model(image: Image.Image) -> Image.Image:
    smaller = image.copy()
    smaller.thumbnail(MODEL_IMAGE_SIZE)
    return smaller


def to_bytes(image: Image.Image, format: str = "JPEG") -> bytes:
    image.save(output := io.BytesIO(), format, quality=80)
    return output.getvalue()


def create_thumbnail(content: bytes) -> Picture:
    image = open_rgb(content)
    image.thumbnail(THUMBNAIL_SIZE)
    return Picture(to_bytes(image, "WEBP"), "webp", image.width, image.height)


def compress_losslessly(content: bytes) -> Picture | None:
    image, output = open_rgb(content), io.BytesIO()
    if max(image.size) > WEBP_MAX_SIDE:
        return None
    image.save(output, "WEBP", lossless=True)
    return Picture(output.getvalue(), "webp", *image.size) if output.tell() < len(content) else None


def marked_jpeg(content: bytes, target: Target | None) -> bytes:
    """Return the screenshot for a model, with a red box around the target."""
    image = open_rgb(content)
    if marker := frame_target(image.size, target).marker:
        x, y, width, height = marker
        box = (x, y, x + max(width, 1), y + max(height, 1))
        ImageDraw.Draw(image).rectangle(box, outline="red", width=max(3, image.width // 400))
    return to_bytes(shrink_for_model(image))


def paint_regions(content: bytes, *regions: Rect) -> Picture:
    """Paint over the regions. The result is a PNG, so that repeating this loses no quality."""
    image = open_rgb(content)
    for x, y, width, height in regions:
        corners = (math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height))
        ImageDraw.Draw(image).rectangle(corners, fill=PAINT)
    return to_picture(image)


def ink_share(image: Image.Image, box: Rect) -> float:
    """Return the share of a box's pixels that differ from its background."""
    x, y, width, height = box
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, image.width), min(y + height, image.height)
    if right - left < 2 or bottom - top < 2:
        return 0
    inside = image.crop((left, top, right, bottom)).convert("L")
    background = ImageStat.Stat(inside).median[0]
    drawn = sum(count for shade, count in enumerate(inside.histogram()) if abs(shade - background) > 60)
    return drawn / (inside.width * inside.height)
