"""Transitions of the steps that Stepmark does itself."""

from core.logic import LIST_TESTS
from core.messages import say, say_count, sentences
from core.screen.urls import segments
from guidance.engine import writes
from guidance.engine.autopilot_state import Pilot
from guidance.engine.logic import collecting, loops, moves, prompts
from guidance.engine.logic_state import Finding, Option, Table, Walk
from guidance.engine.observations import Acted, Expired, Observation, Pressed, Sent, Tick
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import State

DECISION: list[Option] = ["yes", "no"]
NOT_QUIET = say("The page has not finished loading.")


def apply(state: State, observation: Observation) -> State | None:
    """Apply an observation to the open step. Return None for one that every kind of step takes alike."""
    match observation:
        case ScreenObservation():
            return _on_screen(state.with_values(observation.values), observation)
        case Acted():
            return moves.on_action(state, observation)
        case Pressed(button="confirm", option=option):
            answers = dict[int | None, Option](enumerate(state.attempt.options or ()))
            return _on_answer(state, answers[option]) if option in answers else state
        case Tick():
            return _on_timeout(state) if observation.phase == state.attempt.phase else state
        case Expired() if state.spec.kind == "wait":
            return _expire(state)
        case Sent(problem=str(problem)):
            return prompts.ask(state, problem, ["try_again"], kind="person")
        case Sent():
            return state.end_step("omitted" if observation.is_left_out else "unchecked")
    return None


def go_on(state: State) -> State:
    """Go on from a step that has ended: to the next that applies, to a loop's next row, or to the end."""
    at, loop = state.index - 1, state.loop
    state = state.replace(walk=None) if state.walk else state
    if state.specs[at].kind == "end" and state.outcomes[at] == "verified":
        return _end_early(state, at)
    if loop and loop.step == at and loop.current is None:
        state = loops.finish(state, loop)
    return pass_to_next(state)


def pass_to_next(state: State) -> State:
    state = state.pass_inapplicable()
    return loops.close_row(state) if state.index == state.row_end else state


def skip_row(state: State) -> State:
    is_busy = state.attempt.autopilot.act or writes.is_waiting(state)
    return loops.close_row(state) if state.row_end and not is_busy else state


def restart(state: State) -> State:
    """Go on in a new browser, from as early a step as repeats no write. Stop if there is none."""
    if state.row_end:
        is_untouched = loops.judge_row(state)[0] == "skipped" and state.floor <= (
            state.loop.step + 1 if state.loop else 0
        )
        state = loops.close_row(state, "waiting" if is_untouched else None)
    pilot = Pilot(status="held", acts=state.pilot.acts) if state.pilot else None
    state = state.replace(pilot=pilot, reviewed=[], causes={}, unjudged=[], is_paused=False)
    if not (state.writes or state.floor):
        given = [each for each in state.values if each.step is None or each.step < 0]
        tables = {
            at: each for at, each in (state.tables or {}).items() if state.loop and at > state.loop.step
        }
        return state.replace(values=given, answers={}, tables=tables or None).rewind_to(0).pass_inapplicable()
    is_in_a_loop = state.loop and state.loop.step == state.index
    return state.rewind_to(state.index) if is_in_a_loop else state.replace(status="stopped")


def _end_early(state: State, at: int) -> State:
    if end := state.row_end:
        state = loops.close_row(state.replace(outcomes=[*state.outcomes, *["omitted"] * (end - at - 1)]))
        assert state.loop
        state = loops.finish(state.end_step("verified"), state.loop)
    omitted = ["omitted"] * (len(state.specs) - state.index)
    return state.replace(outcomes=[*state.outcomes, *omitted], status="completed", ended_at=at)


def _on_screen(state: State, observed: ScreenObservation) -> State:
    spec, finding = state.spec, observed.finding or Finding(doubt=say("This client cannot read the page."))
    if spec.kind == "end":
        return state.end_step("verified")
    if spec.kind == "webhook" or writes.is_waiting(state):
        return state
    if spec.kind == "repeat":
        return loops.on_screen(state, observed, finding)
    if spec.kind == "wait":
        return _wait(state, finding)
    options = DECISION if spec.kind == "decide" else None
    if finding.holds is not None:
        return _decide(state, finding.holds)
    if (back := state.walk) and back.has_jumped and back.move:
        has_arrived = moves.has_arrived(state, back.move, finding)
        return _on_list_end(state, back, finding) if has_arrived else moves.show(state, finding)
    if not (observed.is_on_page or (state.walk and state.walk.move)):
        return prompts.elsewhere(state, options)
    if spec.kind == "read" or (spec.logic and spec.logic.test in LIST_TESTS):
        state, walk = collecting.collect(state, finding, keeps_rows=spec.kind == "read")
        if walk:
            return _on_list_end(state, walk, finding)
        is_asking = options and state.attempt.phase == "ready" and not (state.walk and state.walk.move)
        return state.replace(attempt=state.attempt.replace(options=options)) if is_asking else state
    if finding.doubt and finding.is_quiet:
        return prompts.ask(state, finding.doubt, options)
    return prompts.working(state)


