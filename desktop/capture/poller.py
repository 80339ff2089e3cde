"""A look after a click would find what the click did, so the windows in use are looked at all the time."""

import os
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import takewhile

from PIL import Image

from core.screen.geometry import Point, Rect, centre, gap
from desktop.capture import privacy
from desktop.capture.snapshots import PAINT, Frame, Reading, Sight, paint
from desktop.platforms.interface import Platform, Unavailable, Window

# A window's controls may change with no pixel showing it.
REREAD_SECONDS = 2
# An older glimpse may lack what was clicked. So may one from before the last input, unless that was just now.
STANDING_SECONDS, TYPING_SECONDS = 1, 0.3
# The app may have had input this long before we hear of it.
HEARING_SECONDS = 0.02
# For each window, and windows. A picture of a large one takes 30 MB.
SIGHTS_KEPT, WINDOWS_KEPT = 2, 4


class Poller:
    def __init__(self, platform: Platform, covers: Callable[[], Sequence[Rect]] = tuple) -> None:
        """`covers` gives what of our own is on top of other windows."""
        self.platform, self._covers = platform, covers
        self.windows: Sequence[Window] = ()
        self.disturbed_at = 0.0
        """When the last input ended."""
        self._glimpses: dict[int, list[tuple[float, Frame]]] = {}
        """Each with the time by which it was complete."""
        self._sights: dict[int, list[Sight]] = {}
        self._pointer: Point | None = None
        self._discretion, self._lock = privacy.PrivacyFilter(), threading.RLock()
        # An app that hangs keeps only its own reader waiting.
        self._readers = ThreadPoolExecutor(WINDOWS_KEPT, "reader")

    def close(self) -> None:
        self._readers.shutdown()

    def forget(self, but: Collection[int] = ()) -> None:
        """A window may change unwatched, and a new one may get the handle of one that has closed."""
        with self._lock:
            for handle in set(self._sights).difference(but):
                del self._sights[handle], self._glimpses[handle]

    def survey(self) -> Sequence[Window]:
        self.windows = self.platform.windows()
        lately = time.time() - STANDING_SECONDS
        with self._lock:
            self.forget(but=[handle for handle, each in self._glimpses.items() if each[-1][0] > lately])
        return self.windows

    def look_at(self, window: Window) -> Frame:
        """Begins a new reading too, if one is due."""
        glimpse = self._glimpse_of(window)
        pointer = self.platform.pointer() if privacy.shows_pages(window) else None
        with self._lock:
            sights = self._sights.pop(window.handle, [])
            if not sights or self._is_due(sights[-1], glimpse, pointer):
                self._pointer = pointer or self._pointer
                sights = [*sights, Sight(glimpse, self._readers.submit(self._read, glimpse, pointer))]
            glimpses = [*self._glimpses.get(window.handle, []), (time.time(), glimpse)]
            self._glimpses[window.handle], self._sights[window.handle] = (
                glimpses[-SIGHTS_KEPT:],
                sights[-SIGHTS_KEPT:],
            )
            for handle in list(self._sights)[:-WINDOWS_KEPT]:
                del self._sights[handle], self._glimpses[handle]
        return glimpse

    def read_now(self, window: Window) -> Sight:
        glimpse = self._glimpse_of(window)
        return Sight(glimpse, self._readers.submit(self._read, glimpse, None))

    def standing(self, window: Window, moment: float) -> tuple[Frame, list[Sight]]:
        """Its last glimpse before the input that was heard then, or else a new one, and its last sights."""
        since = max(moment - STANDING_SECONDS, min(self.disturbed_at, moment - TYPING_SECONDS))
        earlier = (
            each
            for complete_at, each in reversed(self._glimpses.get(window.handle, []))
            if since < each.at
            and complete_at < moment - HEARING_SECONDS
            and each.window.rect_px == window.rect_px
        )
        return next(earlier, None) or self.look_at(window), self.sights_of(window)

    def sights_of(self, window: Window) -> list[Sight]:
        with self._lock:
            return self._sights.get(window.handle, [])

    def last_read(self, window: Window) -> Sight | None:
        return next((each for each in reversed(self.sights_of(window)) if each.pending.done()), None)

    def _is_due(self, last: Sight, glimpse: Frame, pointer: Point | None) -> bool:
        if not last.pending.done():
            return False
        is_old = last.glimpse.at < self.disturbed_at or glimpse.at - last.reading.ended_at > REREAD_SECONDS
        has_moved = pointer is not None and pointer != self._pointer
        return is_old or has_moved or not (last.reading.is_steady and glimpse.is_like(last.glimpse, share=0))

    def _read(self, glimpse: Frame, at: Point | None) -> Reading:
        try:
            elements = list(map(self._discretion.about, self.platform.scan(glimpse.window, at)))
        except Unavailable as problem:
            return Reading((), time.time(), True, problem.limitation)
        ended_at = time.time()
        return Reading(elements, ended_at, glimpse.is_like(self._glimpse_of(glimpse.window)))

    def _glimpse_of(self, window: Window) -> Frame:
        displays, middle = self.platform.displays(), (*centre(window.rect_px), 0, 0)
        index, display = min(enumerate(displays), key=lambda each: gap(each[1].rect_px, middle))
        glimpse = Frame(window, time.time(), self.platform.menus_of(window), index, display.scale_factor)
        if privacy.shows_pages(window):
            return glimpse
        try:
            whole = self.platform.grab(glimpse.extent)
        except Unavailable as problem:
            return replace(glimpse, limitation=problem.limitation)
        return replace(glimpse, image=self._only_its_own(whole, glimpse))

    def _only_its_own(self, whole: Image.Image, glimpse: Frame) -> Image.Image:
        """Another app's window may be one that is excluded, or show a page that is never recorded."""
        window, extent = glimpse.window, glimpse.extent
        above = takewhile(lambda each: each.handle != window.handle, self.survey())
        shown = Image.new("1", whole.size)
        paint(shown, extent, [window.rect_px], "white")
        others = (each for each in above if each.pid != window.pid or privacy.shows_pages(each))
        paint(shown, extent, [each.rect_px for each in others], "black")
        paint(shown, extent, glimpse.menus, "white")
        paint(shown, extent, self._covers(), "black")
        return Image.composite(whole, Image.new("RGB", whole.size, PAINT), shown)


def is_ours(window: Window) -> bool:
    return window.pid == os.getpid()
