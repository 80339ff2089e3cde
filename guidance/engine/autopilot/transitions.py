"""When to act, when to ask first, and when to leave a step to the person."""

from core import limits
from core.protocol.autopilot import Approval, Handover
from core.screen.events import GESTURES, MOVES
from guidance.engine import writes
from guidance.engine.autopilot import held_requests
from guidance.engine.autopilot_state import ActionAttempt, Pilot
from guidance.engine.observations import Performed, Pressed
from guidance.engine.state import Attempt, ScreenObservation, State

# Doing one of these twice is the same as doing it once.
REPEATABLE = frozenset({"input", "paste", "select", "check", *MOVES, *GESTURES})
UNKNOWN = (
    "I can’t tell whether this was done, so I won’t do it again. "
    "Look in the app: skip the step if it was, or do it yourself."
)
UNCONFIRMED = (
    "I did this, but nothing shows that it worked, and I won’t do it again. "
    "Look in the app: skip the step if it did."
)


def on_press(state: State, pressed: Pressed) -> State:
    pilot, attempt = state.pilot or Pilot(), state.attempt
    if pressed.button == "approve":
        asked = approval_of(state)
        is_what_they_saw = asked is not None and asked.id == pressed.approval
        if is_what_they_saw and pilot.held:
            return held_requests.on_approval(state, pilot.held)
        return state.replace(attempt=attempt.trying(approved=pressed.approval)) if is_what_they_saw else state
    if pressed.button == "hold":
        return _held(state, pressed.reason)
    pilot = pilot.replace(is_one_step=pressed.button == "do", reason=None)
    if pressed.values is None:
        return state.replace(pilot=pilot.replace(status="needs_inputs"))
    # The order was made without these inputs.
    state = state.knowing(pressed.values).replace(pilot=pilot.replace(status="on"), reviewed=[])
    order = attempt.effort.order if attempt.effort.has_begun else None
    return state.replace(attempt=attempt.trying(order=order, approved=None))


def after_steering(state: State, pressed: Pressed) -> State:
    """Someone who goes back, or pauses, has taken over."""
    return held_requests.forgotten(_held(state)) if pressed.button in ("back", "pause", "follow") else state


def on_sight(attempt: Attempt, seen: ScreenObservation) -> Attempt:
    """The order that was carried out stays, as it says what kind of act that was."""
    return attempt if attempt.effort.has_begun else attempt.trying(order=seen.order)


def steer(state: State) -> State:
    pilot, attempt = state.pilot, state.attempt
    effort, order = attempt.effort, attempt.effort.order
    if not (pilot and state.is_piloted and order) or effort.act or attempt.acted or writes.is_waiting(state):
        return state
    if order.is_needless:
        return state.ending_step("omitted")
    if attempt.phase != "ready" or not order.act or handover_of(state) or approval_of(state):
        return state
    act = order.act.replace(id=str(pilot.acts + 1), may_submit=effort.commits)
    pilot = _tried(pilot, state.index, +1).replace(acts=pilot.acts + 1)
    state = state.replace(pilot=pilot, attempt=attempt.trying(act=act))
    if act.allowed is not None:
        state = state.replace(causes=state.causes | {writes.cause_of_act(act.id): state.index})
    return writes.begun(state, None, may_write=effort.commits)


def on_result(state: State, performed: Performed) -> State:
    pilot, attempt, rule = state.pilot, state.attempt, state.rules[state.index]
    effort = attempt.effort
    if pilot and pilot.held and pilot.held.release and pilot.held.release.id == performed.act:
        return held_requests.on_result(state, pilot.held, performed)
    if not (pilot and effort.act and effort.act.id == performed.act):
        return state
    attempt = attempt.trying(act=None)
    match performed.outcome:
        case "done":
            done = attempt.trying(is_done=True)
            state = state.replace(
                attempt=done.replace(acted=True, used=attempt.match, phase="checking", hint=None)
            )
            state = writes.begun(state, performed.cause, may_write=effort.commits)
            return (
                state.ending_step("unchecked") if rule.action in GESTURES and not rule.has_checks else state
            )
        case "unknown":
            return state.replace(attempt=attempt.trying(is_unknown=True).replace(phase="checking", hint=None))
        case "failed":
            handover = Handover(kind="failed", words=performed.reason)
            state = state.replace(attempt=attempt.trying(handover=handover, submits=effort.commits))
            return writes.begun(state, performed.cause, may_write=True) if effort.commits else state
        case "unapproved":
            attempt = attempt.trying(submits=True)
        case "withheld":
            # The next screen brings a new order. Being held is no fault of the page's.
            withheld = effort.withheld + state.is_piloted
            attempt = attempt.trying(order=None, withheld=withheld)
            if withheld >= limits.WITHHELD_A_STEP:
                attempt = attempt.trying(handover=Handover(kind="failed", words=performed.reason))
    return writes.noting(state, state.index, None).replace(
        pilot=_tried(pilot, state.index, -1), attempt=attempt
    )


