"""
macOS measures in points, and its displays may differ in pixels to a point, so there are no global pixels.

Ours put each display's corner where it would be if all had the highest scale. Then none overlap, and within
a display one of our pixels is one of its own.
"""

from dataclasses import dataclass

import Quartz

from core.screen.geometry import Point, Rect, centre, gap
from desktop.platforms.interface import Display

MOST_DISPLAYS = 16


@dataclass(frozen=True)
class Panel:
    points: Rect
    display: Display


class Layout:
    """As the displays are now. They come and go."""

    def __init__(self) -> None:
        _, handles, _ = Quartz.CGGetActiveDisplayList(MOST_DISPLAYS, None, None)
        scales = {}
        for handle in handles:
            (x, y), (width, height) = Quartz.CGDisplayBounds(handle)
            pixels = Quartz.CGDisplayModeGetPixelWidth(Quartz.CGDisplayCopyDisplayMode(handle))
            scales[x, y, width, height] = pixels / width
        highest = max(scales.values())
        self.panels = [
            Panel(
                (x, y, width, height),
                Display((x * highest, y * highest, width * scale, height * scale), scale),
            )
            for (x, y, width, height), scale in scales.items()
        ]

    def pixels(self, points: Rect) -> Rect:
        """By the display that its middle is on."""
        panel = min(self.panels, key=lambda each: _distance(centre(points), each.points))
        return _moved(points, panel.points, panel.display.rect_px)

    def points(self, pixels: Rect) -> Rect:
        panel = min(self.panels, key=lambda each: _distance(centre(pixels), each.display.rect_px))
        return _moved(pixels, panel.display.rect_px, panel.points)


def _distance(point: Point, rect: Rect) -> float:
    """A point on the border of two displays is the later one's."""
    return gap((point[0] + 0.01, point[1] + 0.01, 0, 0), rect)


def _moved(rect: Rect, old: Rect, new: Rect) -> Rect:
    (x, y, width, height), factor = rect, new[2] / old[2]
    return new[0] + (x - old[0]) * factor, new[1] + (y - old[1]) * factor, width * factor, height * factor
