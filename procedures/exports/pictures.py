"""A step's screenshot as one picture, with its markup drawn and its cropped parts removed."""

import math

from PIL import Image, ImageDraw

from core.screen.framing import Box, Framing, Markup
from procedures.exports.typesetting import is_right_to_left, to_image
from procedures.models import Step
from recorder.images import Picture, open_rgb, to_bytes

# Large enough to be sharp across a printed page. A JPEG cannot be taller.
SIZE = (1600, 65_000)
# A picture with no marks is passed on as it is, if it is smaller than this.
UNCHANGED_BYTES = 1_000_000
ACCENT, INK = "#5b4bdb", "#d92d20"
# Pillow's lines have hard edges, so arrows are drawn up to 4 times as large, on at most this many pixels.
FINE_PIXELS = 16_000_000


def render_picture(step: Step) -> Picture | None:
    if not ((shot := step.screenshot) and (framing := step.framing)):
        return None
    is_unmarked = framing == Framing((0, 0, shot.width, shot.height), markup=Markup())
    if is_unmarked and shot.content_type != "image/webp" and len(content := shot.content()) < UNCHANGED_BYTES:
        return Picture(content, shot.content_type.removeprefix("image/"), shot.width, shot.height)
    view = draw_markup(open_rgb(shot.content()), framing, framing.view)
    view.thumbnail(SIZE)
    return Picture(to_bytes(view), "jpeg", *view.size)


def draw_markup(image: Image.Image, framing: Framing, part: Box) -> Image.Image:
    """Return a part of the image, with the marker, the arrows and the captions."""
    _draw_marker(ImageDraw.Draw(image), framing)
    left, top, width, height = part
    view = image.crop((left, top, left + max(width, 1), top + max(height, 1)))
    if framing.arrows:
        for colour, stroke in (("white", framing.line + 4), (INK, framing.line)):
            view.paste(colour, mask=_draw_arrow_mask(framing, part, stroke))
    for caption in framing.markup.captions:
        (x, y), size, text = caption.at, framing.letters, " ".join(caption.text.split())
        words = to_image("caption", text=text, size=size, colour=INK, rtl=is_right_to_left(text))
        view.paste(words, (x - left - size // 2, y - top - size * 3 // 2), words)
    return view


def _draw_marker(draw: ImageDraw.ImageDraw, framing: Framing) -> None:
    if framing.marker:
        (x, y, across, down), line = framing.marker, max(2, framing.view[2] // 230)
        for colour, margin, stroke in (("white", line + 1, line + 2), (ACCENT, line, line)):
            box = (x - margin, y - margin, x + max(across, 1) + margin, y + max(down, 1) + margin)
            draw.rounded_rectangle(box, framing.corner_radius + margin, outline=colour, width=stroke)


def _draw_arrow_mask(framing: Framing, part: Box, stroke: int) -> Image.Image:
    left, top, *size = part
    scale = max(1, min(4, math.isqrt(FINE_PIXELS // (size[0] * size[1]))))
    mask = Image.new("L", (size[0] * scale, size[1] * scale))
    draw = ImageDraw.Draw(mask)
    for arrow in framing.arrows:
        points = [((x - left) * scale, (y - top) * scale) for x, y in arrow]
        draw.line(points, 255, stroke * scale)
        for point in points:
            draw.circle(point, (stroke * scale - 1) / 2, 255)
    return mask.reduce(scale)
