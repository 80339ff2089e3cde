"""A step's screenshot as the portal shows it, as one image. What is cropped away is not in it."""

import io
from functools import cache
from itertools import groupby
from pathlib import Path

from django.conf import settings
from PIL import ImageDraw, ImageFont

from core.screen.framing import Caption, Framing
from procedures.models import Step
from recorder.images import encoded, opened

# The build puts them there. A character is set in the first that has it.
FONTS = ("latin", "latin-ext", "vietnamese", "cyrillic", "greek", "arabic", "chinese-simplified")
# Sharp across a printed page.
SIZE = (1600, 1600)
ACCENT, INK = "#5b4bdb", "#d92d20"


def font_path(name: str) -> Path:
    return Path(settings.ASSETS_DIR, "static/dist/fonts", f"{name}.woff")


def jpeg_of(step: Step) -> bytes | None:
    if not (step.screenshot and (framing := step.framing)):
        return None
    image = opened(step.screenshot.content())
    draw, (left, top, width, height) = ImageDraw.Draw(image), framing.view
    _draw_marker(draw, framing)
    for colour, stroke in (("white", framing.line + 4), (INK, framing.line)):
        for points in framing.arrows:
            draw.line(points, colour, stroke, joint="curve")
    for caption in framing.markup.captions:
        _write(draw, caption, framing.letters)
    view = image.crop((left, top, left + max(width, 1), top + max(height, 1)))
    view.thumbnail(SIZE)
    return encoded(view)


def _draw_marker(draw: ImageDraw.ImageDraw, framing: Framing) -> None:
    if framing.marker:
        (x, y, across, down), line = framing.marker, max(2, framing.view[2] // 230)
        for colour, margin, stroke in (("white", line + 1, line + 2), (ACCENT, line, line)):
            box = (x - margin, y - margin, x + max(across, 1) + margin, y + max(down, 1) + margin)
            draw.rounded_rectangle(box, framing.corner_radius + margin, outline=colour, width=stroke)


def _write(draw: ImageDraw.ImageDraw, caption: Caption, size: int) -> None:
    x, y = map(float, caption.at)
    name, runs = FONTS[0], []
    for char in " ".join(caption.text.split()):
        name = next((each for each in (name, *FONTS) if ord(char) in _characters_of(each)), name)
        runs.append((name, char))
    for name, run in groupby(runs, lambda each: each[0]):
        text, font = "".join(char for _, char in run), ImageFont.truetype(font_path(name), size)
        draw.text((x, y), text, "white", font, "ls", stroke_width=max(2, size // 6), stroke_fill="white")
        draw.text((x, y), text, INK, font, "ls", stroke_width=size / 50, stroke_fill=INK)
        x += font.getlength(text)


@cache
def _characters_of(name: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont  # Slow to import, and most steps have no caption.

    return frozenset(TTFont(io.BytesIO(font_path(name).read_bytes())).getBestCmap() or ())
