"""The autopilot's transitions: when to act, when to ask for approval, and when to hand over."""

from core import limits
from core.messages import say, sentences
from core.protocol.autopilot import Approval, Handover
from core.screen.events import GESTURES, MOVES
from guidance.engine import writes
from guidance.engine.autopilot import held_requests, row_approvals
from guidance.engine.autopilot_state import ActionAttempt, Pilot
from guidance.engine.observations import Performed, Pressed
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, State

# Doing one of these twice is the same as doing it once.
REPEATABLE = frozenset({"input", "paste", "select", "check", *MOVES, *GESTURES})
UNKNOWN = say(
    "I can’t tell whether this was done, so I won’t do it again. Look in the app: skip the "
    "step if it was, or do it yourself."
)
UNCONFIRMED = say(
    "I did this, but nothing shows that it worked, and I won’t do it again. Look in the app: "
    "skip the step if it did."
)


def on_press(state: State, pressed: Pressed) -> State:
    pilot, attempt = state.pilot or Pilot(), state.attempt
    if pressed.button == "approve":
        asked = due_approval(state)
        is_current = asked is not None and asked.id == pressed.approval
        if is_current and pilot.held:
            return held_requests.on_approval(state, pilot.held)
        if not (is_current and attempt.autopilot.order):
            return state
        state = row_approvals.extend_to_rows(state, attempt.autopilot.order)
        return state.replace(attempt=attempt.with_autopilot(approved=pressed.approval))
    if pressed.button == "hold":
        return _hold(state, pressed.reason)
    pilot = pilot.replace(is_one_step=pressed.button == "do", reason=None)
    if pressed.values is None:
        return state.replace(pilot=pilot.replace(status="needs_inputs"))
    # The order was made without these inputs.
    state = state.with_values(pressed.values).replace(pilot=pilot.replace(status="on"), reviewed=[])
    if pressed.left_empty:
        state = state.replace(left_empty=dict.fromkeys(pressed.left_empty, False) | (state.left_empty or {}))
    order = attempt.autopilot.order if attempt.autopilot.has_begun else None
    return state.replace(attempt=attempt.with_autopilot(order=order, approved=None))


def after_navigation(state: State, pressed: Pressed) -> State:
    """Hold the autopilot when the person takes over by going back, pausing or following advice."""
    return held_requests.clear(_hold(state)) if pressed.button in ("back", "pause", "follow") else state


def on_screen(attempt: Attempt, observed: ScreenObservation) -> Attempt:
    """Take the screen's order, unless an act has begun: its order records what kind of act it was."""
    return attempt if attempt.autopilot.has_begun else attempt.with_autopilot(order=observed.order)


def act_if_due(state: State) -> State:
    pilot, attempt = state.pilot, state.attempt
    autopilot, order = attempt.autopilot, attempt.autopilot.order
    is_busy = autopilot.act or attempt.acted or writes.is_waiting(state)
    if is_busy or not (pilot and state.is_piloted and order):
        return state
    if order.is_needless:
        return state.end_step("omitted")
    if attempt.phase != "ready" or not order.act or due_handover(state) or due_approval(state):
        return state
    act = order.act.replace(id=str(pilot.acts + 1), may_submit=autopilot.commits)
    pilot = _count_try(pilot, state.index, +1).replace(acts=pilot.acts + 1)
    state = state.replace(pilot=pilot, attempt=attempt.with_autopilot(act=act))
    if act.allowed is not None:
        state = state.replace(causes=state.causes | {writes.cause_of_act(act.id): state.index})
    return writes.on_performed(state, None, may_write=autopilot.commits)


def on_result(state: State, performed: Performed) -> State:
    pilot, attempt, spec = state.pilot, state.attempt, state.spec
    autopilot, commits = attempt.autopilot, attempt.autopilot.commits
    if pilot and pilot.held and pilot.held.release and pilot.held.release.id == performed.act:
        return held_requests.on_result(state, pilot.held, performed)
    if not (pilot and autopilot.act and autopilot.act.id == performed.act):
        return state
    attempt = attempt.with_autopilot(act=None)
    match performed.outcome:
        case "done":
            attempt = attempt.replace(acted=True, used=attempt.match, phase="checking", hint=None)
            state = state.replace(attempt=attempt.with_autopilot(is_done=True))
            state = writes.on_performed(state, performed.cause, may_write=commits)
            is_over = spec.action in GESTURES and not spec.has_checks
            return state.end_step("unchecked") if is_over else state
        case "unknown":
            attempt = attempt.with_autopilot(is_unknown=True)
            return state.replace(attempt=attempt.replace(phase="checking", hint=None))
        case "failed":
            handover = Handover(kind="failed", words=performed.reason)
            state = state.replace(attempt=attempt.with_autopilot(handover=handover, submits=commits))
            return writes.on_performed(state, performed.cause, may_write=True) if commits else state
        case "unapproved":
            attempt = attempt.with_autopilot(submits=True)
        case "withheld":
            # The next screen brings a new order. Being held is no fault of the page's.
            withheld = autopilot.withheld + state.is_piloted
            attempt = attempt.with_autopilot(order=None, withheld=withheld)
            if withheld >= limits.WITHHELD_A_STEP:
                attempt = attempt.with_autopilot(handover=Handover(kind="failed", words=performed.reason))
    state = writes.set_outcome(state, state.index, None)
    return state.replace(pilot=_count_try(pilot, state.index, -1), attempt=attempt)


