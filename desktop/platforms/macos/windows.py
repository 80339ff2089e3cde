import os
from collections.abc import Mapping
from typing import Any

import AppKit
import Quartz
from PIL import Image

from core.messages import say
from core.screen.geometry import Point, Rect, centre, contains
from desktop.platforms.interface import OVERLAY_TITLE, Display, Unavailable, Window
from desktop.platforms.macos import pixels
from desktop.platforms.macos.layout import Layout
from desktop.platforms.macos.pools import pooled

# Window levels. ORDINARY to MODAL are apps' windows; the menu bar and menus belong to the active app.
ORDINARY, MODAL, MENU_BAR, MENU = 0, 8, 24, 101
SOLID = (*range(ORDINARY, MODAL + 1), MENU_BAR, MENU)


def permission_error(permission: str) -> Unavailable:
    return Unavailable(
        say("macOS has not given the permission “{permission}”.", permission=permission),
        say(
            "Allow the program that starts Stepmark under System Settings → Privacy & Security → "
            "{permission}, and start it again.",
            permission=permission,
        ),
    )


class WindowServer:
    def close(self) -> None:
        """Do nothing, since there is no connection to close."""

    @pooled
    def displays(self) -> list[Display]:
        return [each.display for each in Layout().panels]

    @pooled
    def grab(self, rect: Rect) -> Image.Image:
        if not Quartz.CGPreflightScreenCaptureAccess():
            raise permission_error(say("Screen Recording"))
        return pixels.grab(rect)

    @pooled
    def pointer(self) -> Point:
        x, y = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return centre(Layout().pixels((x, y, 0, 0)))

    @pooled
    def windows(self) -> list[Window]:
        return [_window(each) for each in _window_infos() if ORDINARY <= each[Quartz.kCGWindowLayer] <= MODAL]

    @pooled
    def menus_of(self, window: Window) -> list[Rect]:
        menus = (_window(each) for each in _window_infos() if each[Quartz.kCGWindowLayer] == MENU)
        return [each.rect_px for each in menus if each.pid == window.pid]

    @pooled
    def active_window(self) -> Window | None:
        infos = (each for each in _window_infos() if each[Quartz.kCGWindowLayer] in (ORDINARY, MODAL))
        # Stepmark's own window stays in front, even while the person types in another app.
        is_ours_active = AppKit.NSRunningApplication.currentApplication().isActive()
        return next((each for each in map(_window, infos) if is_ours_active or each.pid != os.getpid()), None)

    @pooled
    def window_at(self, point: Point) -> Window | None:
        place = centre(Layout().points((*point, 0, 0)))
        # Windows at other levels, such as the Dock's, cover a whole display and let clicks through.
        solid = (each for each in _window_infos() if each[Quartz.kCGWindowLayer] in SOLID)
        if (found := next((each for each in solid if contains(_bounds(each), place)), None)) is None:
            return None
        return _window(found) if found[Quartz.kCGWindowLayer] <= MODAL else self.active_window()


def _window_infos() -> list[Mapping[str, Any]]:
    """Return Quartz's description of each visible window, from front to back."""
    options = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
    windows = Quartz.CGWindowListCopyWindowInfo(options, Quartz.kCGNullWindowID) or ()
    return [each for each in windows if each[Quartz.kCGWindowAlpha] > 0 and not _is_overlay(each)]


def _is_overlay(info: Mapping[str, Any]) -> bool:
    """Whether this is our ring or card. Qt puts them at the level of dialogs, but clicks pass through."""
    return bool(
        info[Quartz.kCGWindowOwnerPID] == os.getpid() and info.get(Quartz.kCGWindowName) == OVERLAY_TITLE
    )


def _window(info: Mapping[str, Any]) -> Window:
    # The title is empty without the permission to record the screen.
    app, title = (str(info.get(key, "")) for key in (Quartz.kCGWindowOwnerName, Quartz.kCGWindowName))
    rect = Layout().pixels(_bounds(info))
    handle, pid = info[Quartz.kCGWindowNumber], info[Quartz.kCGWindowOwnerPID]
    return Window(handle, pid, app or "The app", title, rect, info[Quartz.kCGWindowLayer] == MODAL)


def _bounds(info: Mapping[str, Any]) -> Rect:
    bounds = info[Quartz.kCGWindowBounds]
    return bounds["X"], bounds["Y"], bounds["Width"], bounds["Height"]
