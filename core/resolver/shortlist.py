"""A fast, rough scoring of every element, which picks the few that are worth comparing in full.

This is the only work that grows with the screen, so it runs on whole columns in NumPy and RapidFuzz.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from operator import eq, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from core.language.text import fold
from core.language.vocabulary import PHRASES, SIMILAR
from core.resolver.features import Features
from core.screen.elements import Element
from core.screen.geometry import Provenance, to_global

LENGTH = 12
# An element with less than this fraction of the best score is dropped.
CUT = 0.35
LABEL_CHARS = 60
# In CSS pixels. At this distance, being near counts half.
NEAR = 150
_NOWHERE = (np.inf,) * 4
_SPELLINGS = {
    term: [phrase for each in (term, *(b for a, b in SIMILAR if a == term)) for phrase in PHRASES[each]]
    for term in PHRASES
}

Scores = NDArray[np.float32]


def shortlist(target: Features, elements: Sequence[Element], provenance: Provenance | None) -> list[int]:
    if len(elements) <= LENGTH:
        return list(range(len(elements)))
    recorded, rows = target.element, list(map(vars, elements))

    def column(name: str) -> list[Any]:
        return list(map(itemgetter(name), rows))

    labels = [(row["name"] or row["text"] or "")[:LABEL_CHARS] for row in rows]
    code = [" ".join(attrs.values()) if attrs else "" for attrs in column("attrs")]
    scores = _by_words(target, labels, code)
    kind = "role" if recorded.role else "tag"
    scores += 0.3 * _equal(getattr(recorded, kind), column(kind))
    if recorded.row:
        scores += _like(recorded.row, column("row")) ** 8
    if recorded.nearby:
        scores += 0.5 * _like(recorded.nearby[:LABEL_CHARS], column("nearby"))
    if recorded.xpath:
        scores += 0.6 * _like(recorded.xpath, column("xpath"), Prefix.normalized_similarity) ** 2
    elif recorded.selector:
        scores += 0.6 * _equal(recorded.selector, column("selector"))
    if target.rect:
        provenance = provenance or Provenance()
        x, y, *_ = to_global(target.rect, provenance)
        boxes = np.fromiter(chain.from_iterable([box or _NOWHERE for box in column("rect_px")]), np.float32)
        scores += 0.8 / (1 + (abs(boxes[0::4] - x) + abs(boxes[1::4] - y)) / (NEAR * provenance.pixel_ratio))
    best = np.argpartition(-scores, LENGTH)[:LENGTH]
    return sorted(best[scores[best] >= CUT * scores.max()].tolist())


def _by_words(target: Features, labels: list[str], code: list[str]) -> Scores:
    """Score elements by their labels and by `code`, their joined attributes, where an icon is named."""
    spoken = "\0".join([label or said for label, said in zip(labels, code, strict=True)]).lower()
    if target.label is None:
        scores = 0.5 * _equal("", labels)
        terms = [term for term in target.icon | target.names if term in PHRASES]
    else:
        terms, label = list(target.label.terms[:6]), target.element.label[:LABEL_CHARS].lower()
        if not label.isascii():
            label, spoken = fold(label), fold(spoken.replace("\0", " \0 "))
        scores = 2 * _like(label, spoken.split("\0", len(labels) - 1)) ** 2
    for term in terms:
        spellings = [each for each in _SPELLINGS.get(term, [term]) if each.isascii() or not spoken.isascii()]
        scores[_containing(spoken, spellings, len(labels))] += 1 / len(terms)

    if attrs := target.element.attrs:
        written = "\0".join(code)
        scores += _like(" ".join(attrs.values())[:128], code) ** 2
        for name in filter(None, (target.id, target.field_name, target.test_id, attrs.get("href"))):
            holders = _containing(written, [name], len(code))
            scores[holders] += 1.5 / max(len(holders), 1) ** 0.5
    return scores


def _equal(value: object, others: Iterable[object]) -> Scores:
    return np.fromiter(map(eq, others, repeat(value)), bool).astype(np.float32)


def _like(
    text: str, others: Sequence[str | None], scorer: Callable[..., float] = Indel.normalized_similarity
) -> Scores:
    scores: Scores = process.cdist([text], others, scorer=scorer)[0]
    return scores


def _containing(joined: str, spellings: list[str], count: int) -> list[int]:
    """Return the indices of the NUL-joined texts that have a word starting with one of the spellings."""
    found = set()
    for spelling in spellings:
        index = start = 0
        while (at := joined.find(spelling, start)) >= 0:
            index += joined.count("\0", start, at)
            start = at + 1
            if not (at and "a" <= joined[at - 1] <= "z"):
                found.add(min(index, count - 1))
    return list(found)
