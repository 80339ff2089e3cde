"""A step that writes text. The server does it, and the person only has to act if it is in doubt."""

from core.screen.events import ENTRIES
from guidance.engine.observations import Acted, Written
from guidance.engine.state import Attempt, State, Value


def is_due(state: State) -> bool:
    if state.status != "running" or state.is_paused or state.rules[state.index].kind != "compose":
        return False
    attempt = state.attempt
    return (attempt.phase == "checking" and not attempt.acted) or (
        attempt.phase == "looking" and not _being_typed(state)
    )


def first_before(state: State, step: int) -> int | None:
    """Such a step is never left out by going on without it."""
    steps = filter(state.applies, range(state.index, step))
    return next((at for at in steps if state.rules[at].kind == "compose"), None)


def on_values(state: State, values: list[Value]) -> State:
    """What was missing may have come."""
    new = state.knowing(values)
    is_news = new.known != state.known and state.attempt.hint and not _being_typed(state)
    return new.replace(attempt=Attempt()) if is_news else new


def on_action(state: State, acted: Acted) -> State:
    """Doing anything else says that they have finished typing."""
    is_typing = acted.action in ENTRIES and acted.ref in _being_typed(state)
    return state if is_typing or state.attempt.phase != "looking" else begun(state, is_hurried=True)


def begun(state: State, *, is_hurried: bool = False) -> State:
    return (
        state
        if state.attempt.acted
        else state.replace(attempt=Attempt(phase="checking", is_hurried=is_hurried))
    )


def on_result(state: State, written: Written) -> State:
    if written.is_pending:
        return state.replace(attempt=Attempt(phase="checking", acted=True))
    if written.problem:
        return state.replace(attempt=Attempt(phase="ready", hint=written.problem))
    return state.knowing(each.replace(step=state.index) for each in written.values)


def _being_typed(state: State) -> list[str]:
    """The field of the step before, if the text needs inputs. That step ended at a pause in typing."""
    done = [
        at
        for at, outcome in enumerate(state.outcomes)
        if outcome not in ("omitted", "skipped")
        and (state.rules[at].kind != "compose" or state.rules[at].reads_inputs)
    ]
    is_typed = (
        bool(done) and state.rules[state.index].reads_inputs and state.rules[done[-1]].action == "input"
    )
    return [each.ref for each in state.values if is_typed and each.ref and each.step == done[-1]]
