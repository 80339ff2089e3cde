"""Conversion of any system's accessibility tree into elements."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from core import limits
from core.language.text import shorten
from core.messages import say
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, Element, ElementState
from core.screen.geometry import Point, Rect, centre, contains, gap, overlap
from desktop.platforms.interface import Unavailable, Window

Handle = TypeVar("Handle")

# Roles that appear in their descendants' paths and are not elements themselves.
CONTAINERS = frozenset({"window", "group", "menubar", "menu", "toolbar", "tablist", "list", "table", "row"})
# Some toolkits give a password field no role of its own, but report its text as dots.
DOTS = frozenset("•●*∗·")
_ROWS = ("option", "treeitem", "gridcell", "button", "tab")


@dataclass(frozen=True)
class Node(Generic[Handle]):
    ref: str
    role: str
    """An ARIA role, or "text" for a label, or "window"."""
    name: str = ""
    rect_px: Rect | None = None
    state: ElementState = field(default_factory=ElementState)
    children: Sequence[Handle] = ()
    clips: bool = False
    """Whether it scrolls, so that its children may be out of view."""
    is_focused: bool = False
    placeholder: str = ""


class Ancestry(NamedTuple):
    path: tuple[str, ...] = ()
    dialog: str | None = None
    view: Rect | None = None


def timeout_error(window: Window) -> Unavailable:
    reason = say("{app} does not answer.", app=window.app)
    return Unavailable(reason, say("Wait until it does, or start it again."))


def no_tree_error(window: Window, remedy: str) -> Unavailable:
    return Unavailable(say("{app} does not say what its window holds.", app=window.app), remedy)


def read_elements(
    roots: Iterable[Handle], read: Callable[[Handle], Node[Handle] | None], at: Point | None
) -> list[Element]:
    """Return the elements in tree order, up to a size and time limit. `read` gives None for a hidden node."""
    deadline, elements, visited = time.monotonic() + limits.DESKTOP_SCAN_SECONDS, list[Element](), set[str]()
    waiting = [(each, Ancestry()) for each in reversed(list(roots))]
    while waiting and len(elements) < limits.SCREEN_ELEMENTS and time.monotonic() < deadline:
        handle, ancestry = waiting.pop()
        if (node := read(handle)) is None or node.ref in visited:
            continue
        visited.add(node.ref)
        if at and node.rect_px and not contains(node.rect_px, at):
            continue
        # A menu is not clipped by the container of its button.
        ancestry = ancestry._replace(view=None) if node.role in ("menu", "menuitem") else ancestry
        if node.rect_px and ancestry.view and not all(overlap(node.rect_px, ancestry.view)):
            continue
        if node.rect_px and node.role not in CONTAINERS and (node.name or node.role != "text"):
            elements.append(_element(node, ancestry))
        inside = _descend(node, ancestry)
        waiting += [(each, inside) for each in reversed(node.children)]
    return _add_captions(elements)


def _add_captions(elements: list[Element]) -> list[Element]:
    """Name fields and rows by nearby labels, since many apps do not link a label to its control."""
    named_boxes = [(each.role, each.name, each.rect_px) for each in elements if each.name and each.rect_px]
    labels = [(name, box) for role, name, box in named_boxes if role is None]
    lists = [(name, box) for role, name, box in named_boxes if role == "combobox"]
    own_labels = set[Rect]()

    def add_caption(element: Element) -> Element:
        if not (box := element.rect_px):
            return element
        if element.role in FIELD_ROLES:
            around = next((name for name, each in lists if contains(each, centre(box))), None)
            caption = _caption_of(box, labels)
            name = element.name or around or caption
            return element.replace(name=name, nearby=caption if caption != name else None)
        if element.role in _ROWS and not element.name:
            for name, label_box in labels:
                if contains(box, centre(label_box)):
                    own_labels.add(label_box)
                    return element.replace(name=name)
        return element

    named = list(map(add_caption, elements))
    return [each for each in named if each.role or each.rect_px not in own_labels]


def _caption_of(field: Rect, labels: Sequence[tuple[str, Rect]]) -> str | None:
    """Return the nearest label to the left of the field, or else the one just above it."""
    line = min(field[3], 2 * min((each[3] for _, each in labels), default=0))
    before, above = [], []
    for name, box in labels:
        middle, distance = centre(box)[1], gap(box, field)
        if field[1] < middle < field[1] + line and box[0] < field[0] and distance < 6 * line:
            before.append((distance, name))
        elif overlap(box, field)[0] and middle < field[1] and distance < line:
            above.append((distance, name))
    return min(before or above, key=lambda each: each[0])[1] if before or above else None


def topmost_at(point: Point, elements: Iterable[Element]) -> Element | None:
    """Return the element at a point: a menu item first, then a control, then a label."""
    # This goes by bounds alone, since the systems' own hit tests miss open menus.

    def depth(element: Element) -> tuple[bool, bool, float]:
        _, _, width, height = element.rect_px or (0, 0, 0, 0)
        return element.role != "menuitem", element.role is None, width * height

    there = (each for each in elements if each.rect_px and contains(each.rect_px, point))
    return min((each for each in there if each.role not in DIALOG_ROLES), key=depth, default=None)


def field_state(text: str, *, is_secret: bool = False) -> ElementState:
    if is_secret or (text and DOTS.issuperset(text)):
        return ElementState(secret=True, filled=bool(text))
    return ElementState(filled=bool(text), value=text[: limits.VALUE_CHARS])


def _element(node: Node[Handle], ancestry: Ancestry) -> Element:
    # An unlabelled field may report its value as its name.
    is_its_text = node.role in FIELD_ROLES and node.state.filled and node.name == node.state.value
    return Element(
        ref=node.ref,
        role=None if node.role == "text" else node.role,
        name=None if is_its_text else shorten(node.name, limits.TEXT_CHARS) or None,
        path=list(ancestry.path),
        dialog=ancestry.dialog,
        state=node.state,
        attrs={"placeholder": shorten(node.placeholder, limits.TEXT_CHARS)} if node.placeholder else None,
        focused=node.is_focused or None,
        rect_px=node.rect_px,
    )


def _descend(node: Node[Handle], ancestry: Ancestry) -> Ancestry:
    name = shorten(node.name, limits.TEXT_CHARS // 2)
    is_in_path = name or node.role != "group"
    return Ancestry(
        (*ancestry.path, f"{node.role} {name}".strip()) if is_in_path else ancestry.path,
        name if node.role in DIALOG_ROLES else ancestry.dialog,
        node.rect_px if node.clips else ancestry.view,
    )
