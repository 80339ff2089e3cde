"""A run's inputs: those that it is given, and those that it still lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from core.errors import Invalid
from core.language.text import shorten
from core.messages import say, say_count
from core.protocol.autopilot import InputView
from core.screen.bindings import Slot, inputs_by_step
from core.screen.typed_values import clean_value, items_of
from guidance.engine.screen_observation import Value
from guidance.runs.models import Execution
from guidance.runs.services.shown_steps import shown_steps
from procedures.models import Step

_Given = TypeVar("_Given")


def slots_of(steps: Sequence[Step]) -> dict[str, Slot]:
    """Return the steps' inputs by key, including records that a step opens by address or starts on."""
    opened = [step.bound.opens.slot for step in steps if step.bound.opens]
    asked = [slot for slots in inputs_by_step(step.bound for step in steps).values() for slot in slots]
    own = {step.bound.sets.key for step in steps if step.bound.sets}
    return {slot.key: slot for slot in (*opened, *asked) if slot.key not in own}


def optional_keys(steps: Sequence[Step]) -> set[str]:
    """Return the keys of the inputs that may be left empty, since only optional steps use them."""

    def can_do_without(step: Step) -> bool:
        return step.is_optional or bool(step.parsed_logic and step.parsed_logic.test == "given")

    tested = {each.bound.uses[0].key for each in steps if each.parsed_logic and can_do_without(each)}
    # A step in a branch may be just the one that such a test guards.
    needed = {
        slot.key
        for each in steps
        for slot in each.bound.uses
        if not (can_do_without(each) or (each.depends_on and slot.key in tested))
    }
    return {slot.key for each in steps for slot in each.bound.uses} - needed


def required_keys(steps: Sequence[Step]) -> set[str]:
    """Return the keys of the inputs that have no default, and that every run needs or every row of a loop."""
    loops = {each.key for each in steps if each.kind == Step.Kind.REPEAT}
    certain = (
        step
        for step in steps
        if not any(
            each.is_optional or each.depends_on not in (None, *loops) for each in (*step.includers, step)
        )
    )
    used = {
        slot.key
        for step in certain
        for slot in (*step.bound.uses, step.bound.opens and step.bound.opens.slot)
        if slot
    }
    slots = slots_of(steps)
    return {key for key in used - optional_keys(steps) if key in slots and not slots[key].default}


def with_current_keys(steps: Sequence[Step], inputs: Mapping[str, _Given]) -> dict[str, _Given]:
    """Return the inputs by their present keys. A caller may still use a key from before a renaming."""
    slots = slots_of(steps) if inputs else {}
    renamed = {old: key for key, slot in slots.items() for old in slot.former_keys or () if old not in slots}
    return {renamed.get(key, key): value for key, value in inputs.items()}


def parse_inputs(steps: Sequence[Step], inputs: Mapping[str, str]) -> Iterator[Value]:
    slots = slots_of(steps)
    for key, value in with_current_keys(steps, inputs).items():
        if key not in slots:
            raise Invalid(
                say("Its inputs are: {keys}.", keys=", ".join(slots))
                if slots
                else say("Its inputs are: none."),
                field=f"inputs.{key}",
            )
        if slots[key].kind != "text":
            raise Invalid(say("The person gives this one to the app themselves."), field=f"inputs.{key}")
        if not value.strip():
            continue
        try:
            yield Value(key=key, value=clean_input(slots[key], value, loop_over(slots[key], steps)))
        except ValueError as error:
            # Translators: The problem is the rest of a sentence, such as “has “A” twice.”
            problem = say("“{input}” {problem}", input=slots[key].label, problem=error.args[0])
            raise Invalid(problem, field=f"inputs.{key}") from None


def left_empty(steps: Sequence[Step], inputs: Mapping[str, str]) -> list[str]:
    """Return the keys of the optional inputs that are given as empty. Their steps are left out."""
    empty = [key for key, value in with_current_keys(steps, inputs).items() if not value.strip()]
    return sorted(optional_keys(steps).intersection(empty)) if empty else []


def loop_over(slot: Slot, steps: Sequence[Step]) -> Step | None:
    return next((each for each in steps if each.bound.sets and each.bound.operands == [slot]), None)


def clean_input(slot: Slot, value: str, loop: Step | None) -> str:
    """Clean a value. A list's items have to be of the type of the input that each of them becomes."""
    if loop and loop.bound.sets and loop.parsed_logic:
        items = [clean_value(loop.bound.sets, each) for each in items_of(value)]
        if len(items) > loop.parsed_logic.bound:
            raise ValueError(
                # Translators: It follows the name of an input.
                say_count(
                    "has {count:,} item, and its loop takes at most {most:,}.",
                    "has {count:,} items, and its loop takes at most {most:,}.",
                    len(items),
                    most=loop.parsed_logic.bound,
                )
            )
        value = "\n".join(items)
    return clean_value(slot, value)


def missing_inputs(execution: Execution, *, is_one_step: bool = False) -> list[InputView]:
    state, slots = execution.state, slots_of(execution.steps)
    optional, views = optional_keys(execution.steps), dict[str, InputView]()
    start = state.loop.step if state.loop and not is_one_step else state.index
    for step in shown_steps(execution)[start:][: 1 if is_one_step else None]:
        for slot in step.bound.uses:
            if (
                slot.kind == "text"
                and slot.key in slots
                and slot.key not in state.known | (state.left_empty or {})
            ):
                view = InputView(
                    key=slot.key,
                    label=slot.label,
                    type=slot.type,
                    choices=slot.choices,
                    default=slot.default,
                    example=shorten(step.example, 80) or None,
                    is_optional=slot.key in optional,
                )
                views.setdefault(slot.key, view)
    return list(views.values())
