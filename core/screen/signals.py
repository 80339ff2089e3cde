"""The evidence that two elements are one control. Each signal gives 0 to 1, or None if it has no say."""

import math
from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz import fuzz

from core.screen.elements import Element
from core.screen.geometry import centre
from core.screen.text import fold, is_volatile, stable
from core.screen.urls import is_id, url_pattern

IDENTIFIERS = ("data-testid", "data-test", "data-test-id", "data-cy", "data-qa", "id", "name")
PRESSABLE = frozenset({"link", "button", "menuitem", "tab"})
# At this distance, in CSS pixels, position says nothing.
FAR = 400


class Signal(NamedTuple):
    name: str
    weight: float
    compare: Callable[[Element, Element], float | None]


def label(recorded: Element, live: Element) -> float | None:
    if not recorded.label:
        return None
    # OCR drops and adds spaces.
    if fold(recorded.label).replace(" ", "") == fold(live.label).replace(" ", ""):
        return 1
    before, after = stable(recorded.label), stable(live.label)
    return 0.9 * fuzz.ratio(before, after) / 100 if before and after else 0


def role(recorded: Element, live: Element) -> float | None:
    if not (recorded.role and live.role):
        return float(recorded.tag == live.tag) if recorded.tag else None
    return 1 if recorded.role == live.role else 0.6 if {recorded.role, live.role} <= PRESSABLE else 0


def identifier(recorded: Element, live: Element) -> float | None:
    names = [name for name in IDENTIFIERS if recorded.attr(name) and not is_id(recorded.attr(name))]
    return sum(recorded.attr(name) == live.attr(name) for name in names) / len(names) if names else None


def address(recorded: Element, live: Element) -> float | None:
    if not recorded.is_link:
        return None
    return float(live.is_link and url_pattern(recorded.attr("href")) == url_pattern(live.attr("href")))


def row(recorded: Element, live: Element) -> float | None:
    if not (recorded.row and live.row):
        return None
    return float(fold(recorded.row) == fold(live.row))


def dialog(recorded: Element, live: Element) -> float | None:
    if recorded.dialog is None and live.dialog is None:
        return None
    if recorded.dialog is None or live.dialog is None:
        return 0
    return fuzz.ratio(stable(recorded.dialog), stable(live.dialog)) / 100


def landmark(recorded: Element, live: Element) -> float | None:
    return float(recorded.landmark == live.landmark) if recorded.landmark or live.landmark else None


def surroundings(recorded: Element, live: Element) -> float | None:
    if not recorded.nearby:
        return None
    return fuzz.token_set_ratio(stable(recorded.nearby), stable(live.nearby or "")) / 100


def style(recorded: Element, live: Element) -> float | None:
    before, after = (
        {name for name in element.attr("class").split() if not is_volatile(name)}
        for element in (recorded, live)
    )
    return len(before & after) / len(before | after) if before else None


def structure(recorded: Element, live: Element) -> float | None:
    if not (recorded.xpath and live.xpath):
        return None
    return 1 if recorded.xpath == live.xpath else 0.5 * fuzz.ratio(recorded.xpath, live.xpath) / 100


def position(recorded: Element, live: Element) -> float | None:
    if not (recorded.rect_px and live.rect_px):
        return None
    return max(0, 1 - math.dist(centre(recorded.rect_px), centre(live.rect_px)) / FAR)


SIGNALS = (
    Signal("label", 4, label),
    Signal("role", 2, role),
    Signal("identifier", 2, identifier),
    Signal("address", 2, address),
    Signal("row", 2, row),
    Signal("dialog", 2, dialog),
    Signal("landmark", 1, landmark),
    Signal("surroundings", 1, surroundings),
    Signal("structure", 1, structure),
    Signal("style", 0.5, style),
    Signal("position", 0.5, position),
)
