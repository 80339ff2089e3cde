"""A window at one moment: its pixels, which are had at once, and its controls, which take a while."""

import base64
import io
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from PIL import Image, ImageChops, ImageDraw

from core import limits
from core.language.text import shorten
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.events import Limitation
from core.screen.geometry import Provenance, Rect, around, grown
from core.screen.masking import masked
from desktop.capture import privacy
from desktop.platforms.interface import Window

# The colour of the extension's masks.
PAINT = "#c9c9d3"
# In shades of grey. The highlight of a control under the pointer differs by less.
CONTRAST = 40
# The share of a window's pixels that a caret or a few letters change.
TRIFLE = 0.001


@dataclass(frozen=True)
class Frame:
    window: Window
    at: float
    menus: Sequence[Rect]
    display_index: int
    scale_factor: float
    image: Image.Image | None = None
    """Of its `extent`, with whatever belongs to others painted over."""
    limitation: Limitation | None = None
    """Why it has no image."""

    @property
    def extent(self) -> Rect:
        return around([self.window.rect_px, *self.menus])

    @property
    def provenance(self) -> Provenance:
        """The window is the document, so that its controls are the same wherever it stands."""
        x, y, width, height = self.window.rect_px
        return Provenance(
            display_index=self.display_index,
            scale_factor=self.scale_factor,
            viewport_origin=(x, y),
            viewport_size=(max(width / self.scale_factor, 1), max(height / self.scale_factor, 1)),
            crop_region=self.extent,
        )

    def is_like(self, other: "Frame", *, but_for: Rect | None = None, share: float = TRIFLE) -> bool:
        if (self.window.rect_px, self.menus) != (other.window.rect_px, other.menus):
            return False
        if self.image is None or other.image is None:
            return True
        difference = ImageChops.difference(self.image, other.image).convert("L")
        paint(difference, self.extent, [but_for] if but_for else [], "black")
        return sum(difference.histogram()[CONTRAST:]) <= share * difference.width * difference.height


@dataclass(frozen=True)
class Reading:
    elements: Sequence[Element]
    ended_at: float
    is_steady: bool
    """The window looked the same after it as before."""
    limitation: Limitation | None = None
    """Why it has no elements."""


@dataclass(frozen=True)
class Sight:
    glimpse: Frame
    pending: Future[Reading]

    @property
    def reading(self) -> Reading:
        """Waits for it."""
        return self.pending.result()

    @property
    def screen(self) -> Screen:
        window = self.glimpse.window
        return Screen(
            app=window.app,
            title=shorten(masked(window.title), limits.TEXT_CHARS),
            is_limited=self.reading.limitation is not None or None,
            elements=list(self.reading.elements),
            provenance=self.glimpse.provenance,
        )


def screenshot_of(glimpse: Frame, sights: Iterable[Sight]) -> str | None:
    """A data URL, with all painted over that any of the sights has as private."""
    if glimpse.image is None:
        return None
    image = glimpse.image.copy()
    private = [
        (each.role not in FIELD_ROLES, grown(carried(each.rect_px, sight.glimpse.window, glimpse.window), 1))
        for sight in sights
        for each in sight.reading.elements
        if each.rect_px and privacy.is_private(each)
    ]
    paint(image, glimpse.extent, [box for _, box in private])
    # A menu covers the fields under it.
    for x, y, width, height in glimpse.menus:
        left, top = round(x - glimpse.extent[0]), round(y - glimpse.extent[1])
        image.paste(glimpse.image.crop((left, top, left + width, top + height)), (left, top))
    paint(image, glimpse.extent, [box for may_be_in_one, box in private if may_be_in_one])
    return data_url_of(image)


def data_url_of(image: Image.Image) -> str:
    image.save(output := io.BytesIO(), "WEBP", quality=90)
    return f"data:image/webp;base64,{base64.b64encode(output.getvalue()).decode()}"


def paint(image: Image.Image, extent: Rect, boxes: Iterable[Rect], colour: str = PAINT) -> None:
    for x, y, width, height in boxes:
        left, top = x - extent[0], y - extent[1]
        ImageDraw.Draw(image).rectangle((left, top, left + width, top + height), colour)


def carried(rect: Rect, then: Window, now: Window) -> Rect:
    """Where a part of a window is after the window has moved."""
    x, y, width, height = rect
    return x + now.rect_px[0] - then.rect_px[0], y + now.rect_px[1] - then.rect_px[1], width, height
