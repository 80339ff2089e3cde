"""Transitions for unsafe requests that the client held back during a read step."""

from collections.abc import Iterable

from core.documents import fingerprint_of
from core.effects.outcomes import find_released_write_problem
from core.effects.recorded import is_same_request
from core.messages import say, sentences
from core.protocol.autopilot import Act, Approval, Handover
from core.screen.effects import Effect
from guidance.engine import writes
from guidance.engine.autopilot_state import Held
from guidance.engine.observations import Answered, Performed, RequestsHeld
from guidance.engine.state import State
from guidance.engine.write_state import Write

LET_IT_SAVE = say("Let the app save this.")
ESCAPED = say("The page sent data to the app, which it was not meant to do in this step.")


def on_held(state: State, report: RequestsHeld) -> State:
    """Stop the run if the step is known to only read. If that was only assumed, ask the person."""
    step = state.causes.get(report.cause, state.index)
    if state.pilot is None or (state.pilot.held and state.pilot.held.handover and not report.has_escaped):
        return state
    held = state.pilot.held or Held(requests={})
    requests = held.requests | {step: [*held.requests.get(step, ()), *report.requests]}
    state = _with_held(state, held.replace(requests=requests))
    if report.has_escaped:
        state = writes.set_outcome(state, step, Write(outcome="unknown", reason=ESCAPED))
        return drop(state, Handover(kind="unknown", words=sentences(ESCAPED, writes.LOOK_FIRST)))
    may_ask = state.specs[step].learns or not report.is_certain
    return state if may_ask and state.is_piloted and not (held.release or held.cause) else drop(state)


def drop(state: State, handover: Handover | None = None) -> State:
    """Drop the held requests and hand over. The steps that caused them are no longer verified."""
    if not (state.pilot and (held := state.pilot.held)) or (held.handover and not handover):
        return state
    words = say(
        "In step {step} the page tried to send data, though that step is meant to read only. I "
        "held that back. Do this step yourself.",
        step=held.step + 1,
    )
    outcomes = ["unchecked" if at in held.requests else each for at, each in enumerate(state.outcomes)]
    held = held.replace(handover=handover or Handover(kind="failed", words=words), release=None, cause=None)
    return _with_held(state.replace(outcomes=outcomes), held)


def build_approval(held: Held) -> Approval | None:
    if held.handover or held.release or held.cause:
        return None
    requests = list(map(str, held.all))
    details = [say("In step {step} the page tried to send data. I am holding that back.", step=held.step + 1)]
    return Approval(
        id=fingerprint_of([held.step, requests]),
        words=LET_IT_SAVE,
        details=details,
        requests=requests,
        question=say("May the app save it?"),
    )


def on_approval(state: State, held: Held) -> State:
    assert state.pilot is not None
    act = Act(id=str(state.pilot.acts + 1), action="submit", releases=True, may_submit=True)
    pilot = state.pilot.replace(acts=state.pilot.acts + 1, held=held.replace(release=act))
    state = state.replace(pilot=pilot)
    return _set_outcomes(state, held.requests, Write(outcome="unknown", reason=writes.NO_EVIDENCE))


def on_result(state: State, held: Held, performed: Performed) -> State:
    if performed.outcome != "done" or performed.cause is None:
        return drop(state, Handover(kind="unknown", words=sentences(writes.NO_EVIDENCE, writes.LOOK_FIRST)))
    return _with_held(state, held.replace(release=None, cause=performed.cause))


def on_answer(state: State, held: Held, answered: Answered) -> State:
    if failure := find_released_write_problem(held.all, answered.effects):
        state = _set_outcomes(state, held.requests, Write(outcome=failure.outcome, reason=failure.reason))
        return drop(state, writes.handover_for(failure))
    by_step = _by_step(held, answered.effects or [])
    sent = {step: own for step, own in by_step.items() if state.specs[step].learns}
    # Forget those steps' causes: effects reported for them no longer include these requests.
    causes = {cause: step for cause, step in state.causes.items() if step not in held.requests}
    state = _with_held(state.replace(causes=causes, observed=state.observed | sent), None)
    verified = [at for at, each in enumerate(state.outcomes) if at in held.requests and each == "verified"]
    return _set_outcomes(state, verified, Write(outcome="verified"))


def _by_step(held: Held, sent: list[Effect]) -> dict[int, list[Effect]]:
    """Match the sent requests to the held ones, in the order of sending, and group them by step."""
    left, found = list(sent), dict[int, list[Effect]]()
    for step, requests in held.requests.items():
        for request in requests:
            if answered := next((each for each in left if is_same_request(request, each)), None):
                left.remove(answered)
                found.setdefault(step, []).append(answered.replace(trigger=request.trigger))
    return found


def _set_outcomes(state: State, steps: Iterable[int], write: Write) -> State:
    return state.replace(writes=state.writes | dict.fromkeys(steps, write))


def clear(state: State) -> State:
    """Clear the held requests, once the person has done the step themselves or left it."""
    return _with_held(drop(state), None) if state.pilot and state.pilot.held else state


def _with_held(state: State, held: Held | None) -> State:
    return state.replace(pilot=state.pilot and state.pilot.replace(held=held))
