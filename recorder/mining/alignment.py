"""Which action of one performance is which step of the others."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from rapidfuzz.distance import LCSseq

from core.language.text import stable
from core.resolver import says_it_writes
from core.screen.elements import Element
from core.screen.events import ENTRIES, MOVES
from core.screen.targets import Target
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.screen_index import FRAME, digest

Step = TypeVar("Step", bound=Hashable)

_IN_A_LIST = re.compile(r"/(?:li|article)\[\d+\](?:/[^/]+){0,3}$")


def key_of(action: Action) -> str:
    """Equal for two performances of one step, whatever was typed and whichever record was opened."""
    event, element = action.event, action.event.element or Element()
    if only_leads_on(action):
        return digest("go", action.next_place or event.url)
    control = "item" if _is_a_list_item(action, element) else action.control
    if event.target and event.target.surface:
        control = stable(event.target.label)
    kind = "input" if event.type == "paste" else event.type
    place = "" if element.landmark in FRAME else action.place
    pressed = event.value if event.type in ("key", "check") else None
    return digest(kind, place, control, pressed, action.was_refused)


def only_leads_on(action: Action) -> bool:
    """A link to the page that one is on leads there as well."""
    event, element = action.event, action.event.element
    if not (event.type == "click" and element and element.is_link and action.after):
        return event.type in MOVES
    address = element.attr("href")
    is_plain = bool(segments(address)) and not re.search(r"\?|#[^/]*$", address)
    reloads = is_plain and segments(address) == segments(action.after.url)
    return (action.leaves or reloads) and not (
        action.is_confirmed and says_it_writes(event.target or Target())
    )


def align(keys: Sequence[str], steps: Sequence[tuple[Step, str]]) -> list[Step | None]:
    """For each of a performance's keys, one of the known steps with their keys, or None for a new one."""
    found: list[Step | None] = [None] * len(keys)
    for block in LCSseq.opcodes(keys, [key for _, key in steps]).as_matching_blocks():
        found[block.a : block.a + block.size] = [step for step, _ in steps[block.b : block.b + block.size]]
    # People fill in a form in any order.
    for at, key in enumerate(keys):
        if found[at] is None:
            found[at] = next((step for step, own in steps if own == key and step not in found), None)
    return found


def in_order(paths: Iterable[Sequence[Step]]) -> list[Step]:
    """Every step once. The commonest path sets the order, and the others' steps follow what they followed."""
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
    """Its label is then a record's name, as like as not."""
    is_plain = action.event.type not in ENTRIES and element.role in (None, "button", "link", "treeitem")
    is_listed = element.landmark not in FRAME and _IN_A_LIST.search(element.xpath or "") is not None
    return is_plain and is_listed and not (action.event.target and says_it_writes(action.event.target))
