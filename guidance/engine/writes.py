"""Keeps the outcome of each write, and holds a step open until the app has answered. A part of the rules."""

from core.effects.outcomes import Objection
from core.protocol.autopilot import Handover
from core.screen.events import ENTRIES, GESTURES
from guidance.engine.observations import Answered
from guidance.engine.state import ScreenObservation, State
from guidance.engine.write_state import Answer, EffectsVerdict, Write

UNSHOWN = "Nothing has shown that it worked."
LOOK_FIRST = "It may have been saved, so look in the app before you do it again."
NOT_SAVED = "Nothing was saved."
_UNANSWERED = Write(outcome="unknown", reason=UNSHOWN)


def cause_of_act(number: str) -> str:
    return f"act.{number}"


def begun(state: State, cause: str | None, *, may_write: bool) -> State:
    """Note that the open step was done. `cause` is its action's id, if the client reports effects."""
    rule, index = state.rules[state.index], state.index
    if rule.access is None:
        return state
    if may_write:
        # No answer is due from a client that reports no effects.
        state = noting(
            state, index, _UNANSWERED if cause is not None or state.is_piloted else Write(outcome="unknown")
        )
    if cause is None:
        return state
    # A download shows only in its effects.
    shows_nothing = not rule.has_checks and rule.action not in (*ENTRIES, *GESTURES)
    is_awaited = rule.awaits_effects or not cause or (state.is_piloted and (may_write or shows_nothing))
    unjudged = [*(each for each in state.unjudged if each != index), *[index] * (not is_awaited)]
    attempt = state.attempt.replace(answer=Answer(cause=cause) if is_awaited else None)
    return state.replace(attempt=attempt, causes=state.causes | {cause: index}, unjudged=unjudged)


def noting(state: State, step: int, write: Write | None) -> State:
    others = {at: each for at, each in state.writes.items() if at != step}
    return state.replace(writes=others | {step: write} if write else others)


def on_answer(state: State, answered: Answered) -> State:
    """A later answer for the same action replaces an earlier one."""
    answer = state.attempt.answer
    reported = {**answered.earlier, answered.cause: answered.effects}
    observed = {
        state.causes[cause]: effects
        for cause, effects in reported.items()
        if effects is not None and cause in state.causes and state.rules[state.causes[cause]].learns
    }
    state = state.replace(observed=state.observed | observed)
    if answered.dialog and (asking := state.causes.get(answered.cause, -1)) in observed:
        state = state.replace(dialogs=state.dialogs | {asking: answered.dialog})
    for step, verdict in answered.verdicts.items():
        state = _judged_late(state, step, verdict, is_final=state.causes.get(answered.cause) == step)
    if answer is None or answer.cause != answered.cause:
        return state
    return state.replace(
        attempt=state.attempt.replace(answer=answer.replace(is_pending=False, effects=answered.effects))
    )


def late_cause(state: State) -> str | None:
    """The id of the latest action that may have written, and whose step has ended with no answer."""
    steps = [at for at in state.unjudged if at < state.index and state.writes.get(at) == _UNANSWERED]
    return next((cause for cause, at in reversed(state.causes.items()) if at in steps[-1:]), None)


def _judged_late(state: State, step: int, verdict: EffectsVerdict, *, is_final: bool) -> State:
    """`is_final` says that the client has waited for the answer, so the person is told of a bad one."""
    if not (objection := verdict.objection):
        is_shown = verdict.is_conclusive or state.outcomes[step:][:1] == ["verified"]
        write = Write(outcome="verified") if is_shown else Write(outcome="unknown")
        return noting(state, step, write if verdict.may_have_written else None)
    state = noting(state, step, Write(outcome=objection.outcome, reason=objection.reason))
    hint = f"About step {step + 1}: {handover_for(objection).words}"
    return state.replace(attempt=state.attempt.replace(hint=hint)) if is_final else state


def is_waiting(state: State) -> bool:
    """Whether the app's answer, or a person's word on a held request, is still to come."""
    answer = state.attempt.answer
    return (answer is not None and answer.is_pending) or bool(state.pilot and state.pilot.held)


