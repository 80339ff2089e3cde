"""Exact comparisons of targets, for when the resolver's weighted likeness is not enough."""

import re
from collections.abc import Iterator

from core import limits
from core.language.text import fold, shorten, stable_text
from core.messages import say
from core.resolver.labels import read_label, same_label
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, to_document
from core.screen.targets import Target
from core.screen.urls import is_id, segments, url_pattern

# Generated ids have digits or punctuation in them, and differ from one load to the next.
_WRITTEN_BY_HAND = re.compile(r"[a-z][a-z_-]*", re.IGNORECASE)
_COUNT = re.compile(r"\s*[(\[（]\d+[)\]）]")
_QUOTE_CHARS = 60


def build_target(element: Element, screen: Screen) -> Target:
    """Build a target from an element of a screen, without what was typed into it."""
    if screen.app:
        return Target(
            strategy="a11y", a11y=element.replace(state=None, focused=None), provenance=screen.provenance
        )
    described = element.model_dump(include={"role", "name", "landmark", "dialog", "row", "rect_px"})
    return Target(
        strategy="dom",
        dom=element.replace(state=None, occluded=None),
        a11y=Element(**described) if element.role and element.name else None,
        language=screen.language,
        provenance=screen.provenance,
    )


def target_by_name(element: Element) -> Target:
    """Build a target with only a role, a name and a dialog, which is how a condition refers to a control."""
    return Target(a11y=Element(role=element.role, name=element.label, dialog=element.dialog))


def refers_to(reference: Target, target: Target) -> bool:
    """Whether a condition's target, which may have only a name, refers to this control."""
    named, element = reference.element, target.element
    if named is None or element is None:
        return False
    if reference.dom:
        return is_same_control(reference, target, in_place=True)
    is_alike = named.role is None or (named.role, named.dialog) == (element.role, element.dialog)
    return is_alike and named.row in (None, element.row) and is_same_label(reference, target)


def twins_of(element: Element, screen: Screen) -> list[Element]:
    """Return the elements that differ from this one only in their position, itself included."""
    identity = _identity(element)
    return [each for each in screen.elements if each.role == element.role and _identity(each) == identity]


def is_same_control(a: Target, b: Target, *, in_place: bool = False) -> bool:
    """Whether two targets describe one control. `in_place` also compares positions, to tell twins apart."""
    if not (a.element and b.element and _identity(a.element) == _identity(b.element)):
        return False
    if not in_place:
        return True
    if a.element.xpath and b.element.xpath:
        return a.element.xpath == b.element.xpath
    return _position(a) == _position(b)


def is_same_label(a: Target, b: Target) -> bool:
    """Whether two targets have the same label. “Inbox (3)” is “Inbox (4)”; “Invoice 3” is not “Invoice 4”."""
    return same_label(a.label, b.label)


def is_in_another_row(a: Target, b: Target) -> bool:
    rows = [fold(each.element.row) for each in (a, b) if each.element and each.element.row]
    return len(set(rows)) == 2


def is_of_another_record(old: Target, new: Target, *, page: str, has_twins: bool) -> bool:
    """Whether `new` belongs to another record. The id in `page`'s address is ignored, as it varies by run."""
    before, after = old.element or Element(), new.element or Element()
    if _numbers(new.label) - _numbers(old.label):
        return True
    if has_twins and (then := _numbers(before.nearby or "")) and _numbers(after.nearby or "") - then:
        return True
    ids = [set(filter(is_id, segments(url))) for url in (before.attr("href"), after.attr("href"), page)]
    return bool(ids[1] and ids[0] - ids[1] - ids[2])


def target_variants(target: Target) -> list[Target]:
    """Return the target and its alternatives as separate targets, latest first."""
    return [target.replace(alternatives=None), *(target.alternatives or ())]


def supersede_target(old: Target, new: Target) -> Target:
    """Return the new target, with the old one and its alternatives as its own alternatives."""
    variants = [new.replace(alternatives=None)]
    for variant in target_variants(old):
        if not any(_is_same_variant(variant, kept) for kept in variants):
            variants.append(variant)
    return new.replace(alternatives=variants[1 : limits.TARGET_ALTERNATIVES + 1] or None)


def describe_differences(old: Target, new: Target) -> Iterator[str]:
    """Yield a sentence for each difference between two targets."""
    before, after = old.element or Element(), new.element or Element()
    if values := _change(old.label, new.label):
        yield say("Its label was “{old}” and is now “{new}”.", **values)
    if values := _change(before.role, after.role):
        yield say("Its kind was “{old}” and is now “{new}”.", **values)
    if values := _change(before.row, after.row):
        yield say("Its row was “{old}” and is now “{new}”.", **values)
    if values := _change(before.dialog, after.dialog):
        yield say("Its dialog was “{old}” and is now “{new}”.", **values)
    if values := _change(before.landmark, after.landmark):
        yield say("Its part of the page was “{old}” and is now “{new}”.", **values)
    if values := _change(before.nearby, after.nearby):
        yield say("The text near it was “{old}” and is now “{new}”.", **values)
    if values := _change(_address(before), _address(after)):
        yield say("Its link was “{old}” and is now “{new}”.", **values)
    if bool(old.label) != bool(new.label):
        label = shorten(new.label, _QUOTE_CHARS)
        yield (
            say("It is now called “{label}”.", label=label) if new.label else say("It no longer has a label.")
        )


def _identity(element: Element) -> tuple[object, ...]:
    identifiers = (element.attr(name) for name in ("id", "name", "data-testid"))
    label = read_label(element.label)
    return (
        element.role or element.tag,
        (label.letters, label.numbers),
        (element.row or "").casefold().split(),
        stable_text(element.dialog or ""),
        element.landmark,
        element.frame_path,
        _address(element),
        [each for each in identifiers if _WRITTEN_BY_HAND.fullmatch(each)],
        # A control with no name is known by the words around it.
        "" if element.label else stable_text(element.nearby or ""),
    )


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", _COUNT.sub("", text)))


def _is_same_variant(a: Target, b: Target) -> bool:
    details = [(each.label, each.element and each.element.attrs) for each in (a, b)]
    return is_same_control(a, b, in_place=True) and details[0] == details[1]


def _address(element: Element) -> str:
    return url_pattern(element.attr("href")) if element.is_link else ""


def _position(target: Target) -> list[int] | None:
    rect = target.place and to_document(target.place, target.provenance or Provenance())
    return [round(length) for length in rect] if rect else None


def _change(old: str | None, new: str | None) -> dict[str, str] | None:
    if not (old and new) or fold(old) == fold(new):
        return None
    return {"old": shorten(old, _QUOTE_CHARS), "new": shorten(new, _QUOTE_CHARS)}
