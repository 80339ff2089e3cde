"""The one place where a run moves."""

from functools import partial

from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import contains, grown
from core.screen.targets import PADDING
from guidance.engine import advice, compose_steps, disambiguation, navigation, optional_steps, writes
from guidance.engine.autopilot import held_requests, transitions
from guidance.engine.commands import Brief, Command, Consult, Finish, Perform, Rank, Show
from guidance.engine.findings import findings
from guidance.engine.observations import (
    Acted,
    Advised,
    Answered,
    Briefed,
    Described,
    Observation,
    Performed,
    Picked,
    Pressed,
    Ranked,
    RequestsHeld,
    Tick,
    Written,
)
from guidance.engine.state import (
    ANOTHER_RECORD,
    DISABLED,
    Attempt,
    Blocker,
    Issue,
    ScreenObservation,
    State,
    StepSpec,
    Use,
    Value,
)

ENTRIES_REMEMBERED = 50
PRESSES = ("click", "double_click", "right_click")


def advance(state: State, observation: Observation) -> tuple[State, list[Command]]:
    """Late and repeated observations change nothing. There is a command only if there is news."""
    if state.status != "running" or getattr(observation, "step", None) not in (None, state.index):
        return state, []
    if isinstance(observation, Pressed) and observation.button in navigation.BUTTONS:
        new = transitions.after_steering(navigation.on_press(state, observation), observation)
        return new, [_display(new)] * (_display(new) != _display(state))
    if state.is_paused and not (isinstance(observation, Pressed) and observation.button == "stop"):
        return state, []
    start = state
    later = (
        None
        if writes.is_waiting(state)
        else optional_steps.way_on(state, observation, partial(_is_for, state))
    )
    if later and (at := compose_steps.first_before(state, later.step)) is not None:
        start = optional_steps.omitting(state, at)
        new = compose_steps.begun(start, is_hurried=isinstance(observation, Acted))
    elif later:
        start = optional_steps.omitting(state, later.step)
        new = _on_screen(start, later)
        if isinstance(observation, Acted) and new.index == start.index:
            new = _on_action(new, observation)
    else:
        new = _next(state, observation)
    if new.index == start.index:
        new = transitions.steer(new)
    commands: list[Command] = []
    if new.index > start.index:
        commands += findings(new, start.index, new.outcomes[-1])
        new = _leave(transitions.after_step(new)).past_what_is_not_due()
    elif new.status == "stopped":
        commands += findings(new, state.index, None)
    else:
        commands += [Rank(step=new.index)] * (new.attempt.rankings > state.attempt.rankings)
        commands += [Consult(step=new.index)] * (new.attempt.consulted > state.attempt.consulted)
        commands += [Brief(step=new.index)] * (new.attempt.has_hesitated > state.attempt.has_hesitated)
        if (act := new.attempt.effort.act) and act != state.attempt.effort.act:
            commands.append(Perform(step=new.index, act=act))
    if _display(new) != _display(state):
        commands.append(_display(new))
    return new, commands


def _next(state: State, observation: Observation) -> State:
    match observation:
        case _ if optional_steps.is_declined(state, observation) and not writes.is_waiting(state):
            return state.ending_step("omitted")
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
            return held_requests.forgotten(state).ending_step("skipped")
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
        case Written() if state.rules[state.index].kind == "compose":
            new = compose_steps.on_result(state, observation)
            return new.ending_step("unchecked") if observation.values else new
        case Written():
            return state
        case Tick() if observation.phase == state.attempt.phase and not writes.is_waiting(state):
            return transitions.on_timeout(state) or _on_timeout(state)
        case Tick():
            return state


def _display(state: State) -> Show | Finish:
    if state.status != "running":
        return Finish(status=state.status)
    shown = state.attempt.model_dump(
        include={"phase", "ref", "area", "hint", "candidates", "pointing", "advice", "briefing"}
    )
    asked = {"approval": transitions.approval_of(state), "handover": transitions.handover_of(state)}
    return Show(step=state.index, is_paused=state.is_paused, **shown, **asked)


