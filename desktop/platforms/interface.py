"""What the client needs of an operating system. Every point and box is in global physical pixels."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from PIL.Image import Image

from core.errors import Conflict
from core.messages import sentences
from core.screen.elements import Element
from core.screen.events import Limitation
from core.screen.geometry import Point, Rect

Button = Literal["left", "middle", "right"]
NAMED_KEYS = frozenset({"Enter", "Escape", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"})


def create_limitation(reason: str, remedy: str) -> Limitation:
    """Return a limitation that keeps its messages for the window. The server gets them in English."""
    return Limitation(reason=reason, remedy=remedy).model_copy(update={"reason": reason, "remedy": remedy})


# The title of the windows that only show something, by which a back end can leave them out.
OVERLAY_TITLE = "Stepmark overlay"


class Unavailable(Conflict):
    """The system or one app cannot provide something. The rest of the platform may still work."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(sentences(reason, remedy))
        self.limitation = create_limitation(reason, remedy)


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
    """The key's name in an event, such as Ctrl+S. None for typing, whose characters are never captured."""

    @classmethod
    def of(
        cls, key: str, *, ctrl: bool, cmd: bool = False, alt: bool, shift: bool, alt_types: bool = True
    ) -> "Key":
        """Return a named key, a function key or a shortcut by its name, and anything else as typing."""
        is_named = key in NAMED_KEYS or (key[:1] == "F" and key[1:].isdecimal())
        # Alt alone, or with Ctrl, types characters on many keyboards.
        is_a_shortcut = len(key) == 1 and (cmd or (ctrl and not alt) or (alt and not alt_types))
        if not (is_named or is_a_shortcut):
            return cls(None)
        held = {"Ctrl": ctrl, "Cmd": cmd, "Alt": alt, "Shift": shift}
        return cls("+".join([*filter(held.get, held), key.upper() if is_a_shortcut else key]))


Listener = Callable[[Press | Key], None]


class Platform(Protocol):
    """An operating system's back end. It is thread-safe, and a method that fails raises Unavailable."""

    def listen(self, listener: Listener) -> AbstractContextManager[None]:
        """Pass the person's input to `listener`, in order and on a separate thread, without delaying it."""

    def displays(self) -> list[Display]:
        """Return the displays, with the primary one first."""

    def grab(self, rect: Rect) -> Image:
        """Return the box's pixels as an RGB image of the same size."""

    def pointer(self) -> Point: ...

    def windows(self) -> list[Window]:
        """Return the visible windows, from front to back."""

    def menus_of(self, window: Window) -> list[Rect]:
        """Return the boxes of the app's open menus and lists, which may extend beyond the window."""

    def active_window(self) -> Window | None: ...

    def window_at(self, point: Point) -> Window | None:
        """Return the window at a point. An open menu counts as a part of its window."""

    def scan(self, window: Window, at: Point | None = None) -> list[Element]:
        """Return the visible controls and texts, or only those `at` a point. Time out if the app hangs."""

    def close(self) -> None: ...
