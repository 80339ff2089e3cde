"""The inputs that a check uses: those given, or else the defaults, or else what was recorded."""

from collections.abc import Iterator, Mapping, Sequence

from core.screen.elements import MASK, Screen
from guidance.runs.services.inputs import slots_of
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
    return own | {key: value for key, value in given.items() if key in slots}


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
