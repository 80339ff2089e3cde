"""An accessibility tree as elements, whichever system it comes from."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from core import limits
from core.language.text import shorten
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, Element, ElementState
from core.screen.geometry import Point, Rect, centre, contains, gap, overlap
from desktop.platforms.interface import Unavailable, Window

Handle = TypeVar("Handle")

# Their names are a part of their descendants' paths, and they are no elements themselves.
CONTAINERS = frozenset({"window", "group", "menubar", "menu", "toolbar", "tablist", "list", "table", "row"})
# Some toolkits give a password's field no role of its own, but read out its dots.
DOTS = frozenset("•●*∗·")
_ROWS = ("option", "treeitem", "gridcell", "button", "tab")


@dataclass(frozen=True)
class Node(Generic[Handle]):
    ref: str
    role: str
    """ARIA's, or "text" for a label, or "window"."""
    name: str = ""
    rect_px: Rect | None = None
    state: ElementState = field(default_factory=ElementState)
    children: Sequence[Handle] = ()
    clips: bool = False
    """It scrolls, so what it holds may be out of sight."""
    is_focused: bool = False
    placeholder: str = ""


class Place(NamedTuple):
    path: tuple[str, ...] = ()
    dialog: str | None = None
    view: Rect | None = None


def not_answering(window: Window) -> Unavailable:
    return Unavailable(f"{window.app} does not answer.", "Wait until it does, or start it again.")


def elements_of(
    roots: Iterable[Handle], read: Callable[[Handle], Node[Handle] | None], at: Point | None
) -> list[Element]:
    """In the tree's order. `read` gives None for what is not showing. A huge tree is cut short."""
    deadline, elements, seen = time.monotonic() + limits.DESKTOP_SCAN_SECONDS, list[Element](), set[str]()
    waiting = [(each, Place()) for each in reversed(list(roots))]
    while waiting and len(elements) < limits.SCREEN_ELEMENTS and time.monotonic() < deadline:
        handle, place = waiting.pop()
        if (node := read(handle)) is None or node.ref in seen:
            continue
        seen.add(node.ref)
        if at and node.rect_px and not contains(node.rect_px, at):
            continue
        # A menu drops out of whatever its button is in.
        place = place._replace(view=None) if node.role in ("menu", "menuitem") else place
        if node.rect_px and place.view and not all(overlap(node.rect_px, place.view)):
            continue
        if node.rect_px and node.role not in CONTAINERS and (node.name or node.role != "text"):
            elements.append(_element(node, place))
        inside = _inside(node, place)
        waiting += [(each, inside) for each in reversed(node.children)]
    return _captioned(elements)


def _captioned(elements: list[Element]) -> list[Element]:
    """Many apps only put a field's label beside it, or a row's label into it."""
    labels = [
        (each.name, each.rect_px) for each in elements if each.role is None and each.name and each.rect_px
    ]
    lists = [
        (each.name, each.rect_px)
        for each in elements
        if each.role == "combobox" and each.name and each.rect_px
    ]
    own_labels = set[Rect]()

    def captioned(element: Element) -> Element:
        if not (box := element.rect_px):
            return element
        if element.role in FIELD_ROLES:
            around = next((name for name, each in lists if contains(each, centre(box))), None)
            caption = _caption_of(box, labels)
            name = element.name or around or caption
            return element.replace(name=name, nearby=caption if caption != name else None)
        inside = (
            [each for each in labels if contains(box, centre(each[1]))]
            if element.role in _ROWS and not element.name
            else []
        )
        own_labels.update(each for _, each in inside[:1])
        return element.replace(name=inside[0][0]) if inside else element

    named = list(map(captioned, elements))
    return [each for each in named if each.role or each.rect_px not in own_labels]


def _caption_of(field: Rect, labels: Sequence[tuple[str, Rect]]) -> str | None:
    """The nearest before it on its line, or else the one just above it."""
    line = min(field[3], 2 * min((each[3] for _, each in labels), default=0))
    before = [
        each for each in labels if field[1] < centre(each[1])[1] < field[1] + line and each[1][0] < field[0]
    ]
    above = [
        each
        for each in labels
        if overlap(each[1], field)[0] and centre(each[1])[1] < field[1] and gap(each[1], field) < line
    ]
    near = [each for each in before if gap(each[1], field) < 6 * line] or above
    return min(near, key=lambda each: gap(each[1], field))[0] if near else None


def topmost_at(point: Point, elements: Iterable[Element]) -> Element | None:
    """By bounds alone: the systems' own hit tests miss open menus. A control goes before its label."""

    def depth(element: Element) -> tuple[bool, bool, float]:
        _, _, width, height = element.rect_px or (0, 0, 0, 0)
        return (
            element.role != "menuitem",
            element.role is None,
            width * height,
        )

    there = (each for each in elements if each.rect_px and contains(each.rect_px, point))
    return min((each for each in there if each.role not in DIALOG_ROLES), key=depth, default=None)


def state_of_a_field(text: str, *, is_secret: bool = False) -> ElementState:
    if is_secret or (text and DOTS.issuperset(text)):
        return ElementState(secret=True, filled=bool(text))
    return ElementState(filled=bool(text), value=text[: limits.VALUE_CHARS])


def _element(node: Node[Handle], place: Place) -> Element:
    # An unlabelled field may pass its text off as its name.
    is_its_text = node.role in FIELD_ROLES and node.state.filled and node.name == node.state.value
    return Element(
        ref=node.ref,
        role=None if node.role == "text" else node.role,
        name=None if is_its_text else shorten(node.name, limits.TEXT_CHARS) or None,
        path=list(place.path),
        dialog=place.dialog,
        state=node.state,
        attrs={"placeholder": shorten(node.placeholder, limits.TEXT_CHARS)} if node.placeholder else None,
        focused=node.is_focused or None,
        rect_px=node.rect_px,
    )


def _inside(node: Node[Handle], place: Place) -> Place:
    name = shorten(node.name, limits.TEXT_CHARS // 2)
    is_telling = name or node.role != "group"
    return Place(
        (*place.path, f"{node.role} {name}".strip()) if is_telling else place.path,
        name if node.role in DIALOG_ROLES else place.dialog,
        node.rect_px if node.clips else place.view,
    )