def _on_screen(state: State, seen: ScreenObservation) -> State:
    if state.rules[state.index].kind == "compose":
        return compose_steps.on_values(state, seen.values)
    if transitions.is_awaiting_answer(state):
        return state
    state = state.knowing(seen.values)
    if seen.moved and seen.moved not in state.moved:
        state = state.replace(moved=[*state.moved, seen.moved])
    rule, attempt, on_page = state.rules[state.index], state.attempt, seen.is_on_page
    unmet = next((verdict.reason for verdict in seen.success if not verdict.holds), None)
    if (
        attempt.is_away
        and not writes.is_waiting(state)
        and on_page
        and seen.undone is not None
        and state.outcomes[seen.undone] == "verified"
    ):
        return state.back_at(seen.undone).replace(reviewed=[])
    where = seen if on_page else ScreenObservation(step=seen.step)
    attempt = advice.on_sight(transitions.on_sight(attempt, seen), seen)
    attempt = disambiguation.on_sight(attempt, where.replace(candidates=[]) if attempt.acted else where)
    filled_early = [use for use in state.entered if on_page and use.ref == seen.ref]
    if filled_early and rule.action in ENTRIES:
        attempt = attempt.replace(acted=True, used=attempt.match)
        state = state.replace(entered=[use for use in state.entered if use not in filled_early])
        state = writes.begun(state.replace(attempt=attempt), filled_early[-1].cause, may_write=rule.may_write)
        attempt = state.attempt

    # Someone who has come back to look at a step is not sent on because it is still done.
    is_open = attempt.acted or not state.reviewed or (seen.looks_done and attempt.was_on_page)
    is_open = is_open and not transitions.has_failed(attempt) and writes.may_end(state, seen)
    is_proven = _is_proven(rule, attempt, seen) or transitions.is_proven(state)
    is_proven = is_proven and not writes.was_never_done(state.replace(attempt=attempt))
    # An act with no checks of its own is held to `effects.checks_for`.
    is_checked = rule.has_checks or attempt.effort.is_done
    if is_open and is_checked and seen.success and unmet is None and is_proven:
        state = state.replace(attempt=attempt)
        return writes.asking_for_effects(state, seen) or state.ending_step("verified")
    if is_open and seen.looks_done and unmet is None:
        return state.replace(attempt=attempt).ending_step("unchecked")
    if state.reviewed and on_page and unmet is not None:
        state = _reopened(state)
    if seen.hindrance and seen.hindrance.kind != "disabled":
        return state.replace(attempt=_blocked(attempt, seen.hindrance))
    if attempt.phase == "blocked" and attempt.acted:
        attempt = attempt.replace(phase="checking", hint=None)

    # A confirmation that comes after another record's page is that record's.
    seen_undone = (attempt.seen_undone and not seen.is_another_record) or (on_page and unmet is not None)
    attempt = attempt.replace(unmet=unmet, seen_undone=seen_undone)
    attempt = _with_obstacle(attempt, seen, on_page)
    if on_page and seen.target == "unread":
        return state.replace(attempt=attempt)
    attempt = attempt.replace(
        ref=where.ref,
        area=where.area,
        evidence=where.evidence,
        drop=where.drop,
        choices=where.choices,
        ahead=seen.ahead,
    )
    if attempt.acted and seen.errors and not writes.is_waiting(state):
        hint = f"The page says: {seen.errors[0]}"
        attempt = attempt.replace(acted=False, used=None, trouble=None, phase="ready", hint=hint)
    if attempt.phase == "checking":
        return state.replace(attempt=attempt)
    if not on_page:
        is_unconfirmed = attempt.acted and attempt.trouble and attempt.trouble.kind == "unconfirmed"
        hint = _not_yet(attempt) if is_unconfirmed else "This is not the page for this step."
        hint = ANOTHER_RECORD if seen.is_another_record else hint
        attempt = attempt.replace(phase="elsewhere", hint=hint, pointing=False)
    elif seen.target in ("missing", "ambiguous"):
        hint = _not_yet(attempt) if attempt.acted else f"I can’t find it here. {seen.reason}"
        attempt = attempt.replace(
            phase="lost", hint=seen.reason if seen.lacks_record and not attempt.acted else hint
        )
    else:
        is_kept = attempt.phase == "ready" and attempt.hint != DISABLED
        attempt = attempt if attempt.acted else advice.withdrawn(attempt)
        attempt = attempt.replace(
            phase="ready", hint=DISABLED if seen.hindrance else attempt.hint if is_kept else None
        )
    return state.replace(attempt=attempt)


