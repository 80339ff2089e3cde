"""A run's inputs: those that it is given, and those that it still lacks."""

from collections.abc import Iterator, Mapping, Sequence

from core.errors import Invalid
from core.language.text import shorten
from core.protocol.autopilot import InputView
from core.screen.bindings import Slot, inputs_by_step
from guidance.engine.screen_observation import Value
from guidance.runs.models import Execution
from procedures.models import Step


def slots_of(steps: Sequence[Step]) -> dict[str, Slot]:
    """Return the steps' inputs by key, including records that a step opens by address or starts on."""
    opened = [step.bound.opens.slot for step in steps if step.bound.opens]
    asked = [slot for slots in inputs_by_step(step.bound for step in steps).values() for slot in slots]
    return {slot.key: slot for slot in (*opened, *asked)}


def parse_inputs(steps: Sequence[Step], inputs: Mapping[str, str]) -> Iterator[Value]:
    slots = slots_of(steps)
    for key, value in inputs.items():
        if key not in slots:
            raise Invalid(f"Its inputs are: {', '.join(slots) or 'none'}.", field=f"inputs.{key}")
        if slots[key].kind != "text":
            raise Invalid("The person gives this one to the app themselves.", field=f"inputs.{key}")
        if value.strip():
            yield Value(key=key, value=value.strip())


def missing_inputs(execution: Execution, *, is_one_step: bool = False) -> list[InputView]:
    state, slots = execution.state, slots_of(execution.steps)
    views: dict[str, InputView] = {}
    for step in execution.steps[state.index :][: 1 if is_one_step else None]:
        for slot in step.bound.uses:
            if slot.kind == "text" and slot.key in slots and slot.key not in state.known:
                view = InputView(
                    key=slot.key,
                    label=slot.label,
                    choices=slot.choices,
                    default=slot.default,
                    example=shorten(step.example, 80) or None,
                    is_optional=step.is_optional,
                )
                views.setdefault(slot.key, view)
    return list(views.values())
