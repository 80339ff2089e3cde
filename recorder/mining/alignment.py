"""Alignment of one occurrence's actions with the steps of the others."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from rapidfuzz.distance import LCSseq

from core.language.text import stable_text
from core.resolver import suggests_write
from core.screen.elements import Element
from core.screen.events import ENTRIES, MOVES
from core.screen.targets import Target
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.screen_index import MENUS, digest

Step = TypeVar("Step", bound=Hashable)

_IN_A_LIST = re.compile(r"/(?:li|article)\[\d+\](?:/[^/]+){0,3}$")


def step_key(action: Action) -> str:
    """Return a key that is equal for two occurrences of a step, whatever the values and the record."""
    event, element = action.event, action.event.element or Element()
    if only_navigates(action):
        return digest("go", action.next_screen_key or event.url)
    control = "item" if _is_a_list_item(action, element) else action.control
    if event.target and event.target.surface:
        control = stable_text(event.target.label)
    kind = "input" if event.type == "paste" else event.type
    screen_key = "" if element.landmark in MENUS else action.screen_key
    pressed = event.value if event.type in ("key", "check") else None
    return digest(kind, screen_key, control, pressed, action.was_refused)


def only_navigates(action: Action) -> bool:
    """Whether the action only goes to a page. A link to the current page counts too."""
    event, element = action.event, action.event.element
    if not (event.type == "click" and element and element.is_link and action.after):
        return event.type in MOVES
    address = element.attr("href")
    is_plain = bool(segments(address)) and not re.search(r"\?|#[^/]*$", address)
    reloads = is_plain and segments(address) == segments(action.after.url)
    writes = action.is_confirmed and suggests_write(event.target or Target())
    return (action.changes_screen or reloads) and not writes


def align(keys: Sequence[str], steps: Sequence[tuple[Step, str]]) -> list[Step | None]:
    """Return the known step that matches each key, or None for a new step. `steps` pairs them with keys."""
    found: list[Step | None] = [None] * len(keys)
    for block in LCSseq.opcodes(keys, [key for _, key in steps]).as_matching_blocks():
        found[block.a : block.a + block.size] = [step for step, _ in steps[block.b : block.b + block.size]]
    # People fill in a form in any order.
    for at, key in enumerate(keys):
        if found[at] is None:
            found[at] = next((step for step, own in steps if own == key and step not in found), None)
    return found


def merge_paths(paths: Iterable[Sequence[Step]]) -> list[Step]:
    """Merge paths into one order. The commonest sets it, and other steps follow what they followed."""
    order: list[Step] = []
    for path, _ in Counter(map(tuple, paths)).most_common():
        at = None
        for position, step in enumerate(path):
            if step not in order:
                if at is None:
                    at = next((order.index(each) for each in path[position:] if each in order), len(order))
                order.insert(at, step)
            at = order.index(step) + 1
    return order


def _is_a_list_item(action: Action, element: Element) -> bool:
    """Whether the control is an item of a list, so that its label is probably a record's name."""
    is_plain = action.event.type not in ENTRIES and element.role in (None, "button", "link", "treeitem")
    is_listed = element.landmark not in MENUS and _IN_A_LIST.search(element.xpath or "") is not None
    return is_plain and is_listed and not (action.event.target and suggests_write(action.event.target))
