"""Transitions that record each write's outcome, and keep a step open until the app has answered."""

from core.effects.outcomes import WriteProblem
from core.messages import say, sentences
from core.protocol.autopilot import Handover
from core.screen.events import ENTRIES, GESTURES
from guidance.engine.observations import Answered
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State
from guidance.engine.write_state import Answer, EffectsVerdict, Write

NO_EVIDENCE = say("Nothing has shown that it worked.")
LOOK_FIRST = say("It may have been saved, so look in the app before you do it again.")
NOT_SAVED = say("Nothing was saved.")
_UNANSWERED = Write(outcome="unknown", reason=NO_EVIDENCE)


def cause_of_act(number: str) -> str:
    return f"act.{number}"


def on_performed(state: State, cause: str | None, *, may_write: bool) -> State:
    """Note that the current step was performed. `cause` is its action's id, if the client reports effects."""
    spec, index = state.spec, state.index
    if spec.access is None:
        return state
    if may_write:
        # No answer is due from a client that reports no effects.
        write = _UNANSWERED if cause is not None or state.is_piloted else Write(outcome="unknown")
        state = set_outcome(state, index, write)
    if cause is None:
        return state
    # A download shows only in its effects.
    shows_nothing = not spec.has_checks and spec.action not in (*ENTRIES, *GESTURES)
    is_awaited = spec.awaits_effects or not cause or (state.is_piloted and (may_write or shows_nothing))
    unjudged = [*(each for each in state.unjudged if each != index), *[index] * (not is_awaited)]
    attempt = state.attempt.replace(answer=Answer(cause=cause) if is_awaited else None)
    return state.replace(attempt=attempt, causes=state.causes | {cause: index}, unjudged=unjudged)


def set_outcome(state: State, step: int, write: Write | None) -> State:
    others = {at: each for at, each in state.writes.items() if at != step}
    return state.replace(writes=others | {step: write} if write else others)


def on_answer(state: State, answered: Answered) -> State:
    """Store the effects of an action. A later answer for the same action replaces an earlier one."""
    answer = state.attempt.answer
    reported = {**answered.earlier, answered.cause: answered.effects}
    observed = {
        state.causes[cause]: effects
        for cause, effects in reported.items()
        if effects is not None and cause in state.causes and state.specs[state.causes[cause]].learns
    }
    state = state.replace(observed=state.observed | observed)
    if answered.dialog and (asking := state.causes.get(answered.cause, -1)) in observed:
        state = state.replace(dialogs=state.dialogs | {asking: answered.dialog})
    for step, verdict in answered.verdicts.items():
        state = _on_late_verdict(state, step, verdict, is_final=state.causes.get(answered.cause) == step)
    if answer is None or answer.cause != answered.cause:
        return state
    answer = answer.replace(is_pending=False, effects=answered.effects)
    return state.replace(attempt=state.attempt.replace(answer=answer))


def unanswered_cause(state: State) -> str | None:
    """Return the id of the latest action that may have written, and whose step ended with no answer."""
    steps = [at for at in state.unjudged if at < state.index and state.writes.get(at) == _UNANSWERED]
    return next((cause for cause, at in reversed(state.causes.items()) if at in steps[-1:]), None)


def _on_late_verdict(state: State, step: int, verdict: EffectsVerdict, *, is_final: bool) -> State:
    """Record a late verdict. If `is_final`, the client has waited for it, so a failure is shown."""
    if not (failure := verdict.failure):
        is_shown = verdict.is_conclusive or state.outcomes[step:][:1] == ["verified"]
        write = Write(outcome="verified") if is_shown else Write(outcome="unknown")
        return set_outcome(state, step, write if verdict.may_have_written else None)
    state = set_outcome(state, step, Write(outcome=failure.outcome, reason=failure.reason))
    hint = say("About step {step}: {problem}", step=step + 1, problem=handover_for(failure).words)
    return state.replace(attempt=state.attempt.replace(hint=hint)) if is_final else state


def is_waiting(state: State) -> bool:
    """Whether the app's answer, or the person's decision on a held request, is still to come."""
    answer = state.attempt.answer
    return (answer is not None and answer.is_pending) or bool(state.pilot and state.pilot.held)