def on_timeout(state: State) -> State | None:
    """End a performed step that has no conditions of its own. Return None for any other."""
    attempt = state.attempt
    is_over = attempt.phase == "checking" and attempt.autopilot.is_done
    return state.end_step("unchecked") if is_over and not state.spec.has_checks else None


def after_step(state: State) -> State:
    """Update the autopilot after a step, whose attempt `state` still holds."""
    if (pilot := state.pilot) is None:
        return state
    order, outcome = state.attempt.autopilot.order, state.outcomes[-1]
    if order and order.record and outcome in ("verified", "unchecked"):
        pilot = pilot.replace(record=order.record)
    is_over = pilot.is_one_step and pilot.status != "needs_inputs"
    return state.replace(pilot=pilot.replace(status="off") if is_over else pilot)


def is_proven(state: State) -> bool:
    """Whether an act with a lost result counts once its conditions hold. Never a write or the last step."""
    attempt, is_last = state.attempt, state.index + 1 == len(state.specs)
    return attempt.autopilot.is_unknown and attempt.was_unmet and not (attempt.autopilot.commits or is_last)


def is_awaiting_answer(state: State) -> bool:
    """Whether to ignore screens until the client reports on a write that the page will not confirm."""
    act = state.attempt.autopilot.act
    return state.is_piloted and act is not None and act.is_silent


def has_failed(attempt: Attempt) -> bool:
    """Whether the autopilot's write failed. A page that looks right does not make up for that."""
    return attempt.autopilot.commits and attempt.autopilot.handover is not None and not attempt.acted


def due_approval(state: State) -> Approval | None:
    autopilot = state.attempt.autopilot
    if not state.is_piloted or autopilot.act:
        return None
    if state.pilot and state.pilot.held:
        return held_requests.build_approval(state.pilot.held)
    if not (autopilot.commits and autopilot.order and autopilot.order.act):
        return None
    is_due = state.attempt.phase == "ready" and not (state.attempt.acted or due_handover(state))
    asked = None if row_approvals.is_covered(state, autopilot.order) else autopilot.order.approval
    return asked if is_due and asked and asked.id != autopilot.approved else None


def due_handover(state: State) -> Handover | None:
    attempt, autopilot = state.attempt, state.attempt.autopilot
    if not state.is_piloted or autopilot.act:
        return None
    if state.pilot and state.pilot.held:
        return state.pilot.held.handover
    if attempt.phase == "checking" or (writes.is_waiting(state) and not autopilot.handover):
        return None
    if state.spec.kind == "compose":
        return Handover(kind="person", words=attempt.hint) if attempt.hint else None
    if lasting := autopilot.handover or _handover_after_act(state, autopilot):
        return lasting
    handover = autopilot.order.handover if autopilot.order else None
    if handover is None or (handover.kind == "doubt" and not autopilot.is_overdue):
        return None  # The page may only be slow.
    return handover.replace(words=handover.words or attempt.hint or say("I’m not sure of this step."))


def _handover_after_act(state: State, autopilot: ActionAttempt) -> Handover | None:
    attempt = state.attempt
    if autopilot.is_unknown:
        return Handover(kind="unknown", words=UNKNOWN)
    if autopilot.may_have_written and attempt.acted:
        return Handover(kind="failed", words=sentences(UNCONFIRMED, attempt.unmet))
    if autopilot.may_have_written and attempt.phase == "lost" and attempt.unmet:
        return Handover(kind="failed", words=attempt.unmet)  # The app has closed the form, and complains.
    if autopilot.is_done or attempt.acted:
        return Handover(kind="failed", words=attempt.hint or say("That has not worked yet."))
    tries = state.pilot.tries.get(state.index, 0) if state.pilot else 0
    is_harmless = state.spec.action in REPEATABLE and not autopilot.commits
    is_spent = tries >= (limits.TRIES_A_STEP if is_harmless else 1)
    return Handover(kind="unknown", words=UNKNOWN) if is_spent else None


def _hold(state: State, reason: str | None = None) -> State:
    if state.pilot is None or state.pilot.status not in ("on", "needs_inputs"):
        return state
    status = "held" if state.pilot.status == "on" else "off"
    state = state.replace(pilot=state.pilot.replace(status=status, reason=reason))
    is_being_sent = state.pilot and state.pilot.held and state.pilot.held.cause
    return state if is_being_sent else held_requests.drop(state)


def _count_try(pilot: Pilot, step: int, change: int) -> Pilot:
    """Count a try. An act counts from when it is requested, unless the client says that it did nothing."""
    return pilot.replace(tries=pilot.tries | {step: pilot.tries.get(step, 0) + change})
