"""
Tells a control that may write from its twins, by what the page says of each and never by position.

What told it from them must be there exactly: "north-porch" shares most of its text with "north-pantry".
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from core.resolver.features import Features

BY_POSITION = "Only its position tells it from another control."
ANOTHER_ITEM = "It is in another item of the list."
ELSEWHERE = "What told it from the controls like it is not there."

Fact = Callable[[Features], object]


def mistakable(old: Features, new: Features, others: Sequence[Features]) -> str | None:
    """Why `new` may be a twin of the recorded control. `others` are the other controls on the screen."""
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
        if (
            fact is _lines
            and now
            and _lines(new)[:1] not in ([], _lines(old)[:1])
            and old.template == twin.template == new.template
        ):
            return ANOTHER_ITEM
        if not agrees(fact, new) or (fact is _lines and agrees(fact, twin) and _lines(new) != _lines(old)):
            return ELSEWHERE
    for twin in now:
        telling = [each for each in _FACTS if each(new) != each(twin) and _has(old, each)]
        if telling and not agrees(telling[0], new):
            return ELSEWHERE
        if not any(
            each(old) == each(new) or (agrees(each, new) and not agrees(each, twin)) for each in telling
        ):
            return BY_POSITION
    return ELSEWHERE if _may_have_had_twins(old, new) and not agrees(_lines, new) else None


def are_twins(one: Features, other: Features) -> bool:
    """Two links that do one thing, as above and below a record, are none: either will do."""
    words = [each.label.words if each.label else each.icon_names for each in (one, other)]
    if one.kind != other.kind or words[0] != words[1] or one.is_repeated_by(other):
        return False
    return bool(one.kind) or one.tag == other.tag


def _may_have_had_twins(old: Features, new: Features) -> bool:
    """With no lookalikes recorded, the same place amid other text may be the next item of a list."""
    if old.lookalikes is not None or old.template != new.template or not (_lines(old) and _lines(new)):
        return False
    is_named = _name(old) and _name(old) == _name(new)
    return not _row(old) and (old.is_in_a_list or not (is_named or old.dialog))


def _is_in_its_item(old: Features, new: Features, usual: set[str]) -> bool:
    """An item is called by its first line. Of the rest, only what all items said may change."""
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
    """A name with a number in it, such as `items[3]`, may be only a position."""
    names = (element.id, element.field_name, element.test_id)
    return tuple(each for each in names if each and not re.search(r"\d", each))


def _lines(element: Features) -> list[str]:
    own = _exact(element.element.label)
    return [line for line in map(_exact, (element.element.nearby or "").split("\n")) if line not in ("", own)]


def _frame(element: Features) -> tuple[str, ...]:
    return tuple(element.element.frame_path or ("",))


# The steadiest first. The text around a control comes before its address, which may hold only its position.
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
    _frame,
)
