"""Reads a run's inputs and variables off the screen, and puts them into its steps."""

from collections.abc import Iterator, Mapping, Sequence

from core.screen.bindings import Binding, Slot
from core.screen.conditions import Condition, ElementValue
from core.screen.elements import MASK, Element, Screen
from guidance.engine.state import State, Value


def readings(binding: Binding, step: int, screen: Screen, own: Element | None = None) -> Iterator[Value]:
    for capture in binding.reads:
        if text := capture.value_on(screen, own):
            yield Value(key=capture.slot.key, value=text, step=step, is_read=True)


def entries(state: State, slot: Slot | None, own: Element | None, screen: Screen) -> Iterator[Value]:
    """An input that nobody gave is what the person enters, however long they go on typing."""
    fields = [(each, screen.element_with(each.ref)) for each in state.values if each.ref]
    if slot and own and slot.kind == "text" and slot.key not in state.known:
        fields.append((Value(key=slot.key, value="", step=state.index, ref=own.ref), own))
    for value, field in fields:
        text = (field.now.value or "").strip() if field else ""
        if text and MASK not in text:
            yield value.but(value=text)


def expecting(
    conditions: Sequence[Condition], slot: Slot | None, known: Mapping[str, str]
) -> list[Condition]:
    """A field that takes a known value must hold that one, and not just any."""
    value = known.get(slot.key) if slot and slot.kind == "text" else None
    return [ElementValue(equals=value) if value and each == ElementValue() else each for each in conditions]
