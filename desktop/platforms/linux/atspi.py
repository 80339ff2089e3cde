"""A window's controls, from AT-SPI. https://gitlab.gnome.org/GNOME/at-spi2-core/-/tree/main/xml"""

from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from core import limits
from core.messages import say
from core.screen.elements import Element, ElementState
from core.screen.geometry import Point, Rect
from desktop.platforms import trees
from desktop.platforms.interface import Unavailable, Window

Handle = tuple[str, str]
"""A connection's name, and an object's path."""

LAUNCHER = "org.a11y.Bus", "/org/a11y/bus"
DESKTOP = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
BUS = "org.freedesktop.DBus", "/org/freedesktop/DBus"
GET = "org.freedesktop.DBus.Properties.Get"
ON_THE_SCREEN, LABELLED_BY, PASSWORD_TEXT = 0, 2, 40
ROLES = {
    **dict.fromkeys(("push button", "button", "toggle button"), "button"),
    **dict.fromkeys(("text", "entry", "password text"), "textbox"),
    **dict.fromkeys(("menu", "menu item", "check menu item", "radio menu item"), "menuitem"),
    **dict.fromkeys(("dialog", "alert", "file chooser"), "dialog"),
    **dict.fromkeys(("frame", "window"), "window"),
    **dict.fromkeys(("label", "static"), "text"),
    **dict.fromkeys(("table", "tree table", "tree"), "table"),
    **dict.fromkeys(("column header", "table column header"), "columnheader"),
    **{each: each for each in ("link", "slider", "heading", "list")},
    "check box": "checkbox",
    "combo box": "combobox",
    "list item": "option",
    "menu bar": "menubar",
    "notification": "status",
    "page tab": "tab",
    "page tab list": "tablist",
    "popup menu": "menu",
    "radio button": "radio",
    "spin button": "spinbutton",
    "table cell": "gridcell",
    "table row": "row",
    "tool bar": "toolbar",
    "tree item": "treeitem",
}


class State(IntEnum):
    CHECKED = 4
    EXPANDABLE = 9
    EXPANDED = 10
    FOCUSED = 12
    SELECTED = 23
    SENSITIVE = 24
    SHOWING = 25
    MANAGES_DESCENDANTS = 31


def scan(window: Window, at: Point | None) -> list[Element]:
    # Each scan has its own connection, so that a reply that comes after a timeout reaches no other scan.
    try:
        with _connect() as connection:
            bus = Bus(connection)
            return trees.read_elements(bus.frames_of(window), bus.read, at)
    except TimeoutError:
        raise trees.timeout_error(window) from None


def _connect() -> DBusConnection:
    try:
        with open_dbus_connection("SESSION") as session:
            # Qt and Chromium expose their trees only once accessibility has been enabled.
            status = Properties(DBusAddress(LAUNCHER[1], LAUNCHER[0], "org.a11y.Status"))
            enable = status.set("IsEnabled", "b", True)
            session.send_and_get_reply(enable, timeout=limits.DESKTOP_SCAN_SECONDS)
            address = Bus(session).call(LAUNCHER, "org.a11y.Bus.GetAddress")
        return open_dbus_connection(address)
    except (KeyError, OSError, DBusErrorResponse):
        remedy = say("Install at-spi2-core, and sign in again.")
        raise Unavailable(say("This session has no accessibility bus."), remedy) from None