def _reopened(state: State) -> State:
    """The step has to be done again, and may lead to another record this time."""
    values = [each for each in state.values if each.step is None or each.step < state.index + each.is_read]
    return state.replace(reviewed=[], values=values)


def _blocked(attempt: Attempt, hindrance: Blocker) -> Attempt:
    """A dialog may be the app's question about the action. A sign-in has swallowed it."""
    if hindrance.kind == "login":
        attempt = attempt.replace(acted=False, used=None, seen_undone=False, on_page=False)
    attempt = attempt.replace(ref=None, area=None, choices=[], candidates=[], obstacle=None, pointing=False)
    return advice.withdrawn(attempt).replace(phase="blocked", hint=hindrance.words)


def _with_obstacle(attempt: Attempt, seen: ScreenObservation, on_page: bool) -> Attempt:
    """Someone who has had the control or its page before them, and left, met no obstacle."""
    obstacle = None
    if (
        on_page
        and seen.target in ("missing", "ambiguous")
        and attempt.match is None
        and not seen.lacks_record
    ):
        obstacle = Issue(kind="missing", reason=seen.reason or "")
    elif not (on_page or attempt.was_on_page or seen.is_another_record) and seen.target == "found":
        reason = next(verdict.reason for verdict in seen.preconditions if not verdict.holds)
        obstacle = Issue(kind="moved", reason=reason)
    if on_page and not attempt.was_on_page:
        attempt = attempt.replace(trouble=None, was_on_page=True)
    return attempt.replace(obstacle=obstacle, on_page=on_page)


def _is_proven(rule: StepSpec, attempt: Attempt, seen: ScreenObservation) -> bool:
    return (
        attempt.acted
        or seen.looks_done
        or rule.proof == "arrival"
        or (rule.proof == "state" and seen.is_on_page)
        or (rule.proof == "outcome" and attempt.seen_undone)
    )


def _on_confirmation(state: State, option: int | None) -> State:
    """A person's word ends a step that has no checks, and verifies nothing."""
    rule = state.rules[state.index]
    if rule.kind == "action" or (rule.kind == "question" and option not in range(rule.options)):
        return state
    if rule.kind == "compose":
        return compose_steps.begun(state)
    if rule.has_checks:
        attempt = advice.withdrawn(state.attempt).replace(acted=True, phase="checking", hint=None)
        return state.replace(attempt=attempt)
    answer = {state.index: option} if rule.kind == "question" else {}
    return state.replace(answers=state.answers | answer).ending_step("unchecked")


def _on_action(state: State, acted: Acted) -> State:
    rule, attempt = state.rules[state.index], state.attempt
    if attempt.phase == "blocked":
        return state
    if rule.kind == "compose" and (new := compose_steps.on_action(state, acted)) != state:
        return new
    on_target = _is_on_target(acted, rule, attempt)
    if on_target and performs(acted, rule):
        if attempt.drop and not (acted.drop and contains(attempt.drop.area, acted.drop)):
            return state.replace(attempt=attempt.replace(hint="Drop it inside the dashed outline."))
        if rule.record and (
            choice := next((each for each in attempt.choices if each.ref == acted.ref), None)
        ):
            if rule.record not in state.known:
                state = state.knowing([Value(key=rule.record, value=choice.text, step=state.index)])
            attempt = attempt.replace(match=attempt.match and attempt.match.replace(ref=choice.ref))
        attempt = advice.withdrawn(attempt).replace(tries=attempt.tries + (rule.action not in ENTRIES))
        attempt = attempt.replace(acted=True, used=attempt.match, phase="checking", hint=None, pointing=False)
        state = held_requests.forgotten(state.replace(attempt=attempt))
        state = writes.begun(state, acted.cause, may_write=rule.may_write)
        return state if rule.has_checks or writes.is_waiting(state) else state.ending_step("unchecked")
    if not on_target and attempt.phase != "checking" and acted.action != "hover":
        # The control did nothing in its time, so a later success is not to its credit.
        attempt = attempt.replace(used=None)
        state = state.replace(attempt=attempt)
    if acted.action in ENTRIES and acted.ref:
        entered = [*state.entered, Use(action=acted.action, ref=acted.ref, cause=acted.cause)]
        return state.replace(entered=entered[-ENTRIES_REMEMBERED:])
    is_free = rule.action in MOVES or rule.kind != "action"
    if on_target or is_free or acted.implied or acted.action not in PRESSES or writes.is_waiting(state):
        return state
    # Whatever happens next may be this click's doing, so an earlier right one no longer counts.
    phase = "ready" if attempt.phase == "checking" else attempt.phase
    attempt = attempt.replace(acted=False, used=None, phase=phase)
    if attempt.is_found and not rule.is_optional:
        that = f"That was “{acted.label}”." if acted.label else "That was another control."
        right = "one in the highlighted list" if attempt.area and attempt.choices else "the highlighted one"
        attempt = attempt.replace(hint=f"{that} Use {right}.")
    return state.replace(attempt=attempt)


