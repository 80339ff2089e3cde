"""Keeps a log's data out of its steps: what was typed, and the names of the records that were clicked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.language.text import stable_text
from core.screen.elements import MASK
from core.screen.events import Event
from core.screen.urls import url_pattern

# The fewest labels that make a list of records, and the most clicks for each. A menu's items get more.
RECORDS, CLICKS_A_RECORD = 4, 3
_KEY = re.compile(r"(?i)((ctrl|control|alt|meta|cmd) ?\+ ?)+\S{1,9}|enter|tab|esc(ape)?|delete|f\d\d?")

Click = tuple[tuple[str, ...], str]
"""Where a click was and what came next, and its label."""


def without_typed_text(events: Sequence[Event]) -> list[Event]:
    """Drop all text but choices and named keys. A log does not say which fields hold secrets."""
    kept = [each if _is_a_choice(each) else each.replace(value=None) for each in events]
    for at, (first, then) in enumerate(pairwise(events)):
        is_an_edit = (first.type, then.type, first.target) == ("paste", "input", then.target)
        # Mining has to see that less was left in the field than was pasted.
        if is_an_edit and first.value and then.value and first.value not in then.value:
            kept[at : at + 2] = first.replace(value=MASK), then.replace(value=MASK[1:])
    return kept


def find_records(events: Iterable[Event]) -> set[Click]:
    """Return the clicks whose labels keep changing, although they all lead to the same next step."""
    labels = defaultdict[tuple[str, ...], Counter[str]](Counter)
    for pair in pairwise(events):
        if click := _click(*pair):
            labels[click[0]][click[1]] += 1
    return {
        (place, label)
        for place, own in labels.items()
        if len(own) >= max(RECORDS, own.total() / CLICKS_A_RECORD)
        for label, clicks in own.items()
        if clicks <= 2 * CLICKS_A_RECORD
    }


def with_records(events: Sequence[Event], records: set[Click]) -> list[Event]:
    """Describe those clicks as rows, so that they are one step and their labels are its input."""
    found = list(events)
    for at, (event, then) in enumerate(pairwise(events)):
        if _click(event, then) in records and event.target and (element := event.element):
            row = element.replace(role="row", row=element.label, attrs=None)
            found[at] = event.replace(target=event.target.replace(dom=row))
    return found


def _is_a_choice(event: Event) -> bool:
    return event.type in ("select", "check") or bool(
        event.type == "key" and _KEY.fullmatch(event.value or "")
    )


def _click(event: Event, then: Event) -> Click | None:
    if not (event.type == "click" and event.element and (label := event.element.label)):
        return None
    following = stable_text(then.element.label) if then.element else ""
    return (_screen(event), _screen(then), then.type, following), label


def _screen(event: Event) -> str:
    return url_pattern(event.url) if event.url else stable_text(f"{event.app} {event.title}")
