"""macOS, through pyobjc. Windows, pixels and input come from Quartz, and controls from AXUIElement."""

from contextlib import AbstractContextManager

from core.screen.elements import Element
from core.screen.geometry import Point
from desktop.platforms.interface import Listener, Window
from desktop.platforms.macos import accessibility, inputs
from desktop.platforms.macos.windows import WindowServer


class MacOS(WindowServer):
    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        return inputs.listening(listener)

    def scan(self, window: Window, at: Point | None = None) -> list[Element]:
        return accessibility.scan(window, at)
