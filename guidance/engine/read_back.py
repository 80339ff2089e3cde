"""What a write's result page has to show: the values that were entered, or the list without its record."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from core import limits
from core.language.text import shorten
from core.messages import say
from core.resolver.records import controls_of_records, filter_by_record
from core.screen.bindings import Record, Slot
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from guidance.engine.open_row import controls_of_row
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan

_RECORDED_ROW = Record(slot=Slot(key="", label=""), by="row")


def find_problems(state: State, steps: Sequence[StepPlan], after: Screen) -> Iterator[str]:
    for key, value in values_to_read_back(state, steps).items():
        if (after.shows or {}).get(key) == 0:
            yield say(
                "The page does not show “{value}”, as it showed the recording’s value.",
                value=shorten(value, 60),
            )
    if (opener := _opener_of_removed(state, steps)) is None:
        return
    record, listed = _record_of(opener), _listed(opener, after)
    name = state.known.get(record.slot.key) if opener.binding.record else record.of(_control_of(opener))
    own = controls_of_row(state, record, listed, after)
    if name and filter_by_record(name, record, own):
        yield say("“{name}” is still in the list.", name=shorten(name, 60))
    # A list that is still loading lacks the record too.
    elif not listed and state.listed > sum(bool(_control_of(each).row) for each in steps):
        yield say("The page does not show the list.")


def values_to_read_back(state: State, steps: Sequence[StepPlan]) -> dict[str, str]:
    """Return the values that the current step's result page must show, by the step that entered each."""
    if not steps[state.index].effects.reads_back:
        return {}
    since = takewhile(lambda at: not steps[at].effects.reads_back, reversed(range(state.index)))
    found = {}
    for at in since:
        slot = steps[at].binding.enters
        value = state.known_plain.get(slot.key) if slot else steps[at].value
        if value and steps[at].effects.is_shown_later and state.outcomes[at] in ("verified", "unchecked"):
            found[str(at + 1)] = value
    return dict(list(found.items())[: limits.READ_BACK_VALUES])


def count_listed(step: StepPlan, screen: Screen) -> int | None:
    """Count the records in the list, if a later write removes this step's record from it."""
    return len(set(map(_record_of(step).of, _listed(step, screen)))) if step.effects.is_gone_later else None


def _opener_of_removed(state: State, steps: Sequence[StepPlan]) -> StepPlan | None:
    """Return the step that chose the record which this step removes, unless an input decides the removal."""
    if not steps[state.index].effects.removes_record:
        return None
    earlier = steps[state.index :: -1]
    step = next((each for each in earlier if each.effects.is_gone_later or each.binding.enters), None)
    return step if step and step.effects.is_gone_later else None


def _listed(step: StepPlan, screen: Screen) -> list[Element]:
    return controls_of_records(step.target or Target(), _record_of(step), screen)


def _record_of(step: StepPlan) -> Record:
    return step.binding.record or _RECORDED_ROW


def _control_of(step: StepPlan) -> Element:
    return step.target.control if step.target else Element()
