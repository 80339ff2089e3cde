"""Reading screenshots, and drawing on them."""

import base64
import binascii
import io
import math
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageStat

from core import limits
from core.errors import Invalid, TooLarge
from core.screen.events import Event
from core.screen.framing import frame
from core.screen.geometry import Provenance, Rect
from core.screen.targets import Target

FORMATS = ("PNG", "JPEG", "WEBP")
# Larger images cost more tokens, and models read them no better.
MODEL_IMAGE_SIZE = (1280, 1280)
FIELD = "screenshot"
# The colour of the extension's masks.
PAINT = "#c9c9d3"


@dataclass(frozen=True)
class Picture:
    content: bytes
    format: str
    width: int
    height: int


def read_data_url(url: str) -> Picture:
    header, _, encoded = url.strip().partition(",")
    if not (header.lower().startswith("data:image/") and header.lower().endswith(";base64")):
        raise Invalid("Expected a data URL that starts with data:image/png;base64,", field=FIELD)
    encoded = "".join(encoded.split()).rstrip("=")
    if len(encoded) * 3 // 4 > limits.IMAGE_BYTES:
        raise TooLarge(f"The image is larger than {limits.IMAGE_BYTES // limits.MB} MB.", field=FIELD)
    try:
        content = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except (binascii.Error, ValueError):
        raise Invalid("The image is not valid base64.", field=FIELD) from None
    return read_picture(content)


def read_picture(content: bytes) -> Picture:
    """Decodes it whole, since a truncated file has a healthy header."""
    too_many = TooLarge(f"The image has more than {limits.IMAGE_PIXELS:,} pixels.", field=FIELD)
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise too_many
            image.load()
            return Picture(
                content, (image.format or "").replace("MPO", "JPEG").lower(), image.width, image.height
            )
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise Invalid("The image is damaged, or is not a PNG, JPEG or WebP.", field=FIELD) from None


def pictured(event: Event, picture: Picture | None) -> Event:
    """With the size of its screenshot, by which its target is projected onto that."""
    if not (event.target and picture):
        return event
    provenance = (event.target.provenance or Provenance()).but(resolution=(picture.width, picture.height))
    return event.but(target=event.target.but(provenance=provenance))


def opened(content: bytes) -> Image.Image:
    with Image.open(io.BytesIO(content), formats=FORMATS) as image:
        return image.convert("RGB")


def for_model(image: Image.Image) -> Image.Image:
    smaller = image.copy()
    smaller.thumbnail(MODEL_IMAGE_SIZE)
    return smaller


def encoded(image: Image.Image, format: str = "JPEG") -> bytes:
    output = io.BytesIO()
    image.save(output, format, quality=80)
    return output.getvalue()


def marked_jpeg(content: bytes, target: Target | None) -> bytes:
    """The screenshot with a red box around the target."""
    image = opened(content)
    if marker := frame(image.size, target).marker:
        x, y, width, height = marker
        box = (x, y, x + max(width, 1), y + max(height, 1))
        ImageDraw.Draw(image).rectangle(box, outline="red", width=max(3, image.width // 400))
    return encoded(for_model(image))


def without(content: bytes, region: Rect) -> Picture:
    """With a region painted over. A PNG, so that the rest loses nothing however often this is done."""
    image, (x, y, width, height) = opened(content), region
    corners = (math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height))
    ImageDraw.Draw(image).rectangle(corners, fill=PAINT)
    return Picture(encoded(image, "PNG"), "png", image.width, image.height)


def ink_in(image: Image.Image, box: Rect) -> float:
    """The share of a box that is not its background."""
    x, y, width, height = box
    left, top, right, bottom = (
        max(x, 0),
        max(y, 0),
        min(x + width, image.width),
        min(y + height, image.height),
    )
    if right - left < 2 or bottom - top < 2:
        return 0
    inside = image.crop((left, top, right, bottom)).convert("L")
    paper = ImageStat.Stat(inside).median[0]
    drawn = sum(count for shade, count in enumerate(inside.histogram()) if abs(shade - paper) > 60)
    return drawn / (inside.width * inside.height)