def may_end(state: State, seen: ScreenObservation) -> bool:
    return not is_waiting(state) and not (seen.effects and seen.effects.objection)


def was_never_done(state: State) -> bool:
    """Whether nobody has done the open write, so that a page which looks like its result proves nothing."""
    rule, attempt = state.rules[state.index], state.attempt
    if not rule.may_write or rule.proof != "outcome" or attempt.acted or attempt.effort.has_begun:
        return False
    if attempt.answer and not attempt.answer.is_pending:
        return not any(each.writes for each in attempt.answer.effects or ())
    is_handed_over = attempt.effort.order is not None and attempt.effort.order.handover is not None
    return state.is_piloted and not is_handed_over


def asking_for_effects(state: State, seen: ScreenObservation) -> State | None:
    """A confirmation on the page proves nothing of a write whose action was not seen. None for any other."""
    rule, attempt = state.rules[state.index], state.attempt
    if (
        not (seen.is_observed and rule.may_write and rule.proof == "outcome")
        or attempt.answer
        or attempt.acted
    ):
        return None
    return begun(state, "", may_write=True)


def after_screen(state: State, new: State, seen: ScreenObservation) -> State:
    """Draw the consequences of a screen. `state` is from before it, and `new` from after."""
    index, verdict = state.index, seen.effects
    rule, attempt = state.rules[index], new.attempt
    new = new.replace(listed=seen.listed) if seen.listed else new
    if new.index < index or rule.access is None:
        return new
    if (
        new.index == index
        and verdict
        and may_end(new, seen)
        and not (rule.has_checks or attempt.effort.has_begun)
    ):
        new = new.ending_step("verified" if verdict.is_conclusive and _holds(seen) else "unchecked")
    if verdict and not verdict.may_have_written:
        new = noting(new, index, None)
    if new.index > index and new.writes.get(index) == _UNANSWERED and index in new.unjudged:
        return new
    if new.index > index and new.outcomes[index] == "unchecked" and index in new.writes:
        return noting(new, index, Write(outcome="unknown"))  # The step has no way to show more.
    if new.index > index:
        is_verified = new.outcomes[index] == "verified" and (index in new.writes or _has_written(seen))
        return noting(new, index, Write(outcome="verified")) if is_verified else new
    if verdict is None or is_waiting(new):
        return new
    if attempt.effort.handover and not attempt.effort.is_done and not attempt.acted:
        has_sent = any(each.is_direct for each in (attempt.answer and attempt.answer.effects) or ())
        return new if has_sent else noting(new, index, None)  # The act failed before it came to anything.
    if verdict.objection:
        return _objecting(new, verdict.objection, is_a_write=verdict.may_have_written, seen=seen)
    unmet = Write(outcome="unknown", reason=f"{UNSHOWN} {attempt.unmet or ''}".strip())
    return noting(new, index, unmet) if index in new.writes else new


def handover_for(objection: Objection) -> Handover:
    if objection.outcome == "refused":
        return Handover(kind="failed", words=f"{objection.reason} {NOT_SAVED}")
    return Handover(kind="unknown", words=f"{objection.reason} {LOOK_FIRST}")


def _objecting(state: State, objection: Objection, *, is_a_write: bool, seen: ScreenObservation) -> State:
    handover = handover_for(objection) if is_a_write else Handover(kind="failed", words=objection.reason)
    attempt, words = state.attempt, handover.words
    if attempt.effort.is_done:
        attempt = attempt.trying(handover=handover)
    if attempt.phase == "checking":
        attempt = attempt.replace(
            phase="ready" if attempt.is_found else "lost" if seen.is_on_page else "elsewhere"
        )
    hint = f"{words} {attempt.hint}" if attempt.phase == "blocked" else words
    state = state.replace(attempt=attempt.replace(hint=hint, is_stuck=False, advice=None))
    write = Write(outcome=objection.outcome, reason=objection.reason)
    return noting(state, state.index, write) if is_a_write else state


def _holds(seen: ScreenObservation) -> bool:
    return all(each.holds for each in seen.success)


def _has_written(seen: ScreenObservation) -> bool:
    return seen.effects is not None and seen.effects.may_have_written
