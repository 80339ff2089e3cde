"""A fast, rough scoring of every element, which picks the few that are worth comparing in full.

This is the only work that grows with the screen, so it runs on whole columns in NumPy and RapidFuzz.
"""

from collections.abc import Callable, Sequence
from itertools import compress
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from core.language.text import fold
from core.language.vocabulary import PHRASES, SIMILAR
from core.resolver.element_table import LABEL_CHARS, ElementTable
from core.resolver.features import Features
from core.screen.geometry import Provenance, to_global

LENGTH = 12
# An element with less than this fraction of the best score is dropped.
CUT = 0.35
# The most that the text around an element adds to its score.
NEARBY = 0.5
# The likeness from which two labels may be one label with another count or spelling.
NAMESAKE = 0.6
# In CSS pixels. At this distance, being near counts half.
NEAR = 150
_facts = attrgetter(
    "tag", "role", "name", "text", "attrs", "selector", "xpath", "frame_path", "dialog", "row"
)
_SPELLINGS = {
    term: [phrase for each in (term, *(b for a, b in SIMILAR if a == term)) for phrase in PHRASES[each]]
    for term in PHRASES
}

Scores = NDArray[np.float32]


def shortlist(target: Features, table: ElementTable) -> list[int]:
    if len(table.elements) <= LENGTH:
        return list(range(len(table.elements)))
    recorded, scores = target.element, _by_words(target, table)
    kind = "role" if recorded.role else "tag"
    scores += 0.3 * table.equal(kind, getattr(recorded, kind))
    if recorded.row:
        scores += _like(recorded.row, table.column("row")) ** 8
    if recorded.xpath:
        scores += 0.6 * _like(recorded.xpath, table.column("xpath"), Prefix.normalized_similarity) ** 2
    elif recorded.selector:
        scores += 0.6 * table.equal("selector", recorded.selector)
    if target.rect:
        provenance, (xs, ys) = table.provenance or Provenance(), table.corners
        x, y, *_ = to_global(target.rect, provenance)
        scores += 0.8 / (1 + (abs(xs - x) + abs(ys - y)) / (NEAR * provenance.pixel_ratio))
    if recorded.nearby:
        # These texts are long, so only the elements that this could lift onto the list are compared.
        least = max(np.partition(scores, -LENGTH)[-LENGTH], CUT * scores.max())
        rows, nearby = np.flatnonzero(scores + NEARBY >= least), table.column("nearby")
        scores[rows] += NEARBY * _like(recorded.nearby[:LABEL_CHARS], [nearby[at] for at in rows.tolist()])
    best = np.argpartition(-scores, LENGTH)[:LENGTH]
    return sorted(best[scores[best] >= CUT * scores.max()].tolist())


def unchanged_and_namesakes(target: Features, table: ElementTable) -> list[int]:
    """Return the recorded element and those with a like label, if it is there unchanged. No other can win."""
    recorded, label = target.element, target.element.name or target.element.text
    if not (label and target.label and target.is_control) or len(table.elements) <= LENGTH:
        return []
    label, facts = label[:LABEL_CHARS], _facts(recorded)
    if all(_facts(each) != facts for each in compress(table.elements, map(label.__eq__, table.labels))):
        return []
    alike: list[int] = np.flatnonzero(_like(fold(label), table.folded.texts) >= NAMESAKE).tolist()
    return alike if len(alike) <= LENGTH else []


def _by_words(target: Features, table: ElementTable) -> Scores:
    """Score elements by their labels and by their attributes."""
    spoken = table.spoken
    if target.label is None:
        scores: Scores = np.array([0 if each else 0.5 for each in table.labels], np.float32)
        terms = [term for term in target.icon | target.names if term in PHRASES]
    else:
        terms, label = list(target.label.terms[:6]), target.element.label[:LABEL_CHARS].lower()
        if not label.isascii():
            label, spoken = fold(label), table.folded
        scores = 2 * _like(label, spoken.texts) ** 2
    for term in terms:
        spellings = [each for each in _SPELLINGS.get(term, [term]) if each.isascii() or not spoken.is_ascii]
        scores[spoken.containing(spellings)] += 1 / len(terms)

    if attrs := target.element.attrs:
        scores += _like(" ".join(attrs.values())[:128], table.code.texts) ** 2
        for name in filter(None, (target.id, target.field_name, target.test_id, attrs.get("href"))):
            holders = table.code.containing([name])
            scores[holders] += 1.5 / max(len(holders), 1) ** 0.5
    return scores


def _like(
    text: str, others: Sequence[str | None], scorer: Callable[..., float] = Indel.normalized_similarity
) -> Scores:
    scores: Scores = process.cdist([text], others, scorer=scorer)[0]
    return scores
