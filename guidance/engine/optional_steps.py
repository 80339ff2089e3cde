"""An optional step, or a note, is left out by going on without it."""

from collections.abc import Callable, Iterator

from guidance.engine.observations import Acted, Observation, Pressed, Tick
from guidance.engine.state import Attempt, ScreenObservation, State


def way_on(
    state: State, observation: Observation, is_for: Callable[[Acted, ScreenObservation], bool]
) -> ScreenObservation | None:
    """The later step that the person has gone on to, or has to."""
    attempt, rule = state.attempt, state.rules[state.index]
    if (state.reviewed and rule.kind != "note") or not rule.may_be_passed:
        return None
    if isinstance(observation, Acted):
        is_own = observation.ref is not None and observation.ref == attempt.ref
        return None if is_own else next((each for each in attempt.ahead if is_for(observation, each)), None)
    if isinstance(observation, ScreenObservation) and state.is_piloted and rule.action == "hover":
        return _past_pointing(attempt, observation)
    if not isinstance(observation, ScreenObservation) or observation.looks_done or attempt.acted:
        return None
    is_absent = rule.is_optional and (not observation.is_on_page or observation.target == "missing")
    for each in observation.ahead:
        # A written step can be done on any page, so it says nothing about someone who has wandered off.
        is_a_sign = observation.is_on_page or state.rules[each.step].kind == "action"
        if each.looks_done or (
            is_absent and is_a_sign and each.is_on_page and each.target in ("found", None)
        ):
            return each
    return None


def _past_pointing(attempt: Attempt, seen: ScreenObservation) -> ScreenObservation | None:
    has_worked = attempt.acted and all(each.holds for each in seen.success)
    if attempt.effort.act or has_worked:
        return None
    return next((each for each in seen.ahead if each.is_on_page and each.target == "found"), None)


def is_declined(state: State, observation: Observation) -> bool:
    """The person says so, or the task is over and the step's control has not come."""
    if isinstance(observation, Pressed):
        return observation.button == "skip" and state.rules[state.index].may_be_passed
    rest = [state.rules[at] for at in filter(state.applies, range(state.index, len(state.rules)))]
    is_last = state.rules[state.index].is_optional and all(
        each.is_optional or each.kind == "compose" for each in rest
    )
    is_absent = state.attempt.phase in ("lost", "elsewhere") and not (
        state.attempt.acted or state.attempt.candidates
    )
    return (
        is_last and is_absent and isinstance(observation, Tick) and observation.phase == state.attempt.phase
    )


def ways_past(state: State) -> Iterator[State]:
    """The run at each later step that the person may go straight on to."""
    first = state.index
    while (rule := state.rules[state.index]).may_be_passed or (
        rule.kind == "compose" and state.index > first
    ):
        state = omitting(state, state.index + 1).past_what_is_not_due()
        if state.status != "running":
            return
        yield state


def omitting(state: State, until: int) -> State:
    passed = ["assumed" if state.is_assumed(at) else "omitted" for at in range(state.index, until)]
    return state.replace(outcomes=[*state.outcomes, *passed], reviewed=[], attempt=Attempt())
