"""
The peer: Similo, by Nass, Alégroth, Feldt, Leotta and Ricca (2023), written from its description.

It sums 14 similarities, and abstains unless the best score plus its lead is high enough.
"""

import math
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

ACCEPTED = 0.90
FAR = 100


def equal(a, b):
    return bool(a) and a == b


def edit(a, b):
    return Levenshtein.normalized_similarity(a, b) if a and b else 0


@lru_cache(maxsize=50_000)
def words(text):
    return frozenset(text.lower().split())


def shared_words(a, b):
    return len(words(a) & words(b)) / max(len(words(a) | words(b)), 1) if a and b else 0


def ratio(a, b):
    return min(a, b) / max(a, b) if a and b else 0


def is_button(element, attrs):
    return element.tag == "button" or attrs.get("type") == "submit" or "btn" in attrs.get("class", "")


def score(a, b):
    ours, theirs = a.attrs or {}, b.attrs or {}
    strong = (
        equal(a.tag, b.tag)
        + equal(ours.get("id"), theirs.get("id"))
        + equal(ours.get("name"), theirs.get("name"))
        + edit((a.text or "").lower(), (b.text or "").lower())
        + shared_words(a.nearby, b.nearby)
    )
    (_, _, width, height), (_, _, other_width, other_height) = a.rect_px, b.rect_px
    weak = (
        edit(ours.get("class"), theirs.get("class"))
        + edit(ours.get("href"), theirs.get("href"))
        + edit(ours.get("alt"), theirs.get("alt"))
        + edit(a.xpath, b.xpath)
        + edit(a.id_xpath, b.id_xpath)
        + (is_button(a, ours) == is_button(b, theirs))
        + max(0, 1 - math.dist(a.rect_px[:2], b.rect_px[:2]) / FAR)
        + ratio(width * height, other_width * other_height)
        + ratio(width * other_height, other_width * height)
    )
    return 1.5 * strong + 0.5 * weak


def find(target, screen):
    """Return the best element's index, and whether it is accepted."""
    scores = [score(target.dom, each) for each in screen.elements]
    first, *rest = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    path = screen.elements[first].xpath

    def is_related(index):
        other = screen.elements[index].xpath
        return path.startswith(f"{other}/") or other.startswith(f"{path}/")

    runner_up = next((scores[index] for index in rest if not is_related(index)), 0)
    return first, (2 * scores[first] - runner_up) / score(target.dom, target.dom) >= ACCEPTED
