"""The engine's transition function, `advance`: the only place where a run moves."""

from core.conditions.types import page_says
from core.language.sentences import includes
from core.messages import say, sentences
from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import contains
from guidance.engine import advice, compose_steps, disambiguation, navigation, optional_steps, writes
from guidance.engine.action_matching import is_on_target, performs
from guidance.engine.autopilot import held_requests, transitions
from guidance.engine.commands import Brief, Command, Consult, Finish, Perform, Rank, Show, StartTimer
from guidance.engine.findings import report_step
from guidance.engine.logic import transitions as logic
from guidance.engine.logic_state import Outcome
from guidance.engine.observations import (
    Acted,
    Advised,
    Answered,
    Briefed,
    Described,
    Expired,
    Observation,
    Performed,
    Picked,
    Pressed,
    Ranked,
    RequestsHeld,
    Restarted,
    Sent,
    Tick,
    Written,
)
from guidance.engine.screen_observation import Blocker, ScreenObservation, Value
from guidance.engine.state import ANOTHER_RECORD, DISABLED, Attempt, Issue, State, StepSpec, Use

NOT_FOUND = say("I can’t find it here.")
ENTRIES_REMEMBERED = 50
PRESSES = ("click", "double_click", "right_click")


def advance(state: State, observation: Observation) -> tuple[State, list[Command]]:
    """Apply an observation, and return commands for what changed. Late or repeated ones change nothing."""
    if state.status != "running" or getattr(observation, "step", None) not in (None, state.index):
        return state, []
    if isinstance(observation, Tick) and observation.turn != state.turn:
        return state, []
    if isinstance(observation, Restarted):
        return (new := logic.restart(state)), [_display(new)]
    if isinstance(observation, Pressed) and observation.button in navigation.BUTTONS:
        new = transitions.after_navigation(navigation.on_press(state, observation), observation)
        return new, [_display(new)] * (_display(new) != _display(state))
    if state.is_paused and not (isinstance(observation, Pressed) and observation.button == "stop"):
        return state, []
    if isinstance(observation, Acted) and observation.ahead:
        return _follow_ahead(state, observation, observation.ahead)
    start = state
    later = None if writes.is_waiting(state) else optional_steps.find_later_step(state, observation)
    if later and (at := compose_steps.first_before(state, later.step)) is not None:
        start = optional_steps.omit_until(state, at)
        new = compose_steps.start(start, is_hurried=isinstance(observation, Acted))
    elif later:
        start = optional_steps.omit_until(state, later.step)
        new = _on_screen(start, later)
        if isinstance(observation, Acted) and new.index == start.index:
            new = _on_action(new, observation)
    else:
        new = _apply(state, observation)
    if new.index == start.index:
        new = transitions.act_if_due(new)
    commands: list[Command] = []
    if new.index > start.index:
        commands += report_step(new, start.index, new.outcomes[-1])
        new = logic.go_on(_close_step(transitions.after_step(new)))
    elif new.status == "stopped":
        commands += report_step(new, state.index, None)
    else:
        commands += [Rank(step=new.index)] * (new.attempt.rankings > state.attempt.rankings)
        commands += [Consult(step=new.index)] * (new.attempt.consulted > state.attempt.consulted)
        commands += [Brief(step=new.index)] * (new.attempt.has_hesitated > state.attempt.has_hesitated)
        if new.attempt.is_timed and not state.attempt.is_timed and new.spec.logic:
            commands.append(StartTimer(step=new.index, seconds=new.spec.logic.seconds))
        if (act := new.attempt.autopilot.act) and act != state.attempt.autopilot.act:
            commands.append(Perform(step=new.index, act=act))
    if _display(new) != _display(state):
        commands.append(_display(new))
    return new, commands


