"""Merging a double click that sent one request twice into the single click that was meant."""

from core.screen.effects import Effect
from core.screen.events import Event

# The slowest double click that a system's settings allow.
DOUBLE_CLICK_MS = 1000


def merge_double_click(first: Event, second: Event | None = None) -> Event | None:
    """Return the single click that a double click, or two quick clicks, stand for. None if they did more."""
    if second and not _are_one_gesture(first, second):
        return None
    if not (second or first.type == "double_click"):
        return None
    writes = [each for each in (second or first).effects or () if each.writes]
    repeats = [each for each in writes if each.is_repeat]
    if not repeats or (second and repeats != writes):
        return None
    own = [each for each in first.effects or () if not each.is_repeat]
    return first.replace(type="click", effects=[_with_answer(each, repeats) for each in own])


def _are_one_gesture(first: Event, second: Event) -> bool:
    if not (first.element and second.element and first.timestamp and second.timestamp):
        return False
    is_same = (first.element.xpath, first.element.row) == (second.element.xpath, second.element.row)
    is_quick = second.timestamp - first.timestamp < DOUBLE_CLICK_MS
    return is_same and is_quick and {first.type, second.type} <= {"click", "double_click"}


def _with_answer(request: Effect, repeats: list[Effect]) -> Effect:
    """Give a cancelled request its repeat's answer, since a form's second submission cancels the first."""
    repeat = next((each for each in repeats if str(each) == str(request)), None)
    return repeat.replace(is_repeat=None) if repeat and request.status is None else request
