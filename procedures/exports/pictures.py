"""A step's screenshot as one JPEG, with its markup drawn and its cropped parts removed."""

import math
from collections.abc import Iterator
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont, features

from core.screen.framing import Framing
from procedures.exports.fonts import FONTS, find_font, font_path, to_printable
from procedures.models import Step
from recorder.images import open_rgb, to_bytes

# Large enough to be sharp across a printed page.
SIZE = (1600, 1600)
ACCENT, INK = "#5b4bdb", "#d92d20"
# Pillow's lines have hard edges, so arrows are drawn up to 4 times as large, on at most this many pixels.
FINE_PIXELS = 16_000_000


def render_jpeg(step: Step) -> bytes | None:
    if not (step.screenshot and (framing := step.framing)):
        return None
    image = open_rgb(step.screenshot.content())
    draw, (left, top, width, height) = ImageDraw.Draw(image), framing.view
    _draw_marker(draw, framing)
    view = image.crop((left, top, left + max(width, 1), top + max(height, 1)))
    if framing.arrows:
        for colour, stroke in (("white", framing.line + 4), (INK, framing.line)):
            view.paste(colour, mask=_draw_arrow_mask(framing, view.size, stroke))
    for caption in framing.markup.captions:
        x, y = caption.at
        _draw_caption(ImageDraw.Draw(view), caption.text, (x - left, y - top), framing.letters)
    view.thumbnail(SIZE)
    return to_bytes(view)


def _draw_marker(draw: ImageDraw.ImageDraw, framing: Framing) -> None:
    if framing.marker:
        (x, y, across, down), line = framing.marker, max(2, framing.view[2] // 230)
        for colour, margin, stroke in (("white", line + 1, line + 2), (ACCENT, line, line)):
            box = (x - margin, y - margin, x + max(across, 1) + margin, y + max(down, 1) + margin)
            draw.rounded_rectangle(box, framing.corner_radius + margin, outline=colour, width=stroke)


def _draw_arrow_mask(framing: Framing, size: tuple[int, int], stroke: int) -> Image.Image:
    scale = max(1, min(4, math.isqrt(FINE_PIXELS // (size[0] * size[1]))))
    mask, (left, top, *_) = Image.new("L", (size[0] * scale, size[1] * scale)), framing.view
    draw = ImageDraw.Draw(mask)
    for arrow in framing.arrows:
        points = [((x - left) * scale, (y - top) * scale) for x, y in arrow]
        draw.line(points, 255, stroke * scale)
        for point in points:
            draw.circle(point, (stroke * scale - 1) / 2, 255)
    return mask.reduce(scale)


def _draw_caption(draw: ImageDraw.ImageDraw, text: str, at: tuple[int, int], size: int) -> None:
    """Draw outlined text. All outlines come first, or one would cover the end of the run before it."""
    runs, can_shape = list(_runs(to_printable(" ".join(text.split())))), features.check("raqm")
    for fill, stroke in (("white", max(2, size // 6)), (INK, size / 50)):
        x = float(at[0])
        for name, is_reversed, shown in runs:
            font = ImageFont.truetype(font_path(name), size)
            words, direction = (shown[::-1], "rtl") if is_reversed and can_shape else (shown, None)
            draw.text(
                (x, at[1]),
                words,
                fill,
                font,
                "ls",
                direction=direction,
                stroke_width=stroke,
                stroke_fill=fill,
            )
            x += font.getlength(words, direction=direction)


def _runs(text: str) -> Iterator[tuple[str, bool, str]]:
    """Yield runs in visual order: the font, whether it reads right to left, and the characters."""
    from fpdf.bidi import BidiParagraph  # Slow to import, and most steps have no caption.

    chars = BidiParagraph(text).reorder_resolved_levels() if text else ()
    for (name, level), run in groupby(chars, lambda each: (find_font(each.character), each.embedding_level)):
        yield name or FONTS[0], level % 2 == 1, "".join(each.character for each in run)
