"""What a step with logic shows while it works, and when it needs the person."""

from core.messages import say
from core.protocol.autopilot import Handover, HandoverKind
from guidance.engine.autopilot_state import ActionAttempt, ActionPlan
from guidance.engine.logic_state import Option
from guidance.engine.state import State


def working(state: State) -> State:
    """Show that the step is looking at the page, unless it already shows something else."""
    attempt = state.attempt
    is_new = attempt.phase in ("looking", "elsewhere")
    fresh = attempt.replace(phase="checking", hint=None, options=None, autopilot=ActionAttempt())
    return state.replace(attempt=fresh) if is_new else state


def ask(state: State, hint: str, options: list[Option] | None = None, kind: HandoverKind = "doubt") -> State:
    """Ask a guided person. The autopilot hands the step over."""
    order = ActionPlan(handover=Handover(kind=kind, words=hint))
    autopilot = ActionAttempt(order=order, is_overdue=True)
    attempt = state.attempt.replace(phase="ready", hint=hint, options=options, ref=None, acted=False)
    return state.replace(attempt=attempt.replace(autopilot=autopilot))


def elsewhere(state: State, options: list[Option] | None = None) -> State:
    if state.attempt.phase == "elsewhere":
        return state
    state = ask(state, say("This is not the page for this step."), options)
    return state.replace(attempt=state.attempt.replace(phase="elsewhere").with_autopilot(is_overdue=False))
