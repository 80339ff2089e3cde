"""A window's controls, from AXUIElement."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ApplicationServices as AX

from core import limits
from core.messages import say
from core.screen.elements import Element, ElementState
from core.screen.geometry import Point, Rect
from desktop.platforms import trees
from desktop.platforms.interface import Window
from desktop.platforms.macos.layout import Layout
from desktop.platforms.macos.pools import pooled
from desktop.platforms.macos.windows import permission_error

# A subrole takes precedence over its role.
ROLES = {
    **dict.fromkeys(("AXButton", "AXMenuButton", "AXDisclosureTriangle"), "button"),
    **dict.fromkeys(("AXTextField", "AXTextArea"), "textbox"),
    **dict.fromkeys(("AXPopUpButton", "AXComboBox"), "combobox"),
    **dict.fromkeys(("AXMenuItem", "AXMenuBarItem"), "menuitem"),
    **dict.fromkeys(("AXSheet", "AXDialog", "AXSystemDialog"), "dialog"),
    **dict.fromkeys(("AXTable", "AXOutline"), "table"),
    "AXCell": "gridcell",
    "AXCheckBox": "checkbox",
    "AXHeading": "heading",
    "AXIncrementor": "spinbutton",
    "AXLink": "link",
    "AXList": "list",
    "AXMenu": "menu",
    "AXMenuBar": "menubar",
    "AXRadioButton": "radio",
    "AXRow": "row",
    "AXSearchField": "searchbox",
    "AXSlider": "slider",
    "AXStaticText": "text",
    "AXSwitch": "switch",
    "AXTabButton": "tab",
    "AXTabGroup": "tablist",
    "AXToolbar": "toolbar",
    "AXWindow": "window",
}


@pooled
def scan(window: Window, at: Point | None) -> list[Element]:
    if not AX.AXIsProcessTrusted():
        raise permission_error(say("Accessibility"))
    # A timeout that is set on the system-wide element applies to all elements.
    AX.AXUIElementSetMessagingTimeout(AX.AXUIElementCreateSystemWide(), limits.DESKTOP_ANSWER_SECONDS)
    with suppress(TimeoutError):
        reader = Reader(Layout())
        return trees.read_elements(reader.roots_of(window), reader.read, at)
    raise trees.timeout_error(window)


@dataclass
class Reader:
    layout: Layout

    def roots_of(self, window: Window) -> list[Any]:
        """Return the window's node and its app's menu bar."""
        # Windows are matched by position, since Quartz and AXUIElement share no handle.
        app = window.pid and AX.AXUIElementCreateApplication(window.pid)
        windows = [(each, self._rect(each)) for each in (app and _get(app, AX.kAXWindowsAttribute)) or ()]
        placed = [(each, rect) for each, rect in windows if rect]
        if not placed:
            raise trees.no_tree_error(window, say("Look for a setting about accessibility in it."))
        own, _ = min(
            placed, key=lambda each: sum(abs(a - b) for a, b in zip(each[1], window.rect_px, strict=True))
        )
        return [own, *filter(None, [_get(app, AX.kAXMenuBarAttribute)])]

    def read(self, element: Any) -> trees.Node[Any] | None:
        kind, subkind = _get(element, AX.kAXRoleAttribute), _get(element, AX.kAXSubroleAttribute)
        role, rect = ROLES.get(subkind) or ROLES.get(kind, "group"), self._rect(element)
        # A closed menu has all its items, and no size.
        if kind is None or (role == "menu" and rect is None):
            return None
        value, state = _get(element, AX.kAXValueAttribute), ElementState()
        if role in ("textbox", "searchbox", "combobox"):
            is_secret = subkind == AX.kAXSecureTextFieldSubrole
            state = trees.field_state(str(value or ""), is_secret=is_secret)
        state = state.replace(
            disabled=_get(element, AX.kAXEnabledAttribute) is False or None,
            checked=value == 1 if role in ("checkbox", "radio", "switch") else None,
            selected=value == 1 if role == "tab" else None,
        )
        name = str(value or "") if role == "text" else _name_of(element)
        shown = _get(element, AX.kAXVisibleRowsAttribute) if role == "table" else None
        children = list(shown or _get(element, AX.kAXChildrenAttribute) or ())
        clips, is_focused = kind == "AXScrollArea", bool(_get(element, AX.kAXFocusedAttribute))
        hint = str(_get(element, AX.kAXPlaceholderValueAttribute) or "") if role == "textbox" else ""
        ref = f"{AX.CFHash(element):x}"
        return trees.Node(ref, role, name, rect, state, children, clips, is_focused, hint)

    def _rect(self, element: Any) -> Rect | None:
        corner, size = _get(element, AX.kAXPositionAttribute), _get(element, AX.kAXSizeAttribute)
        if corner is None or size is None:
            return None
        _, (x, y) = AX.AXValueGetValue(corner, AX.kAXValueTypeCGPoint, None)
        _, (width, height) = AX.AXValueGetValue(size, AX.kAXValueTypeCGSize, None)
        is_placed = width > 0 and height > 0 and max(map(abs, (x, y, width, height))) < limits.COORDINATE / 4
        return self.layout.pixels((x, y, width, height)) if is_placed else None


def _name_of(element: Any) -> str:
    label = _get(element, AX.kAXTitleUIElementAttribute)
    own = (AX.kAXTitleAttribute, AX.kAXDescriptionAttribute, AX.kAXPlaceholderValueAttribute)
    sources = [*([(label, AX.kAXValueAttribute)] if label else []), *((element, each) for each in own)]
    return str(next(filter(None, (_get(*each) for each in sources)), ""))


def _get(element: Any, attribute: str) -> Any:
    """Return an attribute's value, or None if the element lacks it."""
    error, value = AX.AXUIElementCopyAttributeValue(element, attribute, None)
    if error == AX.kAXErrorCannotComplete:
        raise TimeoutError
    if error == AX.kAXErrorAPIDisabled:
        raise permission_error(say("Accessibility"))
    return None if error else value
