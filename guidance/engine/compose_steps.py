"""Transitions of a compose step. The server writes the text, and the person acts only if that fails."""

from core.screen.events import ENTRIES
from guidance.engine.observations import Acted, Written
from guidance.engine.screen_observation import Value
from guidance.engine.state import Attempt, State


def is_due(state: State) -> bool:
    if state.status != "running" or state.is_paused or state.spec.kind != "compose":
        return False
    if state.attempt.phase == "checking":
        return not state.attempt.acted
    return state.attempt.phase == "looking" and not _fields_being_typed(state)


def first_before(state: State, step: int) -> int | None:
    """Return the first compose step before `step`. Going on to a later step never omits one."""
    steps = filter(state.applies, range(state.index, step))
    return next((at for at in steps if state.specs[at].kind == "compose"), None)


def on_values(state: State, values: list[Value]) -> State:
    """Take in a screen's values, and retry a failed step if they changed: a missing one may have come."""
    new = state.with_values(values)
    is_changed = new.known != state.known and state.attempt.hint and not _fields_being_typed(state)
    return new.replace(attempt=Attempt()) if is_changed else new


def on_action(state: State, acted: Acted) -> State:
    """Start composing when the person does anything but type, since they have then finished typing."""
    is_typing = acted.action in ENTRIES and acted.ref in _fields_being_typed(state)
    return state if is_typing or state.attempt.phase != "looking" else start(state, is_hurried=True)


def start(state: State, *, is_hurried: bool = False) -> State:
    attempt = Attempt(phase="checking", is_hurried=is_hurried)
    return state if state.attempt.acted else state.replace(attempt=attempt)


def on_result(state: State, written: Written) -> State:
    if written.is_pending:
        return state.replace(attempt=Attempt(phase="checking", acted=True))
    if written.problem:
        return state.replace(attempt=Attempt(phase="ready", hint=written.problem))
    return state.with_values(each.replace(step=state.index) for each in written.values)


def _fields_being_typed(state: State) -> list[str]:
    """Return the previous step's field, if the text needs inputs. That step ended at a pause in typing."""
    done = [
        at
        for at, outcome in enumerate(state.outcomes)
        if outcome not in ("omitted", "skipped")
        and (state.specs[at].kind != "compose" or state.specs[at].reads_inputs)
    ]
    is_typed = bool(done) and state.spec.reads_inputs and state.specs[done[-1]].action == "input"
    return [each.ref for each in state.values if is_typed and each.ref and each.step == done[-1]]
