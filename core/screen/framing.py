"""Which part of a screenshot to show, so that its target is large and still has its surroundings."""

from dataclasses import dataclass

from core.screen.geometry import Provenance, centre, pictured_region
from core.screen.targets import Target

# In CSS pixels, so that text is the same size whatever display it was recorded on.
VIEW_WIDTH = 680
MARGIN = 56
MARKER_GAP = 4
POINT_RADIUS = 16
ASPECT = 16 / 9

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Framing:
    view: Box
    marker: Box | None = None
    corner_radius: int = 0


def frame(image_size: tuple[int, int], target: Target | None, least_width: int = VIEW_WIDTH) -> Framing:
    """`least_width` is in CSS pixels, and everything else in the image's."""
    image_width, image_height = image_size
    box = target.box_in_image() if target else None
    if target is None or box is None:
        return Framing(view=(0, 0, image_width, image_height))
    provenance = target.provenance or Provenance(resolution=image_size)
    unit = provenance.pixel_ratio * image_width / pictured_region(provenance)[2]

    x, y, width, height = box
    wanted = max(least_width * unit, width + 2 * MARGIN * unit, (height + 2 * MARGIN * unit) * ASPECT)
    view_width, view_height = min(wanted, image_width), min(wanted / ASPECT, image_height)
    middle_x, middle_y = centre(box)
    left = min(max(middle_x - view_width / 2, 0), image_width - view_width)
    top = min(max(middle_y - view_height / 2, 0), image_height - view_height)

    gap = (MARKER_GAP if width and height else POINT_RADIUS) * unit
    return Framing(
        view=(round(left), round(top), round(view_width), round(view_height)),
        marker=(round(x - gap), round(y - gap), round(width + 2 * gap), round(height + 2 * gap)),
        corner_radius=round(max(gap, 6 * unit)),
    )