def _is_on_target(acted: Acted, rule: StepSpec, attempt: Attempt) -> bool:
    if not rule.has_target:
        return rule.kind == "action" and attempt.phase in ("ready", "checking")
    if attempt.choices:
        return acted.ref in [each.ref for each in attempt.choices]
    if attempt.area:
        return acted.point is not None and contains(grown(attempt.area, PADDING), acted.point)
    return acted.ref is not None and acted.ref == attempt.ref


def _is_for(state: State, acted: Acted, seen: ScreenObservation) -> bool:
    rule = state.rules[seen.step]
    attempt = Attempt(phase="ready", ref=seen.ref, area=seen.area, choices=seen.choices)
    return seen.is_on_page and _is_on_target(acted, rule, attempt) and performs(acted, rule)


def performs(acted: Acted, rule: StepSpec) -> bool:
    # Where an app says nothing, in the recording or now, a tick is only a click.
    if acted.app and "check" in (acted.action, rule.action):
        return {acted.action, rule.action} <= {"click", "check"}
    if rule.action in ENTRIES:
        return acted.action in ENTRIES
    return acted.action == rule.action and (rule.action != "key" or _plain(acted.key) == _plain(rule.key))


def _plain(key: str | None) -> str:
    """A shortcut that was recorded on a Mac works on Windows."""
    return (key or "").replace("Cmd+", "Ctrl+")


def _on_timeout(state: State) -> State:
    """The action still counts, as the page may only be slow."""
    rule, attempt = state.rules[state.index], state.attempt
    if state.is_piloted:
        state = state.replace(attempt=(attempt := attempt.trying(is_overdue=True)))
    if attempt.phase == "ready" or rule.kind == "compose":
        is_hesitant = rule.kind == "action" and not (attempt.acted or state.is_piloted)
        return state.replace(attempt=attempt.replace(has_hesitated=True)) if is_hesitant else state
    if attempt.phase != "checking":
        is_helpless = attempt.phase in ("lost", "elsewhere") and not (attempt.is_stuck or attempt.candidates)
        attempt = advice.ask(attempt) if is_helpless else attempt
        return state.replace(attempt=attempt.replace(trouble=attempt.trouble or attempt.obstacle))
    is_lost = rule.has_target and not attempt.is_found
    phase = "elsewhere" if not attempt.on_page else "lost" if is_lost else "ready"
    trouble = Issue(kind="unconfirmed", reason=attempt.unmet or "")
    return state.replace(
        attempt=advice.ask(attempt).replace(phase=phase, hint=_not_yet(attempt), trouble=trouble)
    )


def _not_yet(attempt: Attempt) -> str:
    return f"That has not worked yet. {attempt.unmet or ''}".strip()


def _leave(state: State) -> State:
    """Forgets the attempt at the step that has just ended."""
    rule, is_skipped = state.rules[state.index - 1], state.outcomes[-1] == "skipped"
    is_undone = is_skipped and not state.attempt.acted and rule.action not in MOVES
    answers = {at: option for at, option in state.answers.items() if state.outcomes[at:][:1] == ["unchecked"]}
    return state.replace(attempt=Attempt(), reviewed=[], answers=answers, has_gap=state.has_gap or is_undone)
