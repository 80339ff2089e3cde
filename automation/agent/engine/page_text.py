"""A screen as the model reads it. A control's handle is its place on that screen, from 1.

[row Ann Lee] checkbox: 14 Select|link: 15 Ann Lee|16 Edit
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from automation.agent.engine.relevance import is_in_view, likeliest_first, word_scores
from core.language.text import shorten
from core.screen.elements import DIALOG_ROLES, MESSAGE_ROLES, READ_TEXT, Element, Screen
from core.screen.urls import origin_of

LABEL_CHARS, ROW_CHARS, TEXT_CHARS = 50, 40, 200
ONLY_READ = frozenset({"heading", "text", *MESSAGE_ROLES, *DIALOG_ROLES})
FLAGS = ("checked", "selected", "pressed", "expanded", "disabled", "invalid", "secret")
# A page's own words must not be able to pose as another element.
_MARKS = str.maketrans("|[]", "/()")


class Description(NamedTuple):
    text: str
    shown: frozenset[int]
    """The indexes of the elements that the text lists."""


def describe(screen: Screen, task: str, chars: int) -> Description:
    """Describe as many elements as fit in `chars`, choosing the most relevant to the task first."""
    address = (screen.url or "").removeprefix(origin_of(screen.url))
    head = f"{_plain(screen.title or '', 80)} {_plain(address, 120)}".strip()
    listing = _listing(screen, likeliest_first(screen, task), chars - len(head))
    left = len(screen.elements) - len(listing.shown)
    lines = [head, listing.text, f"{left} more not shown." if left else ""]
    return Description("\n".join(filter(None, lines)), listing.shown)


def search(screen: Screen, words: str, chars: int, *, skipping: frozenset[int]) -> Description:
    """Describe the elements that have these words, or the next elements if there are no words."""
    shares = word_scores(screen.elements, words)
    places = (at for at in range(len(shares)) if at not in skipping and (shares[at] or not words.strip()))
    return _listing(screen, sorted(places, key=lambda at: -shares[at]), chars)


def role_of(element: Element) -> str:
    return "text" if element.tag == READ_TEXT else element.role or "control"


def text_of(element: Element) -> str:
    if role_of(element) in ONLY_READ:
        return _plain(element.label, TEXT_CHARS)
    icon = element.attr("icon").split()[-1:]
    hints = [element.label, *icon, element.attr("name"), element.attr("id"), element.nearby or ""]
    return _plain(next(filter(None, hints), ""), LABEL_CHARS)


def context_of(element: Element) -> str:
    if element.row and element.tag != READ_TEXT:
        return f"row {_plain(element.row, ROW_CHARS)}"
    if element.dialog is not None:
        return f"dialog {_plain(element.dialog, ROW_CHARS)}".strip()
    return "" if element.landmark in (None, "main", "region", "form") else str(element.landmark)


def _listing(screen: Screen, places: Sequence[int], chars: int) -> Description:
    """Describe the longest prefix of `places` that fits in `chars`, in the page's own order."""
    # No element takes fewer than two characters.
    low, high = 0, min(len(places), chars // 2)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(_text(screen, places[:middle])) <= chars else (low, middle - 1)
    return Description(_text(screen, places[:low]), frozenset(places[:low]))


def _text(screen: Screen, places: Iterable[int]) -> str:
    visible, offscreen = list[int](), list[int]()
    for at in sorted(places):
        (visible if is_in_view(screen.elements[at], screen) else offscreen).append(at)
    rest = ["Out of view:", *_lines(screen, offscreen)] if offscreen else []
    return "\n".join([*_lines(screen, visible), *rest])


def _lines(screen: Screen, places: Sequence[int]) -> Iterator[str]:
    pairs = ((at, screen.elements[at]) for at in places)
    for context, members in groupby(pairs, lambda pair: context_of(pair[1])):
        runs = (
            f"{role}: " + "|".join(_entry(*each) for each in alike)
            for role, alike in groupby(members, lambda pair: role_of(pair[1]))
        )
        yield (f"[{context}] " if context else "") + "|".join(runs)


def _entry(at: int, element: Element) -> str:
    now, text = element.now, text_of(element)
    if role_of(element) in ONLY_READ:
        return text
    flags = [name for name in FLAGS if getattr(now, name)]
    flags += ["filled"] * bool(now.filled and not now.value) + ["covered"] * bool(element.occluded)
    value = f"=“{_plain(now.value, LABEL_CHARS)}”" if now.value else ""
    return f"{at + 1} {text}".strip() + value + (f" ({', '.join(flags)})" if flags else "")


def _plain(text: str, chars: int) -> str:
    return shorten(text, chars).translate(_MARKS)
