"""The watcher, which reports gestures and settled windows to an observer in the order they happened."""

import logging
import queue
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from core.screen.geometry import contains
from desktop.capture import gestures, privacy
from desktop.capture.gestures import Gesture, RawInput, Typing
from desktop.capture.poller import FRESH_SECONDS, LAG_SECONDS, Poller, is_ours
from desktop.capture.snapshots import Snapshot
from desktop.loops import repeating
from desktop.platforms.interface import Key, Press, Window

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.06
# Typing is reported after a pause this long, and reported again if it continues.
IDLE_SECONDS = 0.7
# Keys that change a field's text, and keys that only move the caret or selection.
EDITING = frozenset(f"{held}+{key}" for held in ("Ctrl", "Cmd") for key in "VXZY")
MOVING = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Ctrl+A", "Cmd+A")


class Observer(Protocol):
    def is_watching(self, window: Window) -> bool: ...

    def main_window(self, windows: Sequence[Window]) -> Window | None:
        """Return the window that the observer wants snapshots of."""

    def on_gesture(self, gesture: Gesture) -> None: ...

    def on_snapshot(self, snapshot: Snapshot) -> None:
        """Handle a snapshot of the settled window. The same one may be passed many times."""


class Focus(NamedTuple):
    """The windows that a click and a key would have gone to at one moment."""

    began_at: float
    ended_at: float
    pointed: Window | None
    active: Window | None


