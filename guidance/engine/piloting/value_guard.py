"""Compares, before a write, what the form holds with what was asked for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from core.screen.checks import validate_on, validate_precondition
from core.screen.conditions import ElementIs, ElementValue
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES, GESTURES
from core.screen.resolver import find_element
from core.screen.targets import Target
from guidance.engine import values
from guidance.engine.plans import StepPlan
from guidance.engine.state import State
from recorder.mining.moves import searches


@dataclass(frozen=True)
class FormCheck:
    doubt: str | None = None
    """Why the write must not be done."""
    fields: Sequence[Element] = ()
    """Those that must still hold the same when the client acts."""
    masked: Sequence[Element] = ()
    """Those whose values only the page can compare, each with the value that it must hold."""
    remarks: Sequence[str] = ()
    """For the person who is asked to approve."""


def check_form(state: State, steps: Sequence[StepPlan], screen: Screen) -> FormCheck:
    """Check the fields that the run has filled in and not yet sent."""
    is_an_entry = steps[state.index].action in ENTRIES
    fields = [] if is_an_entry else list(_fields_before(state, steps, screen))
    doubts = [_lost_from(*each, state.known) for each in fields]
    # A tag's field is emptied by its own "Add", so only another value is a loss for sure.
    earlier = list(_fields_of_the_form(state, steps, screen))
    doubts += [
        _lost_from(each, field, state.known) for each, field in earlier if field.now.filled is not False
    ]
    return FormCheck(
        doubt=next(filter(None, doubts), None),
        fields=[field for _, field in fields],
        remarks=[f"“{field.label}” is empty by now" for _, field in earlier if field.now.filled is False],
    )


def _fields_before(
    state: State, steps: Sequence[StepPlan], screen: Screen
) -> Iterator[tuple[StepPlan, Element]]:
    """The fields that the run has just filled in, as they are now."""
    return _fields_of(takewhile(lambda each: each.action in ENTRIES, _done(state, steps)), screen)


def _fields_of_the_form(
    state: State, steps: Sequence[StepPlan], screen: Screen
) -> Iterator[tuple[StepPlan, Element]]:
    """Those that it filled in on this page before some other step, and has not sent."""
    unsent = dropwhile(
        lambda each: each.action in ENTRIES, takewhile(_leaves_fields, unsent_steps(state, steps))
    )
    entries = (each for each in unsent if each.action in ENTRIES and each.preconditions)
    here = (
        each for each in entries if all(validate_precondition(c, screen).holds for c in each.preconditions)
    )
    later = {field.ref for _, field in _fields_before(state, steps, screen)}
    for step, field in _fields_of(here, screen):
        if not (field.ref in later or searches(field)):
            later.add(field.ref)
            yield step, field


def _leaves_fields(step: StepPlan) -> bool:
    """A key, a suggestion or a day in a calendar is meant to change one."""
    role = step.target.element.role if step.target and step.target.element else None
    is_a_plain_click = step.action == "click" and role in ("button", "tab") and not step.binding.record
    return step.action in (*ENTRIES, *GESTURES) or is_a_plain_click


def unsent_steps(state: State, steps: Sequence[StepPlan]) -> list[StepPlan]:
    return list(takewhile(lambda each: not each.may_write, _done(state, steps)))


def _fields_of(steps: Iterable[StepPlan], screen: Screen) -> Iterator[tuple[StepPlan, Element]]:
    for step in steps:
        target = None if step.binding.record else step.findable
        if target and (index := find_element(target, screen).index) is not None:
            yield step, screen.elements[index]


def _done(state: State, steps: Sequence[StepPlan]) -> list[StepPlan]:
    """The latest first."""
    pairs = reversed(list(zip(steps, state.outcomes, strict=False)))
    return [step for step, outcome in pairs if step.kind == "action" and outcome in ("verified", "unchecked")]


def _lost_from(step: StepPlan, field: Element, known: Mapping[str, str]) -> str | None:
    expected = values.expecting(step.success, step.binding.enters, known, field)
    own = (each for each in expected if isinstance(each, ElementIs | ElementValue) and each.target is None)
    verdicts = (validate_on(each, field, step.target or Target()) for each in own)
    return next((f"{each.reason} That is not what was entered." for each in verdicts if not each.holds), None)
