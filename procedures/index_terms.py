"""The terms that index a published procedure: its words, its actions, and the labels of its first steps.

Terms are stored, so changing how they are made needs a migration that reindexes every procedure.
"""

import re
from collections.abc import Iterator
from uuid import UUID

from core.language.text import remove_phrase, stable_text
from core.language.vocabulary import terms_of, words_of
from core.screen.elements import FIELD_ROLES, Element
from core.screen.events import ENTRIES, MOVES, Event
from core.screen.urls import query_of, url_pattern
from recorder.mining.screen_index import digest

TERM_CHARS = 60
# A word is indexed by its prefix with any one letter left out, so spellings one typo apart share a term.
SPELT_CHARS = 7
LEAST_SPELT_CHARS = 3


def from_text(text: str) -> set[str]:
    return set(map(from_word, terms_of(words_of(text))))


def from_word(term: str) -> str:
    return f"word {term}"[:TERM_CHARS]


def from_spelling(text: str) -> set[str]:
    starts = {word[:SPELT_CHARS] for word in words_of(text) if len(word) >= LEAST_SPELT_CHARS}
    return {f"like {start[:at]}{start[at + 1 :]}" for start in starts for at in range(len(start) + 1)}


def from_label(label: str) -> str:
    return f"label {normalise_label(label)}"[:TERM_CHARS]


def normalise_label(label: str) -> str:
    """Reduce a label to its letters, since OCR is unsure of spaces and punctuation."""
    return stable_text(label).replace(" ", "")


def from_action(site: UUID, event: Event, *, is_of_any_record: bool) -> set[str]:
    """Return an action's terms. Actions that share one are the same step, whatever the value or record."""
    kind = "entry" if event.type in ENTRIES else event.type
    return {f"do {digest(site.hex, kind, each)}" for each in _signatures(event, is_of_any_record) if each}


def _signatures(event: Event, is_of_any_record: bool) -> Iterator[str]:
    element = event.element
    if event.type == "key":
        yield (event.value or "").replace("Cmd+", "Ctrl+")
    elif element and event.type not in MOVES:
        yield from (names := list(filter(None, _names(element))))
        if (is_of_any_record or not names) and element.xpath:
            yield f"{element.role} " + re.sub(r"\[\d+\]", "", element.xpath)


def _names(element: Element) -> Iterator[str]:
    page, parameters = url_pattern(element.attr("href")), sorted(query_of(element.attr("href")))
    if element.is_link and (page != "/" or parameters):
        yield f"{page}?{'&'.join(parameters)}"
        return
    is_field = element.role in FIELD_ROLES or element.role in ("checkbox", "radio")
    label = stable_text(
        element.label if element.role in FIELD_ROLES else remove_phrase(element.label, element.row)
    )
    yield label
    if is_field or not label:
        yield from (
            f"{name}={stable_text(element.attr(name))}" for name in ("name", "icon") if element.attr(name)
        )