def may_end(state: State, observed: ScreenObservation) -> bool:
    return not is_waiting(state) and not (observed.effects and observed.effects.failure)


def was_never_done(state: State) -> bool:
    """Whether nobody has done the current write, so that a page like its result proves nothing."""
    spec, attempt = state.spec, state.attempt
    if not spec.may_write or spec.proof != "outcome" or attempt.acted or attempt.autopilot.has_begun:
        return False
    if attempt.answer and not attempt.answer.is_pending:
        return not any(each.writes for each in attempt.answer.effects or ())
    is_handed_over = attempt.autopilot.order is not None and attempt.autopilot.order.handover is not None
    return state.is_piloted and not is_handed_over


def await_effects(state: State, observed: ScreenObservation) -> State | None:
    """Wait for the effects of a write whose action was not reported, since a confirmation is no proof."""
    needs_effects = observed.is_observed and state.spec.may_write and state.spec.proof == "outcome"
    was_reported = state.attempt.answer or state.attempt.acted
    return on_performed(state, "", may_write=True) if needs_effects and not was_reported else None


def after_screen(state: State, new: State, observed: ScreenObservation) -> State:
    """Update the write's outcome after a screen. `state` is from before the screen, and `new` from after."""
    index, verdict = state.index, observed.effects
    spec, attempt = state.specs[index], new.attempt
    new = new.replace(listed=observed.listed) if observed.listed else new
    if new.index < index or spec.access is None:
        return new
    has_conditions = spec.has_checks or (attempt.autopilot.has_begun and not observed.shows_nothing)
    if new.index == index and verdict and may_end(new, observed) and not has_conditions:
        is_verified = verdict.is_conclusive and all(each.holds for each in observed.success)
        new = new.end_step("verified" if is_verified else "unchecked")
    if verdict and not verdict.may_have_written:
        new = set_outcome(new, index, None)
    if new.index > index and new.writes.get(index) == _UNANSWERED and index in new.unjudged:
        return new
    if new.index > index and new.outcomes[index] == "unchecked" and index in new.writes:
        return set_outcome(new, index, Write(outcome="unknown"))  # The step has no way to show more.
    if new.index > index:
        is_a_write = index in new.writes or (verdict is not None and verdict.may_have_written)
        is_verified = new.outcomes[index] == "verified" and is_a_write
        return set_outcome(new, index, Write(outcome="verified")) if is_verified else new
    if verdict is None or is_waiting(new):
        return new
    if attempt.autopilot.handover and not attempt.autopilot.is_done and not attempt.acted:
        has_sent = any(each.is_direct for each in (attempt.answer and attempt.answer.effects) or ())
        return new if has_sent else set_outcome(new, index, None)  # The act failed before it sent anything.
    if verdict.failure:
        return _on_failure(new, verdict.failure, is_a_write=verdict.may_have_written, observed=observed)
    unmet = Write(outcome="unknown", reason=sentences(NO_EVIDENCE, attempt.unmet))
    return set_outcome(new, index, unmet) if index in new.writes else new


def handover_for(failure: WriteProblem) -> Handover:
    if failure.outcome == "refused":
        return Handover(kind="failed", words=sentences(failure.reason, NOT_SAVED))
    return Handover(kind="unknown", words=sentences(failure.reason, LOOK_FIRST))


def _on_failure(
    state: State, failure: WriteProblem, *, is_a_write: bool, observed: ScreenObservation
) -> State:
    handover = handover_for(failure) if is_a_write else Handover(kind="failed", words=failure.reason)
    attempt, words = state.attempt, handover.words
    if attempt.autopilot.is_done:
        attempt = attempt.with_autopilot(handover=handover)
    if attempt.phase == "checking":
        phase = "ready" if attempt.is_found else "lost" if observed.is_on_page else "elsewhere"
        attempt = attempt.replace(phase=phase)
    hint = sentences(words, attempt.hint) if attempt.phase == "blocked" else words
    state = state.replace(attempt=attempt.replace(hint=hint, is_stuck=False, advice=None))
    write = Write(outcome=failure.outcome, reason=failure.reason)
    return set_outcome(state, state.index, write) if is_a_write else state