@dataclass
class Bus:
    connection: DBusConnection
    scale: float = 1
    """Physical pixels for each of the logical pixels in which some toolkits measure."""

    def frames_of(self, window: Window) -> list[Handle]:
        """Return the window's node and its app's open menus, and set `scale`."""
        apps = (each for each in self._children(DESKTOP) if self._pid_of(each) == window.pid)
        nodes = {top: node for app in apps for top in self._children(app) if (node := self.read(top))}
        frames = {handle: node for handle, node in nodes.items() if node.rect_px and node.role != "menu"}
        if not frames:
            remedy = say("Start it again. A Qt app may need QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1.")
            raise trees.no_tree_error(window, remedy)

        def mismatch(handle: Handle) -> tuple[bool, float]:
            rect = frames[handle].rect_px or window.rect_px
            scale = _scale_between(rect, window.rect_px)
            distance = sum(abs(own * scale - real) for own, real in zip(rect, window.rect_px, strict=True))
            return frames[handle].name != window.title, distance

        own = min(frames, key=mismatch)
        self.scale = _scale_between(frames[own].rect_px or window.rect_px, window.rect_px)
        return [own, *(each for each, node in nodes.items() if each != own and not node.name)]

    def read(self, handle: Handle) -> trees.Node[Handle] | None:
        # The node may have been destroyed since its parent listed it.
        with suppress(DBusErrorResponse):
            flags = self._atspi(handle, "Accessible.GetState")[0]
            states = {each for each in State if flags >> each & 1}
            if State.SHOWING in states:
                return self._node(handle, states)
        return None

    def call(self, handle: Handle, method: str, signature: str | None = None, *arguments: object) -> Any:
        interface, _, name = method.rpartition(".")
        request = new_method_call(DBusAddress(handle[1], handle[0], interface), name, signature, arguments)
        reply = self.connection.send_and_get_reply(request, timeout=limits.DESKTOP_ANSWER_SECONDS)
        return unwrap_msg(reply)[0]

    def _node(self, handle: Handle, states: set[State]) -> trees.Node[Handle]:
        kind = self._atspi(handle, "Accessible.GetRoleName")
        role, name = ROLES.get(kind, "group"), self._name(handle)
        state = ElementState()
        if role in ("textbox", "spinbutton"):
            state = self._content(handle)
        if role in ("textbox", "spinbutton", "combobox", "slider"):
            name = self._label(handle) or name
        state = state.replace(
            disabled=State.SENSITIVE not in states or None,
            checked=State.CHECKED in states if role in ("checkbox", "radio") else None,
            selected=State.SELECTED in states if role in ("tab", "option", "treeitem") else None,
            expanded=State.EXPANDED in states if State.EXPANDABLE in states else None,
        )
        clips = kind in ("scroll pane", "viewport") or role in ("list", "table")
        is_huge = State.MANAGES_DESCENDANTS in states and not (
            0 <= self._get(handle, "Accessible", "ChildCount") <= limits.DESKTOP_CHILDREN
        )
        children = [] if is_huge else self._children(handle)
        rect, is_focused = self._rect(handle), State.FOCUSED in states
        attributes = self._atspi(handle, "Accessible.GetAttributes") if role == "textbox" else {}
        placeholder = attributes.get("placeholder-text", "")
        return trees.Node("".join(handle), role, name, rect, state, children, clips, is_focused, placeholder)

    def _atspi(self, handle: Handle, method: str, signature: str | None = None, *arguments: object) -> Any:
        return self.call(handle, f"org.a11y.atspi.{method}", signature, *arguments)

    def _children(self, handle: Handle) -> list[Handle]:
        with suppress(DBusErrorResponse):
            return list(self._atspi(handle, "Accessible.GetChildren"))
        return []

    def _pid_of(self, app: Handle) -> int | None:
        # Ask the bus and not the app, which may hang.
        with suppress(DBusErrorResponse):
            return int(self.call(BUS, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", app[0]))
        return None

    def _get(self, handle: Handle, interface: str, name: str) -> Any:
        return self.call(handle, GET, "ss", f"org.a11y.atspi.{interface}", name)[1]

    def _name(self, handle: Handle) -> str:
        return str(self._get(handle, "Accessible", "Name"))

    def _label(self, handle: Handle) -> str:
        labels = dict(self._atspi(handle, "Accessible.GetRelationSet")).get(LABELLED_BY, ())
        return " ".join(map(self._name, labels))

    def _content(self, handle: Handle) -> ElementState:
        """Return a field's state. Qt marks a password field only by its role's number, not its name."""
        with suppress(DBusErrorResponse):
            if self._atspi(handle, "Accessible.GetRole") == PASSWORD_TEXT:
                return ElementState(secret=True, filled=self._get(handle, "Text", "CharacterCount") > 0)
            return trees.field_state(self._atspi(handle, "Text.GetText", "ii", 0, -1))
        return ElementState()

    def _rect(self, handle: Handle) -> Rect | None:
        with suppress(DBusErrorResponse):
            extents = self._atspi(handle, "Component.GetExtents", "u", ON_THE_SCREEN)
            x, y, width, height = (each * self.scale for each in extents)
            if width > 0 and height > 0 and max(map(abs, (x, y, width, height))) < limits.COORDINATE:
                return x, y, width, height
        return None


def _scale_between(own: Rect, real: Rect) -> float:
    """Return the scale to the nearest quarter, since one of the boxes may include the window's border."""
    return max(round(4 * real[2] / own[2]) / 4, 1)