def _decide(state: State, holds: bool, *, by_person: bool = False) -> State:
    state = state.replace(answers=state.answers | {state.index: 0 if holds else 1})
    return state.end_step("unchecked" if by_person else "verified")


def _on_list_end(state: State, walk: Walk, finding: Finding) -> State:
    is_away = walk.pages > 1 and segments(finding.url) != segments(walk.url)
    if is_away and state.spec.kind != "repeat" and not walk.has_jumped and state.specs[state.index + 1 :]:
        # The next step was recorded on the first page, and may take this one's path for its own result.
        return moves.begin(state, walk.replace(has_jumped=True), "open", finding, walk.url)
    if state.spec.kind == "decide":
        return _decide(state, bool(state.spec.logic and state.spec.logic.test == "empty"))
    if state.spec.kind == "repeat":
        loop = state.loop
        return loops.lose_rows(state, loop, walk) if loop else loops.begin(state, walk, finding)
    # In a loop, each row adds to what the others have read.
    earlier = (state.tables or {}).get(state.index) if state.row_end else None
    tables = (state.tables or {}) | {
        state.index: collecting.joined(earlier or Table(), collecting.table_of(walk))
    }
    if collecting.is_too_large(*tables.values()):
        return moves.give_up(state, walk.replace(rows=[]), collecting.TOO_LARGE)
    return state.replace(tables=tables).end_step("verified")


def _wait(state: State, finding: Finding) -> State:
    assert state.spec.logic
    if finding.holds is not None and finding.holds != state.spec.logic.is_negated:
        return state.end_step("verified")
    walk = state.walk
    if state.attempt.is_expired or (walk and walk.move and not moves.has_arrived(state, walk.move, finding)):
        return moves.show(state, finding)
    state = moves.arrive(state, walk) if walk and walk.move else state
    hint = sentences(say("Waiting."), finding.doubt or finding.reason)
    # Only the address is kept, so that a page that keeps changing does not fill the log.
    walk = Walk(url=finding.url, document=finding.document)
    hint = hint if finding.is_quiet else state.attempt.hint or hint
    return state.replace(walk=walk, attempt=state.attempt.replace(phase="blocked", hint=hint, is_timed=True))


def _expire(state: State) -> State:
    assert state.spec.logic
    words = say_count(
        "That has not happened within {count:,} seconds.",
        "That has not happened within {count:,} seconds.",
        state.spec.logic.seconds,
    )
    state = state.replace(walk=None, attempt=state.attempt.replace(is_expired=True))
    return prompts.ask(state, words, kind="person")


def _on_answer(state: State, answer: Option) -> State:
    walk, loop = state.walk, state.loop
    if answer in DECISION:
        return _decide(state, answer == "yes", by_person=True)
    if answer == "go_on" and loop:
        return loops.open_row(state, loop, loop.waiting[0])
    if answer == "leave_out" and walk:
        return loops.leave_out(state, walk)
    if answer == "no_more" and walk and walk.move:
        return _on_list_end(state, walk, walk.move.start)
    return state.rewind_to(state.index)


def _on_timeout(state: State) -> State:
    attempt, spec, walk = state.attempt, state.spec, state.walk
    if attempt.phase == "blocked" and walk and state.is_piloted and spec.logic and spec.logic.reloads:
        return moves.begin(state, walk, "open", Finding(url=walk.url, document=walk.document), walk.url)
    if attempt.phase == "elsewhere":
        return state.replace(attempt=attempt.with_autopilot(is_overdue=True))
    if attempt.phase != "checking" or attempt.autopilot.act:
        return state
    if walk and walk.move and walk.move.kind in ("next", "open"):
        # The move still counts if the page is only slow.
        options = ["no_more"] if walk.move.kind == "next" else None
        attempt = attempt.replace(phase="ready", hint=say("The other page has not come."), options=options)
        return state.replace(attempt=attempt)
    return prompts.ask(state, NOT_QUIET, DECISION if spec.kind == "decide" else None)