class Watcher:
    """A listener that only queues input, and a second thread for everything that waits for an app."""

    def __init__(self, poller: Poller, observer: Observer) -> None:
        self._poller, self._platform, self._observer = poller, poller.platform, observer
        self._inputs: queue.Queue[tuple[Press | Key, float, RawInput | None]] = queue.Queue()
        self._focuses: list[Focus] = []
        self._down: RawInput | None = None
        self._typing: Typing | None = None
        self._last: Gesture | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Watch during the block. All queued input is reported before the block exits."""
        self._poller.forget()
        with repeating(self._poll, POLL_SECONDS):
            with repeating(self._interpret, 0), self._platform.listen(self._receive_safely):
                yield
            while not self._inputs.empty():
                self._interpret()
            self._end_typing(time.time())

    def _is_watched(self, window: Window) -> bool:
        return not is_ours(window) and self._observer.is_watching(window)

    def _poll(self) -> None:
        began, main_window = time.time(), self._observer.main_window(self._poller.refresh_windows())
        pointed, active = self._platform.window_at(self._platform.pointer()), self._platform.active_window()
        self._focuses = [*self._focuses[-1:], Focus(began, time.time(), pointed, active)]
        in_use = {each.handle: each for each in (pointed, active, main_window) if each}
        for window in filter(self._is_watched, in_use.values()):
            self._poller.poll(window)

    def _receive_safely(self, event: Press | Key) -> None:
        # An uncaught error would silently end the listener's thread.
        try:
            self._receive(event)
        except Exception:
            logger.exception("Some input could not be matched to a window.")

    def _receive(self, event: Press | Key) -> None:
        now, raw = time.time(), None
        if isinstance(event, Key) or event.is_down:
            window = self._window_of(event, now)
            is_key_in_browser = window and isinstance(event, Key) and privacy.is_browser(window)
            if window and self._is_watched(window) and not is_key_in_browser:
                frame, snapshots = self._poller.state_before(window, now)
                raw = RawInput(event, now, frame, snapshots, self._poller.last_input_at)
        if isinstance(event, Key) or not event.is_down:
            self._poller.last_input_at = now
        self._inputs.put((event, now, raw))

    def _window_of(self, event: Press | Key, now: float) -> Window | None:
        """Return the window that got the input, even if a key or a touchpad tap has already closed it."""
        platform = self._platform
        found = platform.active_window() if isinstance(event, Key) else platform.window_at(event.point)
        focus = next((each for each in reversed(self._focuses) if each.ended_at < now - LAG_SECONDS), None)
        if focus is None or focus.began_at < max(self._poller.last_input_at, now - FRESH_SECONDS):
            return found
        then = focus.active if isinstance(event, Key) else focus.pointed
        if then is None or (found and found.handle == then.handle):
            return found
        is_in_it = isinstance(event, Key) or contains(then.rect_px, event.point)
        has_closed = is_in_it and all(each.handle != then.handle for each in platform.windows())
        return then if has_closed else found

    def _interpret(self) -> None:
        try:
            event, at, raw = self._inputs.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return self._on_idle()
        if isinstance(event, Key):
            return self._on_key(event, at, raw)
        if event.is_down:
            self._end_typing(at)
            self._down = raw
        elif (began := self._down) and isinstance(down := began.event, Press):
            self._down = None
            self._on_release(began, down, event, at)
        return None

    def _on_release(self, raw: RawInput, down: Press, up: Press, at: float) -> None:
        gesture = gestures.as_double_click(self._last, raw, down) or gestures.from_press(raw, down, up, at)
        window = raw.frame.window
        if gesture and (gesture.type != "drag" or not self._has_moved(window)):
            self._emit(gesture)

    def _has_moved(self, window: Window) -> bool:
        return any(each.handle == window.handle and each != window for each in self._poller.refresh_windows())

    def _on_key(self, key: Key, at: float, raw: RawInput | None) -> None:
        if key.name and key.name.replace("Shift+", "").endswith(MOVING):
            return None
        typing = self._typing
        is_there = raw and typing and raw.frame.window.handle == typing.first.frame.window.handle
        is_a_new_line = key.name in ("Enter", "Shift+Enter") and typing and typing.is_multiline
        if key.name is None or key.name in EDITING or is_a_new_line:
            if typing and is_there:
                typing.last_at = at
                return self._update_field(typing, at)
            self._end_typing(at)
            if raw and (choice := gestures.from_menu_letter(raw)):
                return self._emit(choice)
            self._typing = Typing(raw, at) if raw else None
        else:
            self._end_typing(at)
            if raw and not key.name.endswith("Tab"):
                self._emit(gestures.from_key(raw, key.name))
        return None

    def _on_idle(self) -> None:
        main_window = self._observer.main_window(self._poller.windows)
        snapshot = main_window and self._poller.last_read(main_window)
        if typing := self._typing:
            self._update_field(typing, time.time())
            if time.time() - typing.last_at < IDLE_SECONDS:
                return
            self._flush_typing(typing)
        is_quiet = not self._down and self._inputs.empty()
        if snapshot and is_quiet and snapshot.frame.at > self._poller.last_input_at:
            self._observer.on_snapshot(snapshot)

    def _update_field(self, typing: Typing, until: float) -> None:
        for snapshot in self._poller.snapshots_of(typing.first.frame.window):
            end = until if self._inputs.empty() else min(until, self._inputs.queue[0][1])
            typing.update_field(snapshot, until=end)

    def _end_typing(self, at: float) -> None:
        if typing := self._typing:
            self._typing = None
            self._update_field(typing, at)
            self._flush_typing(typing)

    def _flush_typing(self, typing: Typing) -> None:
        if typing.flushed_at != typing.last_at:
            typing.flushed_at = typing.last_at
            if entry := typing.gesture(self._snapshot_after(typing.last_at, typing.first.frame.window)):
                typing.emitted = entry
                self._emit(entry)

    def _snapshot_after(self, moment: float, window: Window) -> Snapshot:
        """Return a snapshot from after `moment`, allowing the app time to show the last letter."""
        shown_at = moment + POLL_SECONDS
        time.sleep(max(shown_at - time.time(), 0))
        later = (each for each in reversed(self._poller.snapshots_of(window)) if each.frame.at > shown_at)
        return next(later, None) or self._poller.take_snapshot(window)

    def _emit(self, gesture: Gesture) -> None:
        self._last = gesture
        self._observer.on_gesture(gesture)
