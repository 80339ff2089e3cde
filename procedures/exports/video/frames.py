"""Draws a video's frames. On each picture the view zooms to the control, while a pointer moves there."""

import io
from collections.abc import Iterator
from functools import cache
from itertools import repeat

from PIL import Image, ImageDraw

from core.screen.framing import frame_target
from procedures.exports.pictures import draw_markup
from procedures.exports.typesetting import is_right_to_left, to_image
from procedures.exports.video.scenes import Scene
from procedures.models import Step
from recorder.images import open_rgb
from teams.models import Brand

WIDTH, HEIGHT, CAPTION_HEIGHT = 1280, 720, 116
STAGE = (WIDTH, HEIGHT - CAPTION_HEIGHT)
BACKGROUND = "#e9e9ee"
# The seconds into a scene at which each movement begins and ends.
ZOOM, POINTING, CLICK = (0.4, 1.4), (0.2, 1.5), (1.6, 2.0)
# A picture is kept at up to twice the frame's width, so that it stays sharp when zoomed.
MOST_PIXELS = 2 * WIDTH

View = tuple[float, float, float]
"""The left, top and width of the part of a picture that fills the stage."""
Point = tuple[float, float]


class Painter:
    def __init__(self, brand: Brand, rate: int) -> None:
        self.brand, self.rate = brand, rate
        self.pointer: Point = (WIDTH * 0.6, STAGE[1] * 0.75)
        self.stage = Image.new("RGB", STAGE)

    def draw(self, scene: Scene, count: int) -> Iterator[Image.Image]:
        """Yield a scene's frames. While nothing moves, it is the same object each time."""
        layout = "title" if scene.is_title else "caption" if scene.pictured else "step"
        words = to_image(
            "slide",
            layout=layout,
            size=(WIDTH, CAPTION_HEIGHT if scene.pictured else HEIGHT),
            colour=self.brand.accent,
            number=str(scene.number or ""),
            text=scene.text,
            detail=scene.detail,
            rtl=is_right_to_left(scene.text),
        )
        frame = Image.new("RGB", (WIDTH, HEIGHT))
        frame.paste(words, (0, HEIGHT - words.height))
        if scene.is_title and (content := self.brand.logo_png):
            (logo := Image.open(io.BytesIO(content))).thumbnail((320, 64))
            frame.paste(logo, (140, 70))
        if scene.pictured and not scene.continues:
            for self.stage in self._move(scene.pictured, count):  # noqa: B020
                frame.paste(self.stage)
                yield frame.copy()
                count -= 1
        elif scene.pictured:
            frame.paste(self.stage)
        yield from repeat(frame, count)

    def _move(self, step: Step, count: int) -> Iterator[Image.Image]:
        image, first, last, spot = _set_stage(step)
        pans = first[2] == last[2] and first != last
        zoom = (ZOOM[0], count / self.rate - 0.8) if pans else ZOOM
        end, start = max(zoom[1] if first != last else 0, CLICK[1] if spot else 0), self.pointer
        for moment in (at / self.rate for at in range(min(round(end * self.rate) + 1, count))):
            left, top, width = _between(first, last, _progress(moment, zoom))
            box = (
                left,
                top,
                min(left + width, image.width),
                min(top + width * STAGE[1] / WIDTH, image.height),
            )
            stage = image.resize(STAGE, Image.Resampling.BILINEAR, box)
            if spot:
                target = ((spot[0] - left) * WIDTH / width, (spot[1] - top) * WIDTH / width)
                x, y = _between(start, target, _progress(moment, POINTING))
                if 0 < (ripple := _progress(moment, CLICK)) < 1:
                    ImageDraw.Draw(stage).circle((x, y), 8 + 30 * ripple, outline=self.brand.accent, width=4)
                stage.paste(_arrow(), (round(x) - 3, round(y) - 3), _arrow())
                self.pointer = x, y
            yield stage


def _set_stage(step: Step) -> tuple[Image.Image, View, View, Point | None]:
    """Return a step's picture on a background, its first and last view, and where its control is."""
    shot, framing = step.screenshot, step.framing
    assert shot and framing  # noqa: PT018
    # What an editor has cropped away stays hidden.
    part = framing.view if framing.markup.crop else (0, 0, shot.width, shot.height)
    picture, aspect = draw_markup(open_rgb(shot.content()), framing, part), STAGE[1] / WIDTH
    is_tall = picture.height > 1.5 * picture.width and picture.height > 2 * STAGE[1] and not framing.marker
    width = max(picture.width, WIDTH / 1.5, 0 if is_tall else picture.height / aspect)
    height, scale = max(picture.height, width * aspect), min(1, MOST_PIXELS / width)
    image = Image.new("RGB", (round(width * scale), round(height * scale)), BACKGROUND)
    left, top = (width - picture.width) / 2 * scale, (height - picture.height) / 2 * scale
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    image.paste(picture.resize(size), (round(left), round(top)))
    whole = (0, 0, image.width)
    if not framing.marker:
        return image, whole, (0, max(image.height - image.width * aspect, 0) * is_tall, image.width), None
    x, y, across, down = framing.marker
    spot = (left + (x + across / 2 - part[0]) * scale, top + (y + down / 2 - part[1]) * scale)
    if not (0 <= spot[0] <= image.width and 0 <= spot[1] <= image.height):
        return image, whole, whole, None
    near = frame_target((shot.width, shot.height), step.parsed_target).view
    # Arrows and captions may stand anywhere in the picture.
    is_marked_up = framing.markup.crop and (framing.arrows or framing.markup.captions)
    zoomed = image.width if is_marked_up else min(max(near[2], near[3] / aspect) * scale, image.width)
    corner = (
        _centre(spot[0], zoomed, left, size[0], image.width),
        _centre(spot[1], zoomed * aspect, top, size[1], image.height),
    )
    return image, whole, (*corner, zoomed), spot


def _centre(on: float, length: float, start: float, room: float, whole: float) -> float:
    """Return where a view begins that is centred on a point, as far as that keeps it within the picture."""
    if length >= room:
        return max((whole - length) / 2, 0)
    return min(max(on - length / 2, start), start + room - length)


def _progress(moment: float, span: tuple[float, float]) -> float:
    share = min(max((moment - span[0]) / (span[1] - span[0]), 0), 1)
    return share * share * (3 - 2 * share)


def _between(first: tuple[float, ...], last: tuple[float, ...], share: float) -> list[float]:
    return [start + (end - start) * share for start, end in zip(first, last, strict=True)]


@cache
def _arrow() -> Image.Image:
    """The pointer, drawn large and scaled down for smooth edges."""
    corners = [(2, 2), (2, 32), (9.5, 25.5), (14.5, 37), (20, 34.5), (15, 23.5), (25, 23.5), (2, 2), (2, 32)]
    image, points = Image.new("RGBA", (112, 160), "#ffffff00"), [(4 * x, 4 * y) for x, y in corners]
    ImageDraw.Draw(image).polygon(points, "#1b1b22")
    ImageDraw.Draw(image).line(points, "white", 8, "curve")
    return image.reduce(4)
