"""Pure functions from one state of a task to the next."""

from collections.abc import Sequence

from automation.agent.engine import calls, evidence, page_text, planner, writes
from automation.agent.engine.calls import Call
from automation.agent.engine.progress import Progress
from automation.agent.engine.state import State, Step
from core import limits
from core.language.text import shorten
from core.messages import say
from core.protocol.autopilot import Act, ActOutcome, Handover
from core.protocol.messages import Button
from core.protocol.tasks import Conclusion
from core.screen.effects import Effect
from core.screen.elements import Element, Screen
from core.screen.events import ENTRIES, EventType
from guidance.engine.autopilot.hazards import signature_of
from guidance.engine.autopilot.record_guard import most_similar
from guidance.engine.autopilot.transitions import REPEATABLE
from guidance.engine.autopilot_state import ActionPlan
from recorder.mining.screen_index import digest

STALE = say("The page changed first.")
LEAVE_FIELD = say("Leave the field, in case it saves itself.")

UNKNOWN = say(
    "I can’t tell whether this was done, so I won’t do it again. "
    "Look in the app, and do it yourself if it was not."
)
SUBTASKS, SUBTASK_CHARS, NOTES_CHARS, THOUGHT_CHARS = 12, 80, 800, 300
REMARKS_KEPT = 5


def on_call(state: State, call: Call, planned: Screen, now: Screen) -> tuple[State, bool]:
    """Store the call's plan, notes and progress. Also return whether the call is to be carried out."""
    page = evidence.fingerprint_of(planned)
    move = digest(call.tool, call.element.replace(handle=0).as_json(), call.value, page)
    state = state.replace(
        plan=[shorten(each, SUBTASK_CHARS) for each in call.plan[:SUBTASKS] if each.strip()] or state.plan,
        subtask=call.subtask,
        notes=shorten(call.notes, NOTES_CHARS) or state.notes,
        progress=state.progress.with_call(page, move),
    )
    is_an_ending = call.tool in ("done", "give_up")
    if not is_an_ending and (dead_end := state.progress.dead_end):
        return state.hold(dead_end), False
    if call.tool == "done" and _is_in_a_field(state):
        blur = ActionPlan(act=Act(action="other", leaves_field=True))
        return _start_act(state.replace(pending=Step(tool="wait", words=LEAVE_FIELD), order=blur)), False
    # Only once, or a task on a page that keeps changing would never end.
    was_retried = any(each.effect == STALE for each in state.recent[-1:])
    if is_an_ending and not was_retried and page != evidence.fingerprint_of(now):
        return _with_pending(state, call, say("Look once more.")).end_pending(
            "withheld", STALE
        ).next_turn(), False
    return state, True


def act(state: State, call: Call, planned: Screen, now: Screen, origins: Sequence[str]) -> State:
    order = planner.plan_call(call, state, planned, now, origins)
    state = _with_pending(state, call, planner.describe_call(call, planned), order)
    if order is None:
        return state.end_pending("withheld", STALE).next_turn()
    if order.handover:
        return state.replace(phase="handed")
    if row := order.act and order.act.control and order.act.control.row:
        state = state.replace(neighbours=most_similar(row, planner.rows_on(now)))
    return state.replace(phase="asking") if order.commits else _start_act(state)


def on_other_call(state: State, call: Call) -> State:
    """Carry out a call that does nothing in the page: wait, find, ask, hand over or give up."""
    words = shorten(call.value, THOUGHT_CHARS)
    match call.tool:
        case "wait":
            state = _with_pending(state, call, say("Wait for the page."))
            return state.end_pending("done").replace(phase="checking")
        case "find":
            sought = say("Look for “{text}”.", text=words) if words else say("Read on.")
            thought = shorten(call.thought, THOUGHT_CHARS)
            return state.with_step(Step(tool="find", words=sought, thought=thought, sought=words)).next_turn()
        case "ask":
            return _with_pending(state, call, words).end_pending("done").replace(phase="questioning")
        case "hand_over":
            order = ActionPlan(handover=Handover(kind="person", words=say("Tell me when you have done it.")))
            return _with_pending(state, call, words, order).replace(phase="handed")
    return state.replace(status="stopped", conclusion=Conclusion(words=words))


