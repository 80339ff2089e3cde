"""Finds a recorded control on another record: "Edit" in the row for whichever customer is meant."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.screen.bindings import Record
from core.screen.elements import Element, Screen
from core.screen.looks import looks_of
from core.screen.resolver import Resolution
from core.screen.targets import Target
from core.screen.text import fold, mentions, stable, without
from core.screen.urls import url_pattern

# A list's first rows may be headers or totals.
RECORDS_TRIED = 3


class Family(NamedTuple):
    members: list[Element]
    changes: list[str] = []
    """How they differ from the recording."""


def family_of(
    target: Target, record: Record, screen: Screen, find: Callable[[Target, Screen], Resolution]
) -> Family:
    """The control for each record on the screen. The resolver is asked once the app has changed."""
    for look in looks_of(target):
        if look.element and (members := kin_of(look.element, record, screen)):
            return Family(members)
    role = target.element.role if target.element else None
    likely = sorted(screen.elements, key=lambda each: (each.role != role, each.landmark != "main"))
    # Any control's label could be some record's name, so only the recorded one proves anything.
    others = [] if record.by == "label" and not (record.prefix or record.suffix) else map(record.of, likely)
    subjects = dict.fromkeys(filter(None, [record.of(target.element or Element()), *others]))
    for subject in list(subjects)[: RECORDS_TRIED + 1]:
        retold, its_own = for_record(target, record, subject, screen)
        found = find(retold, its_own)
        if found.index is not None:
            return Family(kin_of(its_own.elements[found.index], record, screen), found.changes)
    return Family([])


def kin_of(element: Element, record: Record, screen: Screen) -> list[Element]:
    look = _look(element, record)
    alike = (each for each in screen.elements if each.role == element.role and record.of(each))
    return [each for each in alike if _look(each, record) == look]


def meant_by(value: str, record: Record, members: Sequence[Element]) -> list[Element]:
    """Those of exactly that name. Failing that, someone may have searched for a part of it."""
    tests: list[Callable[[str], bool]] = [
        lambda subject: fold(subject) == fold(value),
        lambda subject: mentions(subject, value),
        # 43 is no part of ticket 4312.
        lambda subject: not re.search(r"\d", value) and fold(value) in fold(subject),
    ]
    matches = (
        [each for each in members if test(record.of(each))]
        for test in tests[: None if record.is_sought else 1]
    )
    return next(filter(None, matches), [])


def _look(element: Element, record: Record) -> tuple[object, ...]:
    subject = record.of(element)
    label = stable(without(element.label, subject))
    address = url_pattern(element.attr("href"), [subject]) if element.is_link else ""
    name = re.sub(r"\d+", "0", element.attr("name"))
    # With no words of its own, a control is known by its icon or its place in the list.
    is_known = label or name or address or element.role == "option"
    place = "" if is_known else element.attr("icon") or _place(element, record)
    return (element.role, element.landmark, element.dialog is None, label, address, name, place)


def _place(element: Element, record: Record) -> str:
    outside, row, inside = (element.xpath or "").rpartition("/tr[")
    return inside.partition("]")[2] if row else re.sub(r"\[\d+\]", "", outside + inside)


def for_record(target: Target, record: Record, subject: str, screen: Screen) -> tuple[Target, Screen]:
    """The target as it would have been recorded on that record, and that record's part of the screen."""

    def retold(element: Element | None) -> Element | None:
        if element is None or not (old := record.of(element)):
            return element
        texts = element.model_dump(include={"name", "text", "row", "nearby"}, exclude_none=True)
        return element.but(**{name: text.replace(old, subject) for name, text in texts.items()})

    its_own = screen.but(
        elements=[each for each in screen.elements if fold(record.of(each)) == fold(subject)]
    )
    return Target(dom=retold(target.dom), a11y=retold(target.a11y), provenance=target.provenance), its_own
