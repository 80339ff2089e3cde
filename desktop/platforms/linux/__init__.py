"""Linux on X11. Windows, pixels and input come from the X server, and controls from AT-SPI."""

from contextlib import AbstractContextManager

from core.screen.elements import Element
from core.screen.geometry import Point
from desktop.platforms.interface import Listener, Window
from desktop.platforms.linux import atspi, inputs
from desktop.platforms.linux.windows import XServer


class Linux(XServer):
    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        return inputs.listening(listener)

    def scan(self, window: Window, at: Point | None = None) -> list[Element]:
        return atspi.scan(window, at)