def _follow_ahead(state: State, acted: Acted, ahead: list[ScreenObservation]) -> tuple[State, list[Command]]:
    """Pass the steps before the one that the action performs. Filling in a field skips no other field."""
    new, commands = state, list[Command]()
    for observed in ahead:
        new, own = advance(new, observed)
        commands += own
        if new.index != observed.step or observed is ahead[-1]:
            continue
        outcome = _outcome_of_passed(new.spec, observed)
        if outcome == "skipped" and acted.action in ENTRIES and new.spec.action in ENTRIES:
            break
        commands += report_step(new, new.index, outcome)
        new = logic.go_on(_close_step(transitions.after_step(new.end_step(outcome))))
    new, own = advance(new, acted.replace(ahead=None))
    reports: list[Command] = [each for each in (*commands, *own) if not isinstance(each, Show | Finish)]
    return new, reports + [_display(new)] * (_display(new) != _display(state))


def _outcome_of_passed(spec: StepSpec, observed: ScreenObservation) -> Outcome:
    if observed.is_filled:
        return "verified"
    return "omitted" if spec.may_be_passed or spec.proof == "arrival" else "skipped"


def _apply(state: State, observation: Observation) -> State:
    if state.spec.is_logic and (new := logic.apply(state, observation)):
        return new
    match observation:
        case _ if optional_steps.is_declined(state, observation) and not writes.is_waiting(state):
            return state.end_step("omitted")
        case ScreenObservation():
            return writes.after_screen(state, _on_screen(state, observation), observation)
        case Answered() if (held := state.pilot and state.pilot.held) and held.cause == observation.cause:
            return held_requests.on_answer(state, held, observation)
        case Answered():
            return writes.on_answer(state, observation)
        case RequestsHeld():
            return held_requests.on_held(state, observation)
        case Acted():
            return _on_action(state, observation)
        case Performed():
            return transitions.on_result(state, observation)
        case Pressed(button="do" | "auto" | "hold" | "approve"):
            return transitions.on_press(state, observation)
        case Pressed(button="skip"):
            return held_requests.clear(state).end_step("skipped")
        case Pressed(button="stop"):
            return state.replace(status="stopped")
        case Pressed(button="confirm"):
            return _on_confirmation(state, observation.option)
        case Pressed():
            return state.replace(attempt=disambiguation.on_press(state.attempt, observation))
        case Picked():
            return state.replace(attempt=disambiguation.on_pick(state.attempt, observation))
        case Ranked():
            return state.replace(attempt=disambiguation.on_ranking(state.attempt, observation))
        case Described():
            return state.replace(attempt=disambiguation.on_description(state.attempt, observation))
        case Advised():
            return state.replace(attempt=advice.on_answer(state, observation))
        case Briefed():
            return state.replace(attempt=advice.on_briefing(state.attempt, observation))
        case Written() if state.spec.kind == "compose":
            new = compose_steps.on_result(state, observation)
            return new.end_step("unchecked") if observation.values else new
        case Tick() if observation.phase == state.attempt.phase and not writes.is_waiting(state):
            return transitions.on_timeout(state) or _on_timeout(state)
        case Written() | Tick() | Expired() | Sent() | Restarted():
            return state


def _display(state: State) -> Show | Finish:
    if state.status != "running":
        return Finish(status=state.status)
    fields = {"phase", "ref", "area", "hint", "candidates", "pointing", "advice", "briefing"}
    shown = {name: getattr(state.attempt, name) for name in fields}
    asked = {"approval": transitions.due_approval(state), "handover": transitions.due_handover(state)}
    return Show(step=state.index, is_paused=state.is_paused, **shown, **asked)


