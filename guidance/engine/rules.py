"""The one place where a run moves."""

from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import contains, grown
from core.screen.targets import PADDING
from guidance.engine.state import (
    Acted,
    Attempt,
    Command,
    Finish,
    Observation,
    Outcome,
    Pressed,
    Rule,
    Seen,
    Show,
    State,
    Tick,
    Use,
)

ENTRIES_REMEMBERED = 50
PRESSES = ("click", "double_click", "right_click")


def advance(state: State, observation: Observation) -> tuple[State, list[Command]]:
    """Late and repeated observations change nothing. There is a command only if there is news."""
    if state.status != "running" or getattr(observation, "step", None) not in (None, state.index):
        return state, []
    match observation:
        case Seen():
            new = _on_screen(state, observation)
        case Acted():
            new = _on_action(state, observation)
        case Pressed(button="skip"):
            new = _complete(state, "skipped")
        case Pressed():
            new = state.but(status="stopped")
        case Tick():
            new = _on_timeout(state)
    return new, [] if _command(new) == _command(state) else [_command(new)]


def _command(state: State) -> Command:
    if state.status != "running":
        return Finish(status=state.status)
    attempt = state.attempt
    return Show(step=state.index, phase=attempt.phase, ref=attempt.ref, area=attempt.area, hint=attempt.hint)


def _on_screen(state: State, seen: Seen) -> State:
    rule, attempt = state.rules[state.index], state.attempt
    on_page = all(verdict.holds for verdict in seen.preconditions)
    unmet = next((verdict.reason for verdict in seen.success if not verdict.holds), None)
    was_away = attempt.phase == "elsewhere" and not attempt.acted
    if was_away and on_page and seen.undone is not None and state.outcomes[seen.undone] == "verified":
        return state.but(outcomes=state.outcomes[: seen.undone], attempt=Attempt(), entered=[])
    filled_early = [use for use in state.entered if on_page and use.ref == seen.ref]
    if filled_early and rule.action in ENTRIES:
        attempt = attempt.but(acted=True)
        state = state.but(entered=[use for use in state.entered if use not in filled_early])

    if rule.has_checks and seen.success and unmet is None and _is_proven(rule, attempt, on_page):
        return _complete(state, "verified")

    attempt = attempt.but(unmet=unmet, seen_undone=attempt.seen_undone or (on_page and unmet is not None))
    if on_page and seen.target == "unread":
        return state.but(attempt=attempt)
    where = seen if on_page else Seen(step=seen.step)
    attempt = attempt.but(ref=where.ref, area=where.area, drop=where.drop)
    if attempt.acted and seen.errors:
        attempt = attempt.but(acted=False, phase="ready", hint=f"The page says: {seen.errors[0]}")
    if attempt.phase == "checking":
        return state.but(attempt=attempt)
    if not on_page:
        attempt = attempt.but(phase="elsewhere", hint="This is not the page for this step.")
    elif seen.target in ("missing", "ambiguous"):
        attempt = attempt.but(phase="lost", hint=f"I can’t find it here. {seen.reason}")
    else:
        attempt = attempt.but(phase="ready", hint=attempt.hint if attempt.phase == "ready" else None)
    return state.but(attempt=attempt)


def _is_proven(rule: Rule, attempt: Attempt, on_page: bool) -> bool:
    return (
        attempt.acted
        or rule.proof == "arrival"
        or (rule.proof == "state" and on_page)
        or (rule.proof == "outcome" and attempt.seen_undone)
    )


def _on_action(state: State, acted: Acted) -> State:
    rule, attempt = state.rules[state.index], state.attempt
    on_target = _is_on_target(acted, rule, attempt)
    if on_target and _performs(acted, rule):
        if attempt.drop and not (acted.drop and contains(attempt.drop.area, acted.drop)):
            return state.but(attempt=attempt.but(hint="Drop it inside the dashed outline."))
        if not rule.has_checks:
            return _complete(state, "unchecked")
        return state.but(attempt=attempt.but(acted=True, phase="checking", hint=None))
    if acted.action in ENTRIES and acted.ref:
        entered = [*state.entered, Use(action=acted.action, ref=acted.ref)]
        return state.but(entered=entered[-ENTRIES_REMEMBERED:])
    if on_target or acted.implied or acted.action not in PRESSES or rule.action in MOVES:
        return state
    # Whatever happens next may be this click's doing, so an earlier right one no longer counts.
    attempt = attempt.but(acted=False, phase="ready" if attempt.phase == "checking" else attempt.phase)
    if attempt.is_found:
        that = f"That was “{acted.label}”." if acted.label else "That was another control."
        attempt = attempt.but(hint=f"{that} Use the highlighted one.")
    return state.but(attempt=attempt)


def _is_on_target(acted: Acted, rule: Rule, attempt: Attempt) -> bool:
    if not rule.has_target:
        return attempt.phase in ("ready", "checking")
    if attempt.area:
        return acted.point is not None and contains(grown(attempt.area, PADDING), acted.point)
    return acted.ref is not None and acted.ref == attempt.ref


def _performs(acted: Acted, rule: Rule) -> bool:
    if rule.action in ENTRIES:
        return acted.action in ENTRIES
    return acted.action == rule.action and (rule.action != "key" or _plain(acted.key) == _plain(rule.key))


def _plain(key: str | None) -> str:
    """A shortcut that was recorded on a Mac works on Windows."""
    return (key or "").replace("Cmd+", "Ctrl+")


def _on_timeout(state: State) -> State:
    """The action still counts, as the page may only be slow."""
    attempt = state.attempt
    if attempt.phase != "checking":
        return state
    hint = f"That has not worked yet. {attempt.unmet or ''}".strip()
    return state.but(attempt=attempt.but(phase="ready" if attempt.is_found else "elsewhere", hint=hint))


def _complete(state: State, outcome: Outcome) -> State:
    outcomes = [*state.outcomes, outcome]
    status = "completed" if len(outcomes) == len(state.rules) else "running"
    return state.but(outcomes=outcomes, status=status, attempt=Attempt())