def on_timeout(state: State) -> State | None:
    """A step that has no checks of its own is not waited for any longer. None for any other."""
    attempt = state.attempt
    is_over = attempt.phase == "checking" and attempt.effort.is_done
    return state.ending_step("unchecked") if is_over and not state.rules[state.index].has_checks else None


def after_step(state: State) -> State:
    """`state` still has the attempt at the step that has ended."""
    if (pilot := state.pilot) is None:
        return state
    order, outcome = state.attempt.effort.order, state.outcomes[-1]
    if order and order.subject and outcome in ("verified", "unchecked"):
        pilot = pilot.replace(subject=order.subject)
    is_over = pilot.is_one_step and pilot.status != "needs_inputs"
    return state.replace(pilot=pilot.replace(status="off") if is_over else pilot)


def is_proven(state: State) -> bool:
    """Checks that have come to hold vouch for an act that nobody saw, unless all hangs on it."""
    attempt, is_last = state.attempt, state.index + 1 == len(state.rules)
    return attempt.effort.is_unknown and attempt.seen_undone and not (attempt.effort.commits or is_last)


def is_awaiting_answer(state: State) -> bool:
    """The page says nothing of a write until the client has seen it through."""
    act = state.attempt.effort.act
    return state.is_piloted and act is not None and act.is_silent


def has_failed(attempt: Attempt) -> bool:
    """A page that looks right does not make up for a write that was refused."""
    return attempt.effort.commits and attempt.effort.handover is not None and not attempt.acted


def approval_of(state: State) -> Approval | None:
    effort = state.attempt.effort
    if state.pilot and state.pilot.held:
        return held_requests.approval_of(state.pilot.held) if state.is_piloted and not effort.act else None
    if not (state.is_piloted and effort.commits and effort.order and effort.order.act):
        return None
    is_due = state.attempt.phase == "ready" and not (effort.act or state.attempt.acted or handover_of(state))
    asked = effort.order.approval
    return asked if is_due and asked and asked.id != effort.approved else None


def handover_of(state: State) -> Handover | None:
    attempt, effort = state.attempt, state.attempt.effort
    if not state.is_piloted or effort.act:
        return None
    if state.pilot and state.pilot.held:
        return state.pilot.held.handover
    if attempt.phase == "checking" or (writes.is_waiting(state) and not effort.handover):
        return None
    if state.rules[state.index].kind == "compose":
        return Handover(kind="person", words=attempt.hint) if attempt.hint else None
    if lasting := effort.handover or _after_trying(state, effort):
        return lasting
    handover = effort.order.handover if effort.order else None
    if handover is None or (handover.kind == "doubt" and not effort.is_overdue):
        return None  # The page may only be slow.
    return (
        handover if handover.words else handover.replace(words=attempt.hint or "I’m not sure of this step.")
    )


def _after_trying(state: State, effort: ActionAttempt) -> Handover | None:
    attempt = state.attempt
    if effort.is_unknown:
        return Handover(kind="unknown", words=UNKNOWN)
    if effort.may_have_written and attempt.acted:
        return Handover(kind="failed", words=f"{UNCONFIRMED} {attempt.unmet or ''}".strip())
    if effort.may_have_written and attempt.phase == "lost" and attempt.unmet:
        return Handover(kind="failed", words=attempt.unmet)  # The app has closed the form, and complains.
    if effort.is_done or attempt.acted:
        return Handover(kind="failed", words=attempt.hint or "That has not worked yet.")
    tries = state.pilot.tries.get(state.index, 0) if state.pilot else 0
    is_harmless = state.rules[state.index].action in REPEATABLE and not effort.commits
    is_spent = tries >= (limits.TRIES_A_STEP if is_harmless else 1)
    return Handover(kind="unknown", words=UNKNOWN) if is_spent else None


def _held(state: State, reason: str | None = None) -> State:
    if state.pilot is None or state.pilot.status not in ("on", "needs_inputs"):
        return state
    status = "held" if state.pilot.status == "on" else "off"
    state = state.replace(pilot=state.pilot.replace(status=status, reason=reason))
    is_being_sent = state.pilot and state.pilot.held and state.pilot.held.cause
    return state if is_being_sent else held_requests.stopped(state)


def _tried(pilot: Pilot, step: int, change: int) -> Pilot:
    """An act counts from when it is asked for, and until the client says that it did nothing."""
    return pilot.replace(tries=pilot.tries | {step: pilot.tries.get(step, 0) + change})