def _on_screen(state: State, observed: ScreenObservation) -> State:
    if state.spec.kind == "compose":
        return compose_steps.on_values(state, observed.values)
    if transitions.is_awaiting_answer(state):
        return state
    state = state.with_values(observed.values)
    if observed.moved and observed.moved not in state.moved:
        state = state.replace(moved=[*state.moved, observed.moved])
    spec, attempt, on_page = state.spec, state.attempt, observed.is_on_page
    unmet = next((verdict.reason for verdict in observed.success if not verdict.holds), None)
    is_back = attempt.is_away and on_page and not writes.is_waiting(state)
    is_back = is_back and observed.undone is not None and observed.undone >= state.floor
    if is_back and observed.undone is not None and state.outcomes[observed.undone] == "verified":
        return state.rewind_to(observed.undone).replace(reviewed=[])
    where = observed if on_page else ScreenObservation(step=observed.step)
    attempt = advice.on_screen(transitions.on_screen(attempt, observed), observed)
    attempt = disambiguation.on_screen(attempt, where.replace(candidates=[]) if attempt.acted else where)
    filled_early = [use for use in state.entered if on_page and use.ref == observed.ref]
    if filled_early and spec.action in ENTRIES:
        attempt = attempt.replace(acted=True, used=attempt.match)
        entered = [use for use in state.entered if use not in filled_early]
        state = state.replace(entered=entered, attempt=attempt)
        state = writes.on_performed(state, filled_early[-1].cause, may_write=spec.may_write)
        attempt = state.attempt

    # Someone who has come back to look at a step is not sent on because it is still done.
    is_open = attempt.acted or not state.reviewed or (observed.looks_done and attempt.was_on_page)
    is_open = is_open and not transitions.has_failed(attempt) and writes.may_end(state, observed)
    is_proven = _is_proven(spec, attempt, observed) or transitions.is_proven(state)
    is_proven = is_proven and not writes.was_never_done(state.replace(attempt=attempt))
    # An act with no conditions of its own gets some from `write_verification.conditions_for`.
    is_checked = spec.has_checks or attempt.autopilot.is_done
    if is_open and is_checked and observed.success and unmet is None and is_proven:
        state = state.replace(attempt=attempt)
        return writes.await_effects(state, observed) or state.end_step("verified")
    if is_open and observed.looks_done and unmet is None:
        return state.replace(attempt=attempt).end_step("unchecked")
    if state.reviewed and on_page and unmet is not None:
        # The step has to be done again, and may lead to another record this time.
        state = state.replace(reviewed=[], values=state.settled_values)
    if observed.blocker and observed.blocker.kind != "disabled":
        return state.replace(attempt=_block(attempt, observed.blocker))
    if attempt.phase == "blocked" and attempt.acted:
        attempt = attempt.replace(phase="checking", hint=None)

    # A confirmation that follows another record's page belongs to that record.
    was_unmet = (attempt.was_unmet and not observed.is_another_record) or (on_page and unmet is not None)
    attempt = attempt.replace(unmet=unmet, was_unmet=was_unmet)
    attempt = attempt.replace(is_filled=observed.is_filled, rejection=observed.rejection)
    attempt = _with_obstacle(attempt, observed, on_page)
    if on_page and observed.target == "unread":
        return state.replace(attempt=attempt)
    attempt = attempt.replace(ref=where.ref, area=where.area, evidence=where.evidence, drop=where.drop)
    attempt = attempt.replace(choices=where.choices, ahead=observed.ahead)
    if attempt.acted and observed.errors and not writes.is_waiting(state):
        hint = page_says(observed.errors[0])
        attempt = attempt.replace(acted=False, used=None, issue=None, phase="ready", hint=hint)
    if attempt.phase == "checking":
        return state.replace(attempt=attempt)
    if not on_page:
        is_unconfirmed = attempt.acted and attempt.issue and attempt.issue.kind == "unconfirmed"
        hint = _not_yet_hint(attempt) if is_unconfirmed else say("This is not the page for this step.")
        hint = ANOTHER_RECORD if observed.is_another_record else hint
        attempt = attempt.replace(phase="elsewhere", hint=hint, pointing=False)
    elif observed.target in ("missing", "ambiguous"):
        reason = observed.reason if observed.lacks_record else sentences(NOT_FOUND, observed.reason)
        attempt = attempt.replace(phase="lost", hint=_not_yet_hint(attempt) if attempt.acted else reason)
    else:
        kept = attempt.hint if attempt.phase == "ready" and not includes(attempt.hint, DISABLED) else None
        attempt = attempt if attempt.acted else advice.withdraw(attempt)
        attempt = attempt.replace(phase="ready", hint=DISABLED if observed.blocker else kept)
    return state.replace(attempt=attempt)


