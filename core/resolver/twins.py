"""Telling a control that may write from its twins, which have its kind and label, but never by position.

The fact that distinguished it must match exactly: "north-porch" shares most of its text with "north-pantry".
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from core.messages import say
from core.resolver.features import Features

BY_POSITION = say("Only its position tells it from another control.")
ANOTHER_ITEM = say("It is in another item of the list.")
ELSEWHERE = say("It lacks what set the recorded control apart from similar ones.")

Fact = Callable[[Features], object]


def find_twin_doubt(old: Features, new: Features, others: Sequence[Features]) -> str | None:
    """Return why `new` may be a twin of the recorded control, or None. `others` are live controls."""
    if _row(old) and _row(new) and _row(old) != _row(new):
        return ANOTHER_ITEM
    then = [each for each in old.lookalikes or () if are_twins(old, each)]
    now = [each for each in others if are_twins(new, each)]
    usual = _usual_lines(old, then) if then else _usual_lines(new, now)

    def agrees(fact: Fact, live: Features) -> bool:
        return _is_in_its_item(old, live, usual) if fact is _lines else fact(live) == fact(old)

    for twin in then:
        fact = next((each for each in _FACTS if each(old) != each(twin) and _has(old, each)), None)
        if fact is None:
            return BY_POSITION
        is_one_list = old.template == twin.template == new.template
        if fact is _lines and now and is_one_list and _lines(new)[:1] not in ([], _lines(old)[:1]):
            return ANOTHER_ITEM
        if not agrees(fact, new) or (fact is _lines and agrees(fact, twin) and _lines(new) != _lines(old)):
            return ELSEWHERE
    for twin in now:
        distinguishing = [each for each in _FACTS if each(new) != each(twin) and _has(old, each)]
        if distinguishing and not agrees(distinguishing[0], new):
            return ELSEWHERE
        if not any(
            each(old) == each(new) or (agrees(each, new) and not agrees(each, twin))
            for each in distinguishing
        ):
            return BY_POSITION
    return ELSEWHERE if _may_have_had_twins(old, new) and not agrees(_lines, new) else None


def are_twins(one: Features, other: Features) -> bool:
    """Whether both have one kind and label. Two links that do one thing are not twins: either will do."""
    words = [each.label.words if each.label else each.icon_names for each in (one, other)]
    if one.kind != other.kind or words[0] != words[1] or one.is_repeated_by(other):
        return False
    return bool(one.kind) or one.tag == other.tag


def _may_have_had_twins(old: Features, new: Features) -> bool:
    """Whether `new` may be another item of a list, for a target with no lookalikes recorded."""
    if old.lookalikes is not None or old.template != new.template or not (_lines(old) and _lines(new)):
        return False
    is_named = _name(old) and _name(old) == _name(new)
    return not _row(old) and (old.is_in_a_list or not (is_named or old.dialog))


def _is_in_its_item(old: Features, new: Features, usual: set[str]) -> bool:
    """Whether both are in one list item: the same first line, and no line lost but the `usual` ones."""
    if _exact(old.element.nearby) == _exact(new.element.nearby):
        return True
    before, after = _lines(old), _lines(new)
    return before[:1] == after[:1] and set(before) - usual <= set(after)


def _usual_lines(own: Features, twins: Sequence[Features]) -> set[str]:
    return set(_lines(own)).intersection(*map(_lines, twins)) if twins else set()


def _has(element: Features, fact: Fact) -> bool:
    return fact is _is_in_a_dialog or bool(fact(element))


def _exact(text: str | None) -> str:
    return " ".join(unicodedata.normalize("NFKC", text or "").casefold().split())


def _is_in_a_dialog(element: Features) -> bool:
    return element.dialog is not None


def _row(element: Features) -> str:
    return _exact(element.element.row) or (element.row.letters if element.row else "")


def _name(element: Features) -> tuple[str, ...]:
    """Return the id, field name and test id, except any with a number: `items[3]` may be only a position."""
    names = (element.id, element.field_name, element.test_id)
    return tuple(each for each in names if each and not re.search(r"\d", each))


def _lines(element: Features) -> list[str]:
    own = _exact(element.element.label)
    return [line for line in map(_exact, (element.element.nearby or "").split("\n")) if line not in ("", own)]


# The facts that tell twins apart, the most stable first. An address is late, as it may hold only a position.
_FACTS: tuple[Fact, ...] = (
    _is_in_a_dialog,
    _row,
    _name,
    lambda each: each.element.landmark,
    _lines,
    lambda each: _exact(each.element.dialog),
    lambda each: _exact(each.element.label),
    lambda each: _exact(each.element.attr("title")),
    lambda each: each.address and each.element.attr("href"),
    lambda each: each.element.attr("form-action"),
    # A link that only opens a menu is no twin of one that leads somewhere.
    lambda each: (each.element.is_link,),
    lambda each: tuple(each.element.frame_path or ("",)),
)
