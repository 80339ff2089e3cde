"""Choosing the part of a screenshot to show, so that its target is large and still has its surroundings."""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from core import limits
from core.documents import Document, Wording
from core.screen.geometry import Provenance, bounding_box, centre, pictured_region
from core.screen.targets import Target

# In CSS pixels, so that text is the same size whatever display it was recorded on.
VIEW_WIDTH = 680
MARGIN = 56
MARKER_GAP = 4
POINT_RADIUS = 16
ASPECT = 16 / 9

# The width of lines and the size of captions, as fractions of the view's width.
LINE, LETTERS = 1 / 190, 1 / 34

Box = tuple[int, int, int, int]
Pixel = Annotated[int, Field(strict=True, ge=0, le=limits.COORDINATE)]


class Caption(Document):
    at: tuple[Pixel, Pixel]
    """The left end of its baseline."""
    text: Annotated[str, Field(min_length=1, max_length=120)]


class Markup(Document):
    """An editor's crop, arrows and captions, in the screenshot's pixels. The screenshot is not changed."""

    crop: tuple[Pixel, Pixel, Pixel, Pixel] | None = None
    """Left, top, width and height. Without it, the view is zoomed to the target."""
    arrows: Annotated[list[tuple[Pixel, Pixel, Pixel, Pixel]], Field(max_length=limits.MARKS_A_STEP)] = []
    """Each arrow is the x and y of its tail, then of its tip."""
    captions: Annotated[list[Caption], Field(max_length=limits.MARKS_A_STEP)] = []
    hides_marker: bool = False
    target_top: Pixel | None = None
    """Where the target's own screenshot begins, if another was put above it."""

    def as_json(self, wording: Wording | None = None) -> dict[str, Any]:
        """Return {} if nothing is marked, so that empty markup is always stored the same way."""
        return {} if self == Markup() else super().as_json(wording)


@dataclass(frozen=True)
class Framing:
    view: Box
    marker: Box | None = None
    corner_radius: int = 0
    markup: Markup = field(default_factory=Markup)

    @property
    def line(self) -> int:
        return max(2, round(self.view[2] * LINE))

    @property
    def letters(self) -> int:
        return max(8, round(self.view[2] * LETTERS))

    @property
    def arrows(self) -> list[list[tuple[int, int]]]:
        """Each arrow as one polyline: the shaft, and then both barbs."""
        lines = []
        for from_x, from_y, x, y in self.markup.arrows:
            back, length = math.atan2(from_y - y, from_x - x), 5 * self.line
            one, other = (
                (round(x + length * math.cos(back + turn)), round(y + length * math.sin(back + turn)))
                for turn in (-0.5, 0.5)
            )
            lines.append([(from_x, from_y), (x, y), one, (x, y), other])
        return lines

    def marked_up(self, markup: Markup, image_size: tuple[int, int]) -> "Framing":
        view, marker = self.view, self.marker
        if top := markup.target_top:
            view = (0, 0, *image_size)
            marker = marker and (marker[0], marker[1] + top, *marker[2:])
        if markup.crop:
            left, top = (min(at, size - 1) for at, size in zip(markup.crop[:2], image_size, strict=True))
            width = min(markup.crop[2], image_size[0] - left)
            height = min(markup.crop[3], image_size[1] - top)
            view = (left, top, max(width, 1), max(height, 1))
        return replace(self, view=view, marker=None if markup.hides_marker else marker, markup=markup)


def frame_target(
    image_size: tuple[int, int], target: Target | None, least_width: int = VIEW_WIDTH
) -> Framing:
    """Return the view and marker for a target, in the image's pixels. `least_width` is in CSS pixels."""
    image_width, image_height = image_size
    box = target.box_in_image() if target else None
    if target is None or box is None:
        return Framing(view=(0, 0, image_width, image_height))
    provenance = target.provenance or Provenance(resolution=image_size)
    unit = provenance.pixel_ratio * image_width / pictured_region(provenance)[2]

    x, y, width, height = box
    shown = box
    if target.caption:
        left, top, across, down = (length * unit for length in target.caption)
        shown = bounding_box([box, (x + left, y + top, across, down)])
    wanted = max(least_width * unit, shown[2] + 2 * MARGIN * unit, (shown[3] + 2 * MARGIN * unit) * ASPECT)
    view_width, view_height = min(wanted, image_width), min(wanted / ASPECT, image_height)
    middle_x, middle_y = centre(shown)
    left = min(max(middle_x - view_width / 2, 0), image_width - view_width)
    top = min(max(middle_y - view_height / 2, 0), image_height - view_height)

    gap = (MARKER_GAP if width and height else POINT_RADIUS) * unit
    return Framing(
        view=(round(left), round(top), round(view_width), round(view_height)),
        marker=(round(x - gap), round(y - gap), round(width + 2 * gap), round(height + 2 * gap)),
        corner_radius=round(max(gap, 6 * unit)),
    )
