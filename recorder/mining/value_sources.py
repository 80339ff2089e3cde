"""Detection of where an entered value came from: an earlier screen, its URL, or a copy."""

import re
from collections.abc import Iterator, Mapping

from core.language.text import is_volatile, stable_text
from core.screen.bindings import Capture, Slot, displayed_text
from core.screen.elements import FIELD_ROLES, MESSAGE_ROLES, Element
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.addresses import noun_before


def find_capture(values: Mapping[int, str], actions: Mapping[int, Action]) -> Capture | None:
    """Return a capture that reads each occurrence's value at this step. Its slot has no key yet."""
    if not values.keys() <= actions.keys():
        return None
    first = next(iter(values))
    for capture in _candidates(values[first], actions[first]):
        read = (capture.value_on(actions[each].before, _element_with_value(actions[each])) for each in values)
        if [each.strip() for each in read] == list(values.values()):
            return capture
    return None


def address_capture(url: str | None, at: int | str) -> Capture:
    parts = segments(url)
    if isinstance(at, str):
        parts += filter(None, [re.sub(r"(?i)[_-]?(id|pk)$", "", at)])
    label = noun_before(parts, at if isinstance(at, int) else len(parts))
    return Capture(slot=Slot(key="", label=label), address_part=at)


def _element_with_value(action: Action) -> Element | None:
    """Return the action's element with the event's value, since a log may have that and no screens."""
    element = action.event.element
    if element and action.event.value and element.role in FIELD_ROLES:
        return element.replace(state=element.now.replace(value=action.event.value))
    return element


def _candidates(value: str, action: Action) -> Iterator[Capture]:
    if action.event.type == "copy" and (own := _element_with_value(action)):
        label = own.label if own.role in FIELD_ROLES else ""
        if displayed_text(own).strip() == value:
            yield Capture(slot=Slot(key="", label=label))
        yield from _cutouts(value, displayed_text(own), label, None)
    for at, part in enumerate(segments(action.before.url)):
        if part == value:
            yield address_capture(action.before.url, at)
    used = action.event.element or Element()
    for each in action.before.elements:
        if each.role in FIELD_ROLES and each.label and each.label != used.label and not each.row:
            yield from _cutouts(
                value, displayed_text(each), each.label, Element(role=each.role, name=each.label)
            )
        elif each.role in MESSAGE_ROLES | {"heading"}:
            yield from _cutouts(value, each.label, "", Element(role=each.role, tag=each.tag))


def _cutouts(value: str, text: str, label: str, element: Element | None) -> Iterator[Capture]:
    """Yield captures delimited by the words next to the value. Words further off may vary by record."""
    found = re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)
    if found is None:
        return
    (prefix,) = re.findall(r"\w*\W*$", text[: found.start()])[:1]
    after = text[found.end() :]
    if is_volatile(prefix):
        return
    slot = Slot(key="", label=label or stable_text(prefix).capitalize())
    # A value of one word ends where the word does.
    ends = [after[:1] or " "] if " " not in value else []
    for suffix in [*ends, re.findall(r"^\W*\w*", after)[0]]:
        yield Capture(slot=slot, prefix=prefix, suffix=suffix, element=element)
