import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import mss
import Xlib.threaded  # noqa: F401 Importing it gives each connection a lock.
from PIL import Image
from Xlib import X, display, error

from core.messages import say
from core.screen.geometry import Point, Rect, overlap
from desktop.platforms.interface import Display, Unavailable, Window

BASE_DPI = 96
# Open menus are among this many windows at the top. A desktop has hundreds that are hidden.
TOPMOST = 12

_lock = threading.RLock()


def connect() -> display.Display:
    try:
        return display.Display()
    except (error.DisplayError, error.ConnectionClosedError):
        remedy = say("Start it in your desktop session, with DISPLAY set.")
        raise Unavailable(say("There is no X display."), remedy) from None


@contextmanager
def _locked() -> Iterator[None]:
    # If several threads wait for replies on one connection, python-xlib may never wake them.
    with _lock:
        yield


class XServer:
    def __init__(self) -> None:
        self._display = connect()
        self._root = self._display.screen().root

    @_locked()
    def close(self) -> None:
        self._display.close()

    @_locked()
    def displays(self) -> list[Display]:
        # X11 has one scale factor for all displays.
        resources = self._property(self._root, "RESOURCE_MANAGER") or b""
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", resources, re.MULTILINE)
        monitors = sorted(self._root.xrandr_get_monitors().monitors, key=lambda each: not each.primary)
        rects = [(each.x, each.y, each.width_in_pixels, each.height_in_pixels) for each in monitors]
        scale = int(dpi[1]) / BASE_DPI if dpi else 1
        return [Display(rect, scale) for rect in rects or [self._rect(self._root)]]

    def grab(self, rect: Rect) -> Image.Image:
        left, top, width, height = map(round, rect)
        across, down = map(int, overlap((left, top, width, height), self._rect(self._root)))
        image = Image.new("RGB", (width, height))
        # The server refuses a box that reaches beyond the screen.
        if across and down:
            box = {"left": max(left, 0), "top": max(top, 0), "width": across, "height": down}
            with mss.MSS() as camera:
                shot = camera.grab(box)
            pixels = Image.frombytes("RGB", shot.size, shot.bgra, "raw", "BGRX")
            image.paste(pixels, (max(-left, 0), max(-top, 0)))
        return image

    @_locked()
    def pointer(self) -> Point:
        found = self._root.query_pointer()
        return found.root_x, found.root_y

    @_locked()
    def windows(self) -> list[Window]:
        handles = reversed(self._property(self._root, "_NET_CLIENT_LIST_STACKING") or ())
        return [window for each in handles if (window := self._window(each))]

    @_locked()
    def menus_of(self, window: Window) -> list[Rect]:
        menus = []
        for each in self._root.query_tree().children[-TOPMOST:]:
            with suppress(error.XError):
                attributes = each.get_attributes()
                is_a_popup = attributes.override_redirect and attributes.map_state == X.IsViewable
                if is_a_popup and self._pid_of(each) == window.pid and (rect := self._rect(each))[2] > 10:
                    menus.append(rect)
        return menus

    @_locked()
    def active_window(self) -> Window | None:
        handles = self._property(self._root, "_NET_ACTIVE_WINDOW")
        return self._window(handles[0]) if handles and handles[0] else None

    @_locked()
    def window_at(self, point: Point) -> Window | None:
        # A window may close between two requests. The retry then finds the window under it.
        for _ in range(2):
            with suppress(error.XError):
                return self._window_at(point)
        return None

    def _window_at(self, point: Point) -> Window | None:
        clients = set(self._property(self._root, "_NET_CLIENT_LIST") or ())
        if not (outer := self._root.translate_coords(self._root, *map(round, point)).child):
            return None
        if client := outer if outer.id in clients else self._client_in(outer, clients):
            return self._window(client.id)
        return self.active_window() if outer.get_attributes().override_redirect else None

    def _client_in(self, frame: Any, clients: set[int]) -> Any:
        """Return the app's window inside the frame that the window manager wraps it in."""
        children = frame.query_tree().children
        inner = (self._client_in(each, clients) for each in children)
        direct = next((each for each in children if each.id in clients), None)
        return direct or next(filter(None, inner), None)

    def _window(self, handle: int) -> Window | None:
        window = self._display.create_resource_object("window", handle)
        try:
            if window.get_attributes().map_state != X.IsViewable:
                return None
            names, kinds = window.get_wm_class(), self._property(window, "_NET_WM_WINDOW_TYPE") or ()
            is_dialog = self._display.get_atom("_NET_WM_WINDOW_TYPE_DIALOG") in kinds
            title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME") or b""
            pid, words = self._pid_of(window), title.decode(errors="replace")
            app = next(filter(None, reversed(names or ())), None) or _program_of(pid)
            return Window(handle, pid, app, words, self._rect(window), is_dialog)
        except error.XError:
            return None

    def _pid_of(self, window: Any) -> int | None:
        return next(iter(self._property(window, "_NET_WM_PID") or ()), None)

    @_locked()
    def _rect(self, window: Any) -> Rect:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        return corner.x, corner.y, size.width, size.height

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._display.get_atom(name), X.AnyPropertyType)
        return found.value if found else None


def _program_of(pid: int | None) -> str:
    try:
        return Path(f"/proc/{pid}/comm").read_text(errors="replace").strip() or "The app"
    except OSError:
        return "The app"
