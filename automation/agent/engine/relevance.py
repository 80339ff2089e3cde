"""Ranking a screen's elements by how likely a task is to need them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from core.language.vocabulary import terms_of, words_of
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MESSAGE_ROLES, READ_TEXT, Element, Screen
from core.screen.geometry import overlap, pictured_region

# What an element is worth by its kind, in view and out of it.
WORTH = {
    "message": (200, 150),
    "heading": (60, 5),
    "field": (60, 30),
    "button": (50, 30),
    "link": (35, 0),
    "text": (20, -10),
}
IN_A_DIALOG = 60
COVERED = -40
# For each word that it shares with the task, divided among all that have the word.
NAMED = 120
# The first rows of a table show what the others look like.
ROWS_SHOWN, IN_A_LATER_ROW = 2, -45


def is_in_view(element: Element, screen: Screen) -> bool:
    if not (element.rect_px and screen.provenance and screen.provenance.viewport_size):
        return True
    return all(overlap(element.rect_px, pictured_region(screen.provenance)))


def likeliest_first(screen: Screen, task: str) -> list[int]:
    """Return the indexes of the screen's elements, the most relevant first."""
    elements, rows = screen.elements, dict[str | None, int]()
    worth = []
    for element, share in zip(elements, word_scores(elements, task), strict=True):
        is_later = element.row and rows.setdefault(element.row, len(rows)) >= ROWS_SHOWN
        worth.append(
            WORTH[_kind_of(element)][not is_in_view(element, screen)]
            + NAMED * share
            + IN_A_DIALOG * (element.dialog is not None)
            + COVERED * bool(element.occluded)
            + IN_A_LATER_ROW * bool(is_later)
        )
    return sorted(range(len(elements)), key=lambda at: -worth[at])


def word_scores(elements: Sequence[Element], words: str) -> list[float]:
    """Score each element by the words that it shares with `words`. A common word counts for little."""
    wanted = _terms(words)
    shared = [wanted & (_terms(_words_on(each)) | _terms(each.row or "")) for each in elements]
    holders = Counter(term for terms in shared for term in terms)
    return [sum(holders[term] ** -0.5 for term in terms) for terms in shared]


def _kind_of(element: Element) -> str:
    if element.role in MESSAGE_ROLES | DIALOG_ROLES:
        return "message"
    if element.tag == READ_TEXT:
        return "text"
    if element.role in (*FIELD_ROLES, "checkbox", "radio", "switch"):
        return "field"
    return "heading" if element.role == "heading" else "link" if element.is_link else "button"


def _words_on(element: Element) -> str:
    return element.label or " ".join([element.attr("icon"), element.attr("name"), element.nearby or ""])


@lru_cache(maxsize=20_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms_of(words_of(text)))
