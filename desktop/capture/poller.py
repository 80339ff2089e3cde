"""Constant polling of the windows in use, since a snapshot taken after a click would show its result."""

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
from desktop.capture.snapshots import PAINT, Frame, Scan, Snapshot, paint
from desktop.platforms.interface import Platform, Unavailable, Window

# A window is scanned at least this often, since its controls may change while its pixels do not.
REREAD_SECONDS = 2
# A frame stands for what was clicked if it is fresh and was taken after the previous input. During quick
# input, any frame from the last TYPING_SECONDS will do.
FRESH_SECONDS, TYPING_SECONDS = 1, 0.3
# The app may receive input this long before the listener does.
LAG_SECONDS = 0.02
# Snapshots for each window, and windows in all. A frame of a large window takes 30 MB.
SNAPSHOTS_KEPT, WINDOWS_KEPT = 2, 4


class Poller:
    def __init__(self, platform: Platform, own_boxes: Callable[[], Sequence[Rect]] = tuple) -> None:
        """`own_boxes` returns where Stepmark's overlay covers other windows."""
        self.platform, self._own_boxes = platform, own_boxes
        self.windows: Sequence[Window] = ()
        self.last_input_at = 0.0
        """When the last input ended."""
        self._frames: dict[int, list[tuple[float, Frame]]] = {}
        """By window handle, each frame with the time at which it was complete."""
        self._snapshots: dict[int, list[Snapshot]] = {}
        self._pointer: Point | None = None
        self._privacy, self._lock = privacy.PrivacyFilter(), threading.RLock()
        # An app that hangs blocks only the thread that scans it.
        self._readers = ThreadPoolExecutor(WINDOWS_KEPT, "reader")

    def close(self) -> None:
        self._readers.shutdown()

    def forget(self, keep: Collection[int] = ()) -> None:
        """Drop stored snapshots, since a window may change unwatched and its handle may be reused."""
        with self._lock:
            for handle in set(self._snapshots).difference(keep):
                del self._snapshots[handle], self._frames[handle]

    def refresh_windows(self) -> Sequence[Window]:
        self.windows = self.platform.windows()
        cutoff = time.time() - FRESH_SECONDS
        with self._lock:
            self.forget(keep=[handle for handle, each in self._frames.items() if each[-1][0] > cutoff])
        return self.windows

    def poll(self, window: Window) -> Frame:
        """Take a frame of the window, and start a new scan if one is due."""
        frame = self._grab_frame(window)
        pointer = self.platform.pointer() if privacy.is_browser(window) else None
        with self._lock:
            snapshots = self._snapshots.pop(window.handle, [])
            if not snapshots or self._is_due(snapshots[-1], frame, pointer):
                self._pointer = pointer or self._pointer
                snapshots = [*snapshots, Snapshot(frame, self._readers.submit(self._scan, frame, pointer))]
            frames = [*self._frames.get(window.handle, []), (time.time(), frame)]
            self._frames[window.handle] = frames[-SNAPSHOTS_KEPT:]
            self._snapshots[window.handle] = snapshots[-SNAPSHOTS_KEPT:]
            for handle in list(self._snapshots)[:-WINDOWS_KEPT]:
                del self._snapshots[handle], self._frames[handle]
        return frame

    def take_snapshot(self, window: Window) -> Snapshot:
        frame = self._grab_frame(window)
        return Snapshot(frame, self._readers.submit(self._scan, frame, None))

    def state_before(self, window: Window, moment: float) -> tuple[Frame, list[Snapshot]]:
        """Return the window's last frame from before `moment`, or else a new one, and its snapshots."""
        since = max(moment - FRESH_SECONDS, min(self.last_input_at, moment - TYPING_SECONDS))
        frames = reversed(self._frames.get(window.handle, []))
        complete = (each for complete_at, each in frames if complete_at < moment - LAG_SECONDS)
        earlier = (each for each in complete if since < each.at and each.window.rect_px == window.rect_px)
        return next(earlier, None) or self.poll(window), self.snapshots_of(window)

    def snapshots_of(self, window: Window) -> list[Snapshot]:
        with self._lock:
            return self._snapshots.get(window.handle, [])

    def last_read(self, window: Window) -> Snapshot | None:
        return next((each for each in reversed(self.snapshots_of(window)) if each.pending.done()), None)

    def _is_due(self, last: Snapshot, frame: Frame, pointer: Point | None) -> bool:
        if not last.pending.done():
            return False
        is_old = last.frame.at < self.last_input_at or frame.at - last.scan.ended_at > REREAD_SECONDS
        has_moved = pointer is not None and pointer != self._pointer
        return is_old or has_moved or not (last.scan.is_steady and frame.is_like(last.frame, share=0))

    def _scan(self, frame: Frame, at: Point | None) -> Scan:
        try:
            elements = list(map(self._privacy.mask, self.platform.scan(frame.window, at)))
        except Unavailable as problem:
            return Scan((), time.time(), True, problem.limitation)
        ended_at = time.time()
        return Scan(elements, ended_at, frame.is_like(self._grab_frame(frame.window)))

    def _grab_frame(self, window: Window) -> Frame:
        displays, middle = self.platform.displays(), (*centre(window.rect_px), 0, 0)
        index, display = min(enumerate(displays), key=lambda each: gap(each[1].rect_px, middle))
        frame = Frame(window, time.time(), self.platform.menus_of(window), index, display.scale_factor)
        if privacy.is_browser(window):
            return frame
        try:
            whole = self.platform.grab(frame.extent)
        except Unavailable as problem:
            return replace(frame, limitation=problem.limitation)
        return replace(frame, image=self._hide_other_windows(whole, frame))

    def _hide_other_windows(self, whole: Image.Image, frame: Frame) -> Image.Image:
        """Paint over other apps' windows, which may be excluded or show a page that is never recorded."""
        window, extent = frame.window, frame.extent
        above = takewhile(lambda each: each.handle != window.handle, self.refresh_windows())
        shown = Image.new("1", whole.size)
        paint(shown, extent, [window.rect_px], "white")
        others = (each for each in above if each.pid != window.pid or privacy.is_browser(each))
        paint(shown, extent, [each.rect_px for each in others], "black")
        paint(shown, extent, frame.menus, "white")
        paint(shown, extent, self._own_boxes(), "black")
        return Image.composite(whole, Image.new("RGB", whole.size, PAINT), shown)


def is_ours(window: Window) -> bool:
    return window.pid == os.getpid()
