"""What the client needs of an operating system. Every point and box is in global physical pixels."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from PIL.Image import Image

from core.errors import Conflict
from core.screen.elements import Element
from core.screen.events import Limitation
from core.screen.geometry import Point, Rect

Button = Literal["left", "middle", "right"]
NAMED_KEYS = frozenset({"Enter", "Escape", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"})


class Unavailable(Conflict):
    """The system, or one app, will not tell. The rest of the platform may still work."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(f"{reason} {remedy}")
        self.limitation = Limitation(reason=reason, remedy=remedy)


@dataclass(frozen=True)
class Display:
    rect_px: Rect
    scale_factor: float


@dataclass(frozen=True)
class Window:
    handle: int
    pid: int | None
    app: str
    title: str
    rect_px: Rect
    is_dialog: bool = False


@dataclass(frozen=True)
class Press:
    """A mouse button has gone down, or come up."""

    button: Button
    point: Point
    is_down: bool


@dataclass(frozen=True)
class Key:
    name: str | None
    """As an event has it, such as Enter or Ctrl+S. None for typing, which never says what was typed."""

    @classmethod
    def of(
        cls, key: str, *, ctrl: bool, cmd: bool = False, alt: bool, shift: bool, alt_types: bool = True
    ) -> "Key":
        """`key` is one of NAMED_KEYS, a function key or a character. Anything else is typing."""
        is_named = key in NAMED_KEYS or (key[:1] == "F" and key[1:].isdecimal())
        # Alt alone, or with Ctrl, types characters on many keyboards.
        is_a_shortcut = len(key) == 1 and (cmd or (ctrl and not alt) or (alt and not alt_types))
        if not (is_named or is_a_shortcut):
            return cls(None)
        held = {"Ctrl": ctrl, "Cmd": cmd, "Alt": alt, "Shift": shift}
        return cls("+".join([*filter(held.get, held), key.upper() if is_a_shortcut else key]))


Listener = Callable[[Press | Key], None]


class Platform(Protocol):
    """Any thread may use it. A method raises Unavailable if it cannot answer."""

    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        """Tells of the person's input, in order and on a thread of its own. It never holds input up."""

    def displays(self) -> list[Display]:
        """The primary one first."""

    def grab(self, rect: Rect) -> Image:
        """In RGB, and of the box's own size."""

    def pointer(self) -> Point: ...

    def windows(self) -> list[Window]:
        """Those that are showing, from front to back."""

    def menus_of(self, window: Window) -> list[Rect]:
        """Its app's open menus and lists, which may reach beyond it."""

    def active_window(self) -> Window | None: ...

    def window_at(self, point: Point) -> Window | None:
        """An open menu counts as a part of the window that it belongs to."""

    def scan(self, window: Window, at: Point | None = None) -> list[Element]:
        """Its controls and texts in view, or only those at a point. It gives up on an app that hangs."""

    def element_at(self, point: Point) -> Element | None: ...

    def close(self) -> None: ...
