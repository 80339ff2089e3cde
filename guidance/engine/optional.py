"""An optional step is left out by going on without it."""

from collections.abc import Callable

from guidance.engine.state import Acted, Attempt, Observation, Pressed, Seen, State, Tick


def way_on(state: State, observation: Observation, is_for: Callable[[Acted, Seen], bool]) -> Seen | None:
    """The later step that the person has gone on to, or has to."""
    attempt = state.attempt
    if state.reviewed or not state.rules[state.index].is_optional:
        return None
    if isinstance(observation, Acted):
        is_own = observation.ref is not None and observation.ref == attempt.ref
        return None if is_own else next((each for each in attempt.ahead if is_for(observation, each)), None)
    if isinstance(observation, Seen) and not attempt.acted:
        is_absent = not observation.is_on_page or observation.target == "missing"
        within_reach = (
            each for each in observation.ahead if each.is_on_page and each.target in ("found", None)
        )
        return next(within_reach, None) if is_absent else None
    return None


def is_declined(state: State, observation: Observation) -> bool:
    """The person says so, or the task is over and the step's control has not come."""
    if isinstance(observation, Pressed):
        return observation.button == "skip" and state.rules[state.index].is_optional
    is_last = all(rule.is_optional for rule in state.rules[state.index :])
    is_absent = state.attempt.phase in ("lost", "elsewhere") and not (
        state.attempt.acted or state.attempt.candidates
    )
    return (
        is_last and is_absent and isinstance(observation, Tick) and observation.phase == state.attempt.phase
    )


def omitting(state: State, until: int) -> State:
    return state.but(outcomes=[*state.outcomes, *["omitted"] * (until - state.index)], attempt=Attempt())
