"""Omitting optional steps and notes when the person goes on without them."""

from collections.abc import Iterator

from guidance.engine.action_matching import is_for
from guidance.engine.observations import Acted, Observation, Pressed, Tick
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, State


def find_later_step(state: State, observation: Observation) -> ScreenObservation | None:
    """Return the observation of the later step that the person has gone on to, or has to go on to."""
    attempt, spec = state.attempt, state.spec
    if (state.reviewed and spec.kind != "note") or not spec.may_be_passed:
        return None
    if isinstance(observation, Acted):
        is_own = observation.ref is not None and observation.ref == attempt.ref
        return (
            None
            if is_own
            else next((each for each in attempt.ahead if is_for(state, observation, each)), None)
        )
    is_hovering = spec.action == "hover" and (state.is_piloted or attempt.acted)
    if isinstance(observation, ScreenObservation) and is_hovering:
        return _step_after_hover(attempt, observation)
    if not isinstance(observation, ScreenObservation) or observation.looks_done or attempt.acted:
        return None
    is_absent = spec.is_optional and (not observation.is_on_page or observation.target == "missing")
    for each in observation.ahead:
        # A step that is no action suits any page, so it shows no progress by someone who has wandered off.
        is_a_sign = observation.is_on_page or state.specs[each.step].kind == "action"
        is_reachable = each.is_on_page and each.target in ("found", None)
        if each.looks_done or (is_absent and is_a_sign and is_reachable):
            return each
    return None


def _step_after_hover(attempt: Attempt, observed: ScreenObservation) -> ScreenObservation | None:
    has_worked = attempt.acted and all(each.holds for each in observed.success)
    if attempt.autopilot.act or has_worked:
        return None
    return next((each for each in observed.ahead if each.is_on_page and each.target == "found"), None)


def is_declined(state: State, observation: Observation) -> bool:
    """Whether the person skips an optional step, or only optional ones are left and its control is absent."""
    if isinstance(observation, Pressed):
        return observation.button == "skip" and state.spec.may_be_passed
    if not (isinstance(observation, Tick) and state.spec.is_optional):
        return False
    rest = [state.specs[at] for at in filter(state.applies, range(state.index, state.horizon))]
    is_last = all(each.is_optional or each.kind == "compose" for each in rest)
    attempt = state.attempt
    is_absent = attempt.phase in ("lost", "elsewhere") and not (attempt.acted or attempt.candidates)
    return is_last and is_absent and observation.phase == attempt.phase


def states_ahead(state: State) -> Iterator[State]:
    """Yield the state at each later step that the person may go straight on to."""
    first, horizon = state.index, state.horizon if state.spec.may_be_passed else 0
    while state.spec.may_be_passed or (state.spec.kind == "compose" and state.index > first):
        state = omit_until(state, state.index + 1).pass_inapplicable()
        if state.index >= horizon:
            return
        yield state


def omit_until(state: State, until: int) -> State:
    passed = ["assumed" if state.is_assumed(at) else "omitted" for at in range(state.index, until)]
    return state.replace(outcomes=[*state.outcomes, *passed], reviewed=[], attempt=Attempt())