def _block(attempt: Attempt, blocker: Blocker) -> Attempt:
    """Block the step. A sign-in page discards the action, but a dialog may be asking to confirm it."""
    if blocker.kind == "login":
        attempt = attempt.replace(acted=False, used=None, was_unmet=False, on_page=False)
    attempt = attempt.replace(ref=None, area=None, choices=[], candidates=[], obstacle=None, pointing=False)
    return advice.withdraw(attempt).replace(phase="blocked", hint=blocker.words)


def _with_obstacle(attempt: Attempt, observed: ScreenObservation, on_page: bool) -> Attempt:
    """Note why the step cannot be done. Leaving a control or page that was already found is no obstacle."""
    obstacle = None
    is_missing = observed.target in ("missing", "ambiguous") and not observed.lacks_record
    if on_page and is_missing and attempt.match is None:
        obstacle = Issue(kind="missing", reason=observed.reason or "")
    elif not (on_page or attempt.was_on_page or observed.is_another_record) and observed.target == "found":
        reason = next(verdict.reason for verdict in observed.preconditions if not verdict.holds)
        obstacle = Issue(kind="moved", reason=reason)
    if on_page and not attempt.was_on_page:
        attempt = attempt.replace(issue=None, was_on_page=True)
    return attempt.replace(obstacle=obstacle, on_page=on_page)


def _is_proven(spec: StepSpec, attempt: Attempt, observed: ScreenObservation) -> bool:
    return (
        attempt.acted
        or observed.looks_done
        or spec.proof == "arrival"
        or (spec.proof == "state" and observed.is_on_page)
        or (spec.proof == "outcome" and attempt.was_unmet)
    )


def _on_confirmation(state: State, option: int | None) -> State:
    """Handle the confirm button. It ends a step that has no conditions, but verifies nothing."""
    spec = state.spec
    if state.attempt.is_filled and state.attempt.phase == "ready":
        return state.replace(attempt=state.attempt.replace(acted=True, phase="checking", hint=None))
    if spec.kind == "action" or (spec.kind == "question" and option not in range(spec.options)):
        return state
    if spec.kind == "compose":
        return compose_steps.start(state)
    if spec.has_checks:
        attempt = advice.withdraw(state.attempt).replace(acted=True, phase="checking", hint=None)
        return state.replace(attempt=attempt)
    answer = {state.index: option} if spec.kind == "question" else {}
    return state.replace(answers=state.answers | answer).end_step("unchecked")


