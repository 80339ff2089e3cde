"""Transitions for the effects of the agent's writes, and for requests that the client held back."""

from collections.abc import Sequence

from automation.agent.engine.state import State, Step
from core.effects.outcomes import find_released_write_problem
from core.messages import say, sentences
from core.protocol.autopilot import Act, Handover
from core.screen.effects import Effect
from guidance.engine import writes
from guidance.engine.autopilot import held_requests
from guidance.engine.autopilot_state import ActionPlan, Held
from guidance.engine.write_verification import LOST

DROPPED = say("The page tried to save what I had entered. I held that back, so it is not saved.")


def on_held(state: State, requests: Sequence[Effect], *, has_escaped: bool) -> State:
    if has_escaped:
        last = [each.replace(commits=True) for each in state.recent[-1:]]
        return state.replace(recent=[*state.recent[:-1], *last]).hold(held_requests.ESCAPED)
    if state.is_held or state.is_unknown:  # Nobody can be asked now, so the client drops them.
        dropped = Step(tool="send", words=held_requests.LET_IT_SAVE, outcome="withheld", commits=True)
        return state.with_step(dropped.replace(effect=DROPPED))
    return ask_to_release(state.replace(held_requests=[*state.held_requests, *requests]))


def ask_to_release(state: State) -> State:
    """Ask for approval of the held requests before anything else, once no act is under way."""
    if not state.held_requests or state.phase in ("looking", "acting", "delegating") or state.awaited:
        return state
    if state.order.act and state.order.act.releases:
        state = state.replace(pending=None)
    state = state.end_pending("withheld", say("The page tried to send data first."))
    asked = held_requests.build_approval(Held(requests={state.steps - 1: state.held_requests}))
    return state.replace(
        phase="asking",
        pending=Step(tool="send", words=held_requests.LET_IT_SAVE, commits=True),
        order=ActionPlan(act=Act(action="submit", releases=True), commits=True, approval=asked),
    )


def on_effects(state: State, cause: str, effects: Sequence[Effect] | None) -> State:
    if state.awaited != cause:
        return state
    failure = find_released_write_problem([], effects) if effects is not None else None
    state = state.replace(awaited=None)
    if effects is not None and failure is None:
        return ask_to_release(state)
    reason = failure.reason if failure else LOST
    failed = state.recent[-1].replace(outcome="failed", effect=reason)
    state = state.replace(recent=[*state.recent[:-1], failed])
    if failure and failure.outcome == "refused":
        return state
    handover = Handover(kind="unknown", words=sentences(reason, writes.LOOK_FIRST))
    return state.replace(phase="handed", order=ActionPlan(handover=handover))
