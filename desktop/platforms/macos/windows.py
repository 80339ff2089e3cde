from collections.abc import Mapping
from typing import Any

import Quartz
from PIL import Image

from core.messages import say
from core.screen.geometry import Point, Rect, centre, contains
from desktop.platforms.interface import Display, Unavailable, Window
from desktop.platforms.macos.layout import Layout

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

    def displays(self) -> list[Display]:
        return [each.display for each in Layout().panels]

    def grab(self, rect: Rect) -> Image.Image:
        # Without the permission, Quartz returns the wallpaper and no error.
        shot = Quartz.CGPreflightScreenCaptureAccess() and Quartz.CGWindowListCreateImage(
            Quartz.CGRectMake(*Layout().points(rect)),
            Quartz.kCGWindowListOptionOnScreenOnly,
            Quartz.kCGNullWindowID,
            Quartz.kCGWindowImageDefault,
        )
        if not shot:
            raise permission_error(say("Screen Recording"))
        size = Quartz.CGImageGetWidth(shot), Quartz.CGImageGetHeight(shot)
        pixels = bytes(Quartz.CGDataProviderCopyData(Quartz.CGImageGetDataProvider(shot)))
        image = Image.frombytes("RGB", size, pixels, "raw", "BGRX", Quartz.CGImageGetBytesPerRow(shot))
        return image.resize((round(rect[2]), round(rect[3])))

    def pointer(self) -> Point:
        x, y = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return centre(Layout().pixels((x, y, 0, 0)))

    def windows(self) -> list[Window]:
        return [_window(each) for each in _window_infos() if ORDINARY <= each[Quartz.kCGWindowLayer] <= MODAL]

    def menus_of(self, window: Window) -> list[Rect]:
        menus = (_window(each) for each in _window_infos() if each[Quartz.kCGWindowLayer] == MENU)
        return [each.rect_px for each in menus if each.pid == window.pid]

    def active_window(self) -> Window | None:
        infos = (each for each in _window_infos() if each[Quartz.kCGWindowLayer] in (ORDINARY, MODAL))
        return next(map(_window, infos), None)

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
    return [each for each in windows if each[Quartz.kCGWindowAlpha] > 0]


def _window(info: Mapping[str, Any]) -> Window:
    # The title is empty without the permission to record the screen.
    app, title = (str(info.get(key, "")) for key in (Quartz.kCGWindowOwnerName, Quartz.kCGWindowName))
    rect = Layout().pixels(_bounds(info))
    handle, pid = info[Quartz.kCGWindowNumber], info[Quartz.kCGWindowOwnerPID]
    return Window(handle, pid, app or "The app", title, rect, info[Quartz.kCGWindowLayer] == MODAL)


def _bounds(info: Mapping[str, Any]) -> Rect:
    bounds = info[Quartz.kCGWindowBounds]
    return bounds["X"], bounds["Y"], bounds["Width"], bounds["Height"]
