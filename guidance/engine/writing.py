"""A step that writes text. The server does it, and the person only has to act if it is in doubt."""

from guidance.engine.observations import Written
from guidance.engine.state import Attempt, State, Value


def is_due(state: State) -> bool:
    """Typing ends a step at its first pause, so right after that the person says when they have finished."""
    if state.status != "running" or state.is_paused or state.rules[state.index].kind != "compose":
        return False
    attempt = state.attempt
    return (attempt.phase == "checking" and not attempt.acted) or (
        attempt.phase == "looking" and not _follows_typing(state)
    )


def on_values(state: State, values: list[Value]) -> State:
    """What was missing may have come."""
    new = state.knowing(values)
    is_news = new.known != state.known and state.attempt.hint and not _follows_typing(state)
    return new.but(attempt=Attempt()) if is_news else new


def on_confirmation(state: State) -> State:
    return state if state.attempt.acted else state.but(attempt=Attempt(phase="checking"))


def on_result(state: State, written: Written) -> State:
    if written.is_pending:
        return state.but(attempt=Attempt(phase="checking", acted=True))
    if written.problem:
        return state.but(attempt=Attempt(phase="ready", hint=written.problem))
    return state.knowing(each.but(step=state.index) for each in written.values)


def _follows_typing(state: State) -> bool:
    done = [at for at, outcome in enumerate(state.outcomes) if outcome not in ("omitted", "skipped")]
    return bool(done) and state.rules[done[-1]].action in ("input", "paste")
