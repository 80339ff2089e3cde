"""A window at one moment: its frame of pixels, taken at once, and its scan of controls, which is slower."""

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
from core.screen.geometry import Provenance, Rect, bounding_box, grown
from core.screen.masking import mask_private_text
from desktop.capture import privacy
from desktop.platforms.interface import Window

# The colour of the extension's masks.
PAINT = "#c9c9d3"
# The least difference in grey levels that counts as a change. A hover highlight differs by less.
CONTRAST = 40
# The share of a window's pixels that a caret or a few letters change.
SMALL_CHANGE = 0.001


@dataclass(frozen=True)
class Frame:
    window: Window
    at: float
    menus: Sequence[Rect]
    display_index: int
    scale_factor: float
    image: Image.Image | None = None
    """The pixels of `extent`, with other apps' windows painted over."""
    limitation: Limitation | None = None
    """Why it has no image."""

    @property
    def extent(self) -> Rect:
        return bounding_box([self.window.rect_px, *self.menus])

    @property
    def provenance(self) -> Provenance:
        """The geometry, with the window as the document, so that moving it leaves its controls the same."""
        x, y, width, height = self.window.rect_px
        return Provenance(
            display_index=self.display_index,
            scale_factor=self.scale_factor,
            viewport_origin=(x, y),
            viewport_size=(max(width / self.scale_factor, 1), max(height / self.scale_factor, 1)),
            crop_region=self.extent,
        )

    def is_like(self, other: "Frame", *, ignoring: Rect | None = None, share: float = SMALL_CHANGE) -> bool:
        if (self.window.rect_px, self.menus) != (other.window.rect_px, other.menus):
            return False
        if self.image is None or other.image is None:
            return True
        difference = ImageChops.difference(self.image, other.image).convert("L")
        paint(difference, self.extent, [ignoring] if ignoring else [], "black")
        return sum(difference.histogram()[CONTRAST:]) <= share * difference.width * difference.height


@dataclass(frozen=True)
class Scan:
    elements: Sequence[Element]
    ended_at: float
    is_steady: bool
    """Whether the window looked the same before and after the scan."""
    limitation: Limitation | None = None
    """Why it has no elements."""


@dataclass(frozen=True)
class Snapshot:
    frame: Frame
    pending: Future[Scan]

    @property
    def scan(self) -> Scan:
        """Wait for the scan and return it."""
        return self.pending.result()

    @property
    def screen(self) -> Screen:
        window = self.frame.window
        return Screen(
            app=window.app,
            title=shorten(mask_private_text(window.title), limits.TEXT_CHARS),
            is_limited=self.scan.limitation is not None or None,
            elements=list(self.scan.elements),
            provenance=self.frame.provenance,
        )


def masked_screenshot(frame: Frame, snapshots: Iterable[Snapshot]) -> str | None:
    """Return the frame as a data URL, painted over wherever any of the snapshots has a private element."""
    if frame.image is None:
        return None
    image = frame.image.copy()
    private = [
        (
            each.role not in FIELD_ROLES,
            grown(_moved_with_window(each.rect_px, snapshot.frame.window, frame.window), 1),
        )
        for snapshot in snapshots
        for each in snapshot.scan.elements
        if each.rect_px and privacy.is_private(each)
    ]
    paint(image, frame.extent, [box for _, box in private])
    # A menu covers the fields under it.
    for x, y, width, height in frame.menus:
        left, top = round(x - frame.extent[0]), round(y - frame.extent[1])
        image.paste(frame.image.crop((left, top, left + width, top + height)), (left, top))
    paint(image, frame.extent, [box for may_be_in_menu, box in private if may_be_in_menu])
    return to_data_url(image)


def to_data_url(image: Image.Image) -> str:
    image.save(output := io.BytesIO(), "WEBP", quality=90)
    return f"data:image/webp;base64,{base64.b64encode(output.getvalue()).decode()}"


def paint(image: Image.Image, extent: Rect, boxes: Iterable[Rect], colour: str = PAINT) -> None:
    for x, y, width, height in boxes:
        left, top = x - extent[0], y - extent[1]
        ImageDraw.Draw(image).rectangle((left, top, left + width, top + height), colour)


def _moved_with_window(rect: Rect, then: Window, now: Window) -> Rect:
    """Return where a part of a window is after the window has moved."""
    x, y, width, height = rect
    return x + now.rect_px[0] - then.rect_px[0], y + now.rect_px[1] - then.rect_px[1], width, height
