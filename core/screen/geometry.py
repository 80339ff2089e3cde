"""Conversions between a document's CSS pixels, global physical pixels and an image's pixels."""

import math
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from core import limits
from core.documents import Document

Coordinate = Annotated[float, Field(strict=True, ge=-limits.COORDINATE, le=limits.COORDINATE)]
Length = Annotated[float, Field(strict=True, ge=1, le=limits.COORDINATE)]
Factor = Annotated[float, Field(strict=True, ge=0.1, le=16)]
Point = tuple[Coordinate, Coordinate]
Size = tuple[Length, Length]
Rect = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Region = tuple[Coordinate, Coordinate, Length, Length]


class Provenance(Document):
    """The display and viewport that a measurement was taken in. By default, all kinds of pixel coincide."""

    display_index: int = 0
    scale_factor: Factor = 1
    """Physical pixels to one CSS pixel at 100% zoom."""
    zoom: Factor = 1
    viewport_origin: Point = (0, 0)
    """The viewport's corner in global physical pixels. For a browser, the estimate that was used."""
    viewport_size: Size | None = None
    """In CSS pixels."""
    scroll: Point = (0, 0)
    """In CSS pixels."""
    crop_region: Region | None = None
    """The region that the image shows, in global physical pixels. The viewport, if absent."""
    resolution: Size | None = None
    """The image's size in its own pixels."""

    @property
    def pixel_ratio(self) -> float:
        return self.scale_factor * self.zoom


def to_global(rect: Rect, provenance: Provenance) -> Rect:
    """Convert from the document's CSS pixels to global physical pixels."""
    x, y, width, height = rect
    (left, top), (scroll_x, scroll_y) = provenance.viewport_origin, provenance.scroll
    ratio = provenance.pixel_ratio
    return (left + (x - scroll_x) * ratio, top + (y - scroll_y) * ratio, width * ratio, height * ratio)


def to_document(rect: Rect, provenance: Provenance) -> Rect:
    """Convert from global physical pixels to the document's CSS pixels."""
    x, y, width, height = rect
    (left, top), (scroll_x, scroll_y) = provenance.viewport_origin, provenance.scroll
    ratio = provenance.pixel_ratio
    return ((x - left) / ratio + scroll_x, (y - top) / ratio + scroll_y, width / ratio, height / ratio)


def to_image(rect: Rect, provenance: Provenance) -> Rect:
    """Convert from global physical pixels to those of the screenshot or video frame."""
    x, y, width, height = rect
    left, top, shown_width, shown_height = pictured_region(provenance)
    image_width, image_height = provenance.resolution or (shown_width, shown_height)
    across, down = image_width / shown_width, image_height / shown_height
    return ((x - left) * across, (y - top) * down, width * across, height * down)


def from_image(rect: Rect, provenance: Provenance) -> Rect:
    """Convert from the pixels of the screenshot or video frame to global physical pixels."""
    x, y, width, height = rect
    left, top, shown_width, shown_height = pictured_region(provenance)
    image_width, image_height = provenance.resolution or (shown_width, shown_height)
    across, down = shown_width / image_width, shown_height / image_height
    return (left + x * across, top + y * down, width * across, height * down)


def pictured_region(provenance: Provenance) -> Rect:
    """Return the part of the desktop that the image shows, in global physical pixels."""
    if provenance.crop_region:
        return provenance.crop_region
    if provenance.viewport_size:
        width, height = provenance.viewport_size
        return (*provenance.viewport_origin, width * provenance.pixel_ratio, height * provenance.pixel_ratio)
    width, height = provenance.resolution or (1, 1)
    return (*provenance.viewport_origin, width, height)


def centre(rect: Rect) -> Point:
    x, y, width, height = rect
    return (x + width / 2, y + height / 2)


def grown(rect: Rect, by: float) -> Rect:
    x, y, width, height = rect
    return (x - by, y - by, width + 2 * by, height + 2 * by)


def gap(a: Rect, b: Rect) -> float:
    """Return the shortest distance between two rectangles, which is 0 if they touch."""
    across, down = (max(a[i] - b[i] - b[i + 2], b[i] - a[i] - a[i + 2], 0) for i in (0, 1))
    return math.hypot(across, down)


def contains(rect: Rect, point: Point) -> bool:
    return gap(rect, (*point, 0, 0)) == 0


def overlap(a: Rect, b: Rect) -> tuple[float, float]:
    """Return the width and height of the intersection of two rectangles."""
    across, down = (max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1))
    return across, down


def bounding_box(rects: Sequence[Rect]) -> Rect:
    left, top = min(each[0] for each in rects), min(each[1] for each in rects)
    right, bottom = max(each[0] + each[2] for each in rects), max(each[1] + each[3] for each in rects)
    return left, top, right - left, bottom - top
