"""Following a person who uses a later step's control, and so has kept a default or taken a short cut."""

from collections.abc import Iterator, Sequence

from core.screen.elements import Screen
from core.screen.events import ENTRIES
from guidance.engine import writes
from guidance.engine.action_matching import is_for, is_on_target
from guidance.engine.observations import Acted
from guidance.engine.optional_steps import omit_until
from guidance.engine.perception import observe
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State, StepSpec
from guidance.engine.step_plans import StepPlan

# How many steps a person can get ahead by. A long form has fewer fields.
REACH = 30


def observe_ahead(
    state: State, steps: Sequence[StepPlan], acted: Acted, screen: Screen
) -> list[ScreenObservation] | None:
    """Observe the steps from the open one to the later one that the action performs, if there is one.

    This runs only after an action on another control, so a person who keeps to the steps pays nothing.
    """
    attempt = state.attempt
    is_free = not (state.is_piloted or state.is_paused or state.reviewed or writes.is_waiting(state))
    is_open = attempt.phase in ("ready", "lost", "elsewhere") and not attempt.pointing
    if not (is_free and is_open and acted.ref) or state.spec.is_logic or acted.action == "hover":
        return None
    if is_on_target(acted, state.spec, attempt) or any(is_for(state, acted, each) for each in attempt.ahead):
        return None
    passed = []
    for each in _reachable_states(state):
        passed.append(observed := observe(each, steps, screen, screen))
        if each.spec.has_target and observed.way == "exact" and is_for(each, acted, observed):
            return passed if passed[1:] else None
    return None


def _reachable_states(state: State) -> Iterator[State]:
    horizon = state.horizon
    for _ in range(REACH):
        yield state
        if not _may_be_left_out(state.spec):
            return
        state = omit_until(state, state.index + 1).pass_inapplicable()
        if state.index >= horizon:
            return


def _may_be_left_out(spec: StepSpec) -> bool:
    """Whether the run may pass the step unasked. Never a write, the choice of a record, or a note."""
    is_harmless = spec.action in ENTRIES or not spec.may_write
    return spec.kind == "action" and (spec.is_optional or (is_harmless and not spec.record))