def finish(state: State, call: Call, earlier: Sequence[Screen], now: Screen) -> State:
    summary = shorten(call.value, 1000)
    last = next((each for each in reversed(state.recent) if each.has_touched_the_page), None)
    write = next((each for each in reversed(state.recent) if each.commits), None)
    if write and write.outcome in ("declined", "withheld", "failed"):
        conclusion = Conclusion(words=summary, doubt=say("This was not done: {step}", step=write.words))
    elif last and last.tool == "use_procedure" and last.outcome == "done":
        conclusion = Conclusion(words=summary, evidence=last.effect)
    else:
        conclusion = evidence.conclude(summary, call.evidence, earlier, now)
    return state.replace(status="completed", conclusion=conclusion, subtask=len(state.plan) + 1)


def delegate(state: State, call: Call, title: str, address: str | None) -> State:
    """Start a procedure. `address` is its start page, or None if the browser is already there."""
    order = ActionPlan(act=Act(action="navigate", url=address) if address else None)
    state = _with_pending(state, call, say("Do “{title}”.", title=title), order)
    return _start_act(state) if address else state.replace(phase="delegating")


def on_delegated(state: State, title: str, shortfall: str | None, *, has_written: bool) -> State:
    state = state.replace(pending=state.pending and state.pending.replace(commits=has_written), entered=[])
    effect = shortfall or say("Every step of “{title}” was verified.", title=title)
    return state.end_pending("unknown" if shortfall else "done", effect).replace(phase="checking")


def on_result(
    state: State, number: str, outcome: ActOutcome, reason: str, *, is_observed: bool = False
) -> State:
    """Apply an act's result. `is_observed` says that the client reports effects."""
    is_awaited = is_observed and outcome == "done" and state.order.commits
    new = _after_result(state, number, outcome, reason)
    return writes.ask_to_release(new.replace(awaited=number) if is_awaited and new != state else new)


def _after_result(state: State, number: str, outcome: ActOutcome, reason: str) -> State:
    order, step = state.order, state.pending
    if not (state.phase == "acting" and step and order.act and order.act.id == number):
        return state
    if outcome == "unapproved":
        pending = step.replace(commits=True)
        return state.replace(phase="asking", order=order.replace(commits=True), pending=pending)
    if outcome in ("withheld", "failed"):
        short = shorten(reason, 200)
        return state.end_pending(outcome, reason if reason == short else short).replace(phase="checking")
    if step.tool == "use_procedure":
        return state.replace(phase="delegating", order=ActionPlan())
    if outcome == "unknown" and order.act.action in REPEATABLE and not order.commits:
        return state.end_pending("unknown").replace(phase="checking")  # The next screen shows it.
    if outcome == "unknown":
        return state.replace(
            phase="handed", order=ActionPlan(handover=Handover(kind="unknown", words=UNKNOWN))
        )
    state = state.replace(entered=[]) if order.commits else _track_entry(state, order.act)
    return state.end_pending("done").replace(phase="checking")


def on_screen(state: State, before: Screen | None, now: Screen) -> State:
    """Update the last step's effect from its screen, `before`, and ask the model once that is due."""
    if state.awaited:
        return state
    last = state.recent[-1] if state.recent else None
    if not (last and before and last.outcome == "done" and (last.act or last.tool == "wait")):
        return state.next_turn() if state.phase in ("looking", "checking") else state
    effect = evidence.describe_effect(before, now)
    action = last.act and last.act.action
    if action in ENTRIES and effect in (evidence.NO_EFFECT, evidence.SOME_EFFECT):
        effect = ""  # The client has read it back.
    if state.phase in ("checking", "thinking"):
        state = state.replace(recent=[*state.recent[:-1], last.replace(effect=effect)])
    may_take_a_while = effect == evidence.NO_EFFECT and action != "scroll"
    return state.next_turn() if state.phase == "checking" and not may_take_a_while else state