def _on_action(state: State, acted: Acted) -> State:
    spec, attempt = state.spec, state.attempt
    if attempt.phase == "blocked":
        return state
    if spec.kind == "compose" and (new := compose_steps.on_action(state, acted)) != state:
        return new
    on_target = is_on_target(acted, spec, attempt)
    if on_target and performs(acted, spec):
        if attempt.drop and not (acted.drop and contains(attempt.drop.area, acted.drop)):
            return state.replace(attempt=attempt.replace(hint=say("Drop it inside the dashed outline.")))
        choice = next((each for each in attempt.choices if each.ref == acted.ref), None)
        if spec.record and choice:
            if spec.record not in state.known:
                state = state.with_values([Value(key=spec.record, value=choice.text, step=state.index)])
            attempt = attempt.replace(match=attempt.match and attempt.match.replace(ref=choice.ref))
        attempt = advice.withdraw(attempt).replace(tries=attempt.tries + (spec.action not in ENTRIES))
        attempt = attempt.replace(acted=True, used=attempt.match, phase="checking", hint=None, pointing=False)
        attempt = attempt.replace(rejection=None, corrected=None)
        state = held_requests.clear(state.replace(attempt=attempt))
        state = writes.on_performed(state, acted.cause, may_write=spec.may_write)
        return state if spec.has_checks or writes.is_waiting(state) else state.end_step("unchecked")
    if not on_target and attempt.phase != "checking" and acted.action != "hover":
        # The control had no effect before the timeout, so a later success does not vouch for it.
        attempt = attempt.replace(used=None)
        state = state.replace(attempt=attempt)
    if acted.action in ENTRIES and acted.ref:
        entered = [*state.entered, Use(action=acted.action, ref=acted.ref, cause=acted.cause)]
        if attempt.rejection:
            attempt = attempt.replace(corrected=sorted({*(attempt.corrected or ()), acted.ref}))
        return state.replace(entered=entered[-ENTRIES_REMEMBERED:], attempt=attempt)
    is_free = spec.action in MOVES or spec.kind != "action"
    if on_target or is_free or acted.implied or acted.action not in PRESSES or writes.is_waiting(state):
        return state
    # Whatever happens next may be this click's doing, so an earlier right one no longer counts.
    phase = "ready" if attempt.phase == "checking" else attempt.phase
    attempt = attempt.replace(acted=False, used=None, phase=phase)
    if attempt.is_found and not spec.is_optional:
        that = (
            say("That was “{label}”.", label=acted.label) if acted.label else say("That was another control.")
        )
        is_listed = attempt.area and attempt.choices
        right = say("Use one in the highlighted list.") if is_listed else say("Use the highlighted one.")
        attempt = attempt.replace(hint=sentences(that, right))
    return state.replace(attempt=attempt)


def _on_timeout(state: State) -> State:
    """Note hesitation or an issue, and ask for advice. The action still counts: the page may be slow."""
    spec, attempt = state.spec, state.attempt
    if state.is_piloted:
        state = state.replace(attempt=(attempt := attempt.with_autopilot(is_overdue=True)))
    if attempt.phase == "ready" or spec.kind == "compose":
        is_hesitant = spec.kind == "action" and not (attempt.acted or state.is_piloted)
        return state.replace(attempt=attempt.replace(has_hesitated=True)) if is_hesitant else state
    if attempt.phase != "checking":
        needs_advice = attempt.phase in ("lost", "elsewhere") and not (attempt.is_stuck or attempt.candidates)
        attempt = advice.ask(attempt) if needs_advice else attempt
        return state.replace(attempt=attempt.replace(issue=attempt.issue or attempt.obstacle))
    is_lost = spec.has_target and not attempt.is_found
    phase = "elsewhere" if not attempt.on_page else "lost" if is_lost else "ready"
    issue = Issue(kind="unconfirmed", reason=attempt.unmet or "")
    attempt = advice.ask(attempt).replace(phase=phase, hint=_not_yet_hint(attempt), issue=issue)
    return state.replace(attempt=attempt)


def _not_yet_hint(attempt: Attempt) -> str:
    return sentences(say("That has not worked yet."), attempt.unmet)


def _close_step(state: State) -> State:
    """Discard the attempt at the step that has just ended."""
    spec, is_skipped = state.specs[state.index - 1], state.outcomes[-1] == "skipped"
    is_undone = is_skipped and not state.attempt.acted and spec.action not in MOVES
    answered = {at for at in state.answers if state.outcomes[at:][:1] in (["unchecked"], ["verified"])}
    answers = {
        at: option
        for at, option in state.answers.items()
        if at in answered or at == (state.loop and state.loop.step)
    }
    return state.replace(attempt=Attempt(), reviewed=[], answers=answers, has_gap=state.has_gap or is_undone)
