"""Conversion between macOS's points and global pixels, which macOS lacks since displays differ in scale.

Each display's corner is put where it would be if all had the highest scale. Then no two overlap, and within a
display one global pixel is one physical pixel.
"""

from dataclasses import dataclass

import Quartz

from core.screen.geometry import Point, Rect, centre, gap
from desktop.platforms.interface import Display

MAX_DISPLAYS = 16


@dataclass(frozen=True)
class Panel:
    handle: int
    points: Rect
    display: Display


class Layout:
    """The current arrangement of the displays. Do not cache it, since displays come and go."""

    def __init__(self) -> None:
        _, handles, _ = Quartz.CGGetActiveDisplayList(MAX_DISPLAYS, None, None)
        scales = {}
        for handle in handles:
            (x, y), (width, height) = Quartz.CGDisplayBounds(handle)
            pixels = Quartz.CGDisplayModeGetPixelWidth(Quartz.CGDisplayCopyDisplayMode(handle))
            scales[handle, x, y, width, height] = pixels / width
        highest = max(scales.values())
        self.panels: list[Panel] = []
        for (handle, x, y, width, height), scale in scales.items():
            display = Display((x * highest, y * highest, width * scale, height * scale), scale)
            self.panels.append(Panel(handle, (x, y, width, height), display))

    def pixels(self, points: Rect) -> Rect:
        """Convert a box from points to pixels, at the scale of the display that its centre is on."""
        panel = min(self.panels, key=lambda each: _distance(centre(points), each.points))
        return _moved(points, panel.points, panel.display.rect_px)

    def points(self, pixels: Rect) -> Rect:
        panel = min(self.panels, key=lambda each: _distance(centre(pixels), each.display.rect_px))
        return _moved(pixels, panel.display.rect_px, panel.points)


def _distance(point: Point, rect: Rect) -> float:
    # The offset gives a point on the border of two displays to the right or lower one.
    return gap((point[0] + 0.01, point[1] + 0.01, 0, 0), rect)


def _moved(rect: Rect, old: Rect, new: Rect) -> Rect:
    (x, y, width, height), factor = rect, new[2] / old[2]
    return new[0] + (x - old[0]) * factor, new[1] + (y - old[1]) * factor, width * factor, height * factor