def on_timeout(state: State) -> State:
    return state.next_turn() if state.phase == "checking" and not state.awaited else state


def on_press(state: State, button: Button, approval: str | None = None) -> State:
    asked = state.order.approval if state.phase == "asking" else None
    match button:
        case "stop":
            is_under_way = state.phase in ("acting", "delegating") or state.is_unknown
            return state.end_pending("unknown" if is_under_way else "withheld").replace(status="stopped")
        case "hold" | "pause":
            return state.hold()
        case "auto" | "do" if state.is_held:
            state = state.replace(is_held=False, reason=None, progress=Progress())
            return state.next_turn() if state.phase == "thinking" else state
        case "approve" if asked and asked.id == approval and not state.is_held:
            return _start_act(state)
        case "skip" if state.phase in ("asking", "handed", "questioning"):
            return state.end_pending("unknown" if state.is_unknown else "declined").next_turn()
        case "confirm" if state.phase == "handed":
            return state.end_pending("unknown" if state.is_unknown else "handed").next_turn()
    return state


def on_remark(state: State, text: str) -> State:
    if state.phase == "asking":
        state = state.end_pending("declined")
    elif state.phase == "handed":
        state = state.end_pending("unknown" if state.is_unknown else "handed")
    state = state.with_step(Step(tool="remark", words=text))
    state = state.replace(remarks=[*state.remarks, text][-REMARKS_KEPT:], progress=Progress())
    return state if state.phase in ("looking", "acting", "delegating") else state.next_turn()


def on_persons_action(state: State, action: EventType, control: Element, key: str | None) -> State:
    """Record the person's action. Acting instead of answering an approval takes over from the agent."""
    if state.phase == "asking":
        state = state.end_pending("withheld", say("You took over.")).next_turn().hold()
    if not (state.is_held or state.phase == "handed"):
        return state
    done = Act(action=action, control=signature_of(control), value=key)
    name = page_text.text_of(control) or say("a control")
    words = (
        say("You filled in “{name}”.", name=name)
        if action in ENTRIES
        else say("You used “{name}”.", name=name)
    )
    is_more_typing = action == "input" and any(each.act == done for each in state.recent[-1:])
    step = Step(tool="person", words=words, act=done)
    return state if is_more_typing else _track_entry(state, done).with_step(step)


def _with_pending(state: State, call: Call, words: str, order: ActionPlan | None = None) -> State:
    order = order or ActionPlan()
    thought = shorten(call.thought, THOUGHT_CHARS)
    step = Step(tool=call.tool, words=words, thought=thought, commits=order.commits)
    kept = order.act.replace(witnesses=[]) if order.act and call.tool in calls.ACTIONS else None
    return state.replace(pending=step.replace(act=kept), order=order)


def _start_act(state: State) -> State:
    order, acts = state.order, state.acts + 1
    allowed: list[Effect] | None = None if order.commits else []
    numbered = order.act and order.act.replace(id=str(acts), may_submit=order.commits, allowed=allowed)
    return state.replace(phase="acting", acts=acts, order=order.replace(act=numbered))


def _track_entry(state: State, done: Act) -> State:
    ref = done.control.ref if done.control and done.action in ENTRIES else None
    entered = [*(each for each in state.entered if each != ref), ref] if ref else state.entered
    return state.replace(entered=entered[-limits.AGENT_FIELDS_WATCHED :])


def _is_in_a_field(state: State) -> bool:
    moves = [each for each in state.recent if each.act or each.words == LEAVE_FIELD]
    return any(each.tool == "type" and each.has_touched_the_page for each in moves[-1:])
