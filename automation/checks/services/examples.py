"""The inputs that a check uses: those given, or else the defaults, or else what was recorded."""

from collections.abc import Iterator, Mapping, Sequence

from core.screen.bindings import Slot
from core.screen.elements import MASK, Screen
from core.screen.typed_values import clean_value
from guidance.runs.services.inputs import slots_of, with_current_keys
from procedures.models import Step


def inputs_for(steps: Sequence[Step], given: Mapping[str, str]) -> dict[str, str]:
    """Return the input values for these steps. `given` may also have other procedures' inputs."""
    slots = slots_of(steps)
    recorded = [pair for step in reversed(steps) for pair in _recorded_in(step)]
    defaults = [(key, slot.default or "") for key, slot in slots.items()]
    own = {
        key: value
        for key, value in (*recorded, *defaults)
        if key in slots and slots[key].kind == "text" and value.strip() and MASK not in value
    }
    # A loop over a list is tried with the one item that was recorded.
    examples = dict(recorded)
    for step in steps:
        if step.bound.sets and step.bound.operands and (example := examples.get(step.bound.sets.key)):
            own.setdefault(step.bound.operands[0].key, example)
    own = {key: value for key, value in own.items() if _is_valid(slots[key], value)}
    given = with_current_keys(steps, given)
    return own | {key: value for key, value in given.items() if key in slots}


def _is_valid(slot: Slot, value: str) -> bool:
    try:
        return bool(clean_value(slot, value))
    except ValueError:
        return False


def _recorded_in(step: Step) -> Iterator[tuple[str, str]]:
    binding, element = step.bound, step.parsed_target.element if step.parsed_target else None
    if binding.opens:
        yield binding.opens.slot.key, binding.opens.value_on(Screen(url=step.url))
    if (record := binding.record) and element:
        yield record.slot.key, record.name_of(element)
        if record.command:
            yield record.command.key, element.label or element.attr("icon")
    if slot := binding.enters or (record and record.slot):
        yield slot.key, step.example
