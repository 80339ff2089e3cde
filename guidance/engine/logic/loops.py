"""A loop's transitions. It collects its rows first, and comes back to its own step between two rows."""

from collections import Counter
from typing import TypeVar

from core.language.text import shorten
from core.messages import say, say_count, series
from core.screen.typed_values import items_of
from guidance.engine.logic import collecting, moves, prompts
from guidance.engine.logic_state import Finding, ListView, Loop, Outcome, Row, RowOutcome, SeenRow, Walk
from guidance.engine.screen_observation import ScreenObservation, Value
from guidance.engine.state import State
from guidance.engine.write_state import worst_writes

_Item = TypeVar("_Item")

BEST_FIRST: list[Outcome] = ["omitted", "assumed", "verified", "unchecked", "skipped"]
NO_CONTROL = say("The list has rows, but none has the control that the next steps use.")
LEFT_OUT = say("I did not find the control that the next steps use in this row.")
SUMMARY_CHARS = 100
# How many of the rows that would be left out a question names.
ROWS_NAMED = 3


def on_screen(state: State, observed: ScreenObservation, finding: Finding) -> State:
    if (loop := state.loop) is None:
        return _collect_items(state, finding) if state.spec.items else _collect(state, observed, finding)
    if not loop.waiting:
        return state.end_step("verified")
    return _next_item(state, loop, finding) if state.spec.items else _seek(state, loop, observed, finding)


def begin(state: State, walk: Walk, finding: Finding) -> State:
    """Begin the loop with the rows that have been collected."""
    loop = _loop_of(state, walk)
    rows = [loop.rows[at] for at in loop.waiting]
    if problem := NO_CONTROL if walk.has_rows and not rows else _problem_with(state, rows):
        return moves.give_up(state, walk.replace(rows=[]), problem)
    if doubt := _doubt_about(walk):
        return _ask_to_leave_out(state, walk.replace(problem=doubt, move=None))
    state = state.with_loop(loop)
    if not rows:
        return state.end_step("verified")
    listed = finding.listed or ListView()
    if walk.pages == 1 and (rows[0].name, rows[0].identity) in [(r.name, r.identity) for r in listed.rows]:
        return open_row(state, loop.replace(last_url=finding.url), loop.waiting[0])
    return _start_again(moves.arrive(state, walk) if walk.move else state, loop, finding)


def leave_out(state: State, walk: Walk) -> State:
    """Begin the loop although most rows lack its control, since a person has said so."""
    return state.with_loop(_loop_of(state, walk)).rewind_to(state.index)


def _loop_of(state: State, walk: Walk) -> Loop:
    rows = list(map(_row_of, walk.rows))
    return Loop(step=state.index, rows=rows, url=walk.url, selector=walk.selector, pages=walk.pages)


def _row_of(seen: SeenRow) -> Row:
    """Return a waiting row or, if it lacks the loop's control, a skipped one, which the results name."""
    row = Row(name=seen.name, identity=seen.identity, summary=_summary(seen.name, seen.cells))
    return row if seen.name else row.replace(name=row.summary, outcome="skipped", reason=LEFT_OUT)


def _doubt_about(walk: Walk) -> str | None:
    """Return a doubt if most rows lack the loop's control, since it may only have been missed in them."""
    lacking = [each for each in walk.rows if not each.name]
    if 2 * len(lacking) <= len(walk.rows):
        return None
    names = (say("“{name}”", name=shorten(_summary("", each.cells), 60)) for each in lacking[:ROWS_NAMED])
    return say(
        "I did not find the control that the next steps use in {lacking:,} of the list’s {rows:,} rows, "
        "such as {names}. None was done.",
        lacking=len(lacking),
        rows=len(walk.rows),
        names=series(names),
    )


def _ask_to_leave_out(state: State, walk: Walk) -> State:
    return prompts.ask(state.replace(walk=walk), walk.problem or "", ["leave_out"])


def open_row(state: State, loop: Loop, at: int) -> State:
    value = Value(key=state.spec.item or "", value=loop.rows[at].name, step=state.index)
    state = state.with_loop(loop.replace(current=at)).with_values([value])
    return state.replace(answers=state.answers | {state.index: 0}).end_step("verified")


def close_row(state: State, outcome: RowOutcome | None = None) -> State:
    """End the open row, forget its steps, and go back to the loop's own step."""
    loop, end = state.loop, state.row_end
    assert loop
    assert loop.current is not None
    assert end
    body = range(loop.step + 1, end)
    judged, reason = judge_row(state)
    loop = loop.with_row(loop.current, outcome=outcome or judged, reason="" if outcome else reason)
    if outcome != "waiting":
        own = state.outcomes[body.start :]
        own += BEST_FIRST[-1:] * (len(body) - len(own))
        merged = [max(a, b, key=BEST_FIRST.index) for a, b in zip(own, loop.outcomes or own, strict=True)]
        writes = worst_writes(loop.writes, {at: each for at, each in state.writes.items() if at in body})
        loop = loop.replace(outcomes=merged, writes=writes)

    def outside(by_step: dict[int, _Item]) -> dict[int, _Item]:
        return {at: each for at, each in by_step.items() if at not in body}

    pilot = state.pilot
    state = state.replace(
        values=[each for each in state.values if each.step != loop.step and each.step not in body],
        writes=outside(state.writes),
        answers=outside(state.answers),
        observed=outside(state.observed),
        dialogs=outside(state.dialogs),
        causes={cause: at for cause, at in state.causes.items() if at < loop.step},
        unjudged=[at for at in state.unjudged if at not in body],
        pilot=pilot and pilot.replace(tries=outside(pilot.tries), record=None, held=None),
        turn=(state.turn or 0) + 1,
    )
    return state.with_loop(loop.replace(current=None)).rewind_to(loop.step).replace(reviewed=[], listed=0)


def judge_row(state: State) -> tuple[RowOutcome, str]:
    """Return what has come of the open row so far, and why it is not done."""
    assert state.loop
    body = range(state.loop.step + 1, state.row_end or 0)
    writes = {at: each for at, each in state.writes.items() if at in body}
    is_whole = state.index >= body.stop and "skipped" not in state.outcomes[body.start :]
    for at, write in writes.items():
        is_accepted = write.outcome == "unknown" and state.outcomes[at:][:1] == ["unchecked"]
        if write.outcome != "verified" and not (is_accepted and not write.reason):
            reason = write.reason or say("Nothing showed that it worked.")
            return write.outcome, say("Step {step}: {reason}", step=at + 1, reason=reason)
    if not is_whole:
        return ("unknown", say("Only some of its steps were done.")) if writes else ("skipped", "")
    unverified = next((at for at in state.unverified if at in body), None)
    return (
        ("done", "")
        if unverified is None
        else ("unknown", say("Nothing showed that step {step} worked.", step=unverified + 1))
    )


def finish(state: State, loop: Loop) -> State:
    """Give the loop's steps their worst outcomes. The loop's own step has just ended."""
    state = state.with_loop(loop.replace(is_over=True))
    return state.replace(outcomes=[*state.outcomes, *loop.outcomes], writes=state.writes | loop.writes)


def _collect(state: State, observed: ScreenObservation, finding: Finding) -> State:
    if state.walk and state.walk.problem and state.walk.problem == _doubt_about(state.walk):
        return _ask_to_leave_out(state, state.walk)
    if not (observed.is_on_page or (state.walk and state.walk.move)):
        return prompts.elsewhere(state)
    state, walk = collecting.collect(state, finding)
    return begin(state, walk, finding) if walk else state


def _collect_items(state: State, finding: Finding) -> State:
    if (given := state.known.get(state.spec.items or "")) is None:
        return prompts.ask(state, finding.doubt or "", kind="input")
    rows = [Row(name=each) for each in items_of(given)]
    if problem := _problem_with(state, rows):
        return prompts.ask(state, problem, kind="person")
    return open_row(state, Loop(step=state.index, rows=rows, url=finding.url), 0)


def _problem_with(state: State, rows: list[Row]) -> str | None:
    assert state.spec.logic
    if len(rows) > (bound := state.spec.logic.bound):
        return say_count(
            "The list has {count:,} row, and this step takes at most {most:,}. None was done.",
            "The list has {count:,} rows, and this step takes at most {most:,}. None was done.",
            len(rows),
            most=bound,
        )
    twins = Counter((each.name, each.identity) for each in rows)
    if name := next((name for (name, _), count in twins.items() if count > 1), None):
        return say(
            "Two rows are called “{name}”, and nothing tells them apart. None was done.",
            name=shorten(name, 60),
        )
    return None


def _next_item(state: State, loop: Loop, finding: Finding) -> State:
    """Begin each item on the page on which the first began. Another may be the last item's own."""
    walk = state.walk or Walk(url=loop.url)
    opens_its_page = state.specs[state.index + 1].action == "navigate" or not loop.url
    if walk.move and state.attempt.autopilot.has_begun:
        is_there = moves.has_arrived(state, walk.move, finding)
    else:
        is_there = opens_its_page or finding.url == loop.url
    if is_there:
        return open_row(moves.arrive(state, walk) if walk.move else state, loop, loop.waiting[0])
    state = moves.show(state, finding) if walk.move else moves.begin(state, walk, "open", finding, loop.url)
    return state.replace(attempt=state.attempt.replace(options=["go_on"]))


def _seek(state: State, loop: Loop, observed: ScreenObservation, finding: Finding) -> State:
    """Find a waiting row: here, where the last one was, further on, and then from the list's start."""
    walk, listed = state.walk or Walk(url=loop.url), finding.listed or ListView()
    if walk.problem:
        return moves.give_up(state, walk, walk.problem)
    if (move := walk.move) and not moves.has_arrived(state, move, finding):
        is_under_way = state.attempt.autopilot.has_begun or state.is_piloted or move.kind == "top"
        if listed.found is None or is_under_way or not loop.last_url:
            return moves.show(state, finding)
    elif move:
        state = moves.arrive(state, walk)
        walk = state.walk or walk
    if listed.found is not None:
        has_returned = loop.has_returned or bool(loop.last_url) or walk.moves > 0
        return open_row(state, loop.replace(last_url=finding.url, has_returned=has_returned), listed.found)
    may_jump = not (walk.has_jumped or walk.is_from_start)
    if may_jump and not observed.is_on_page:
        return moves.begin(state, walk.replace(has_jumped=True), "open", finding, loop.last_url or loop.url)
    if not observed.is_on_page:
        return prompts.elsewhere(state)
    if not finding.is_quiet:
        return prompts.working(state)
    if may_jump and loop.last_url not in ("", finding.url):
        return moves.begin(state, walk.replace(has_jumped=True), "open", finding, loop.last_url)
    if finding.doubt:
        return prompts.ask(state, finding.doubt) if walk.is_from_start else _start_again(state, loop, finding)
    if walk.is_from_start and listed.is_scrolled and not walk.is_from_top:
        return moves.begin(state, walk, "top", finding)
    namesake = listed.namesake if walk.namesake is None else walk.namesake
    has_known_row = walk.has_known_row or listed.has_known_row
    walk = walk.replace(has_jumped=True, has_known_row=has_known_row, namesake=namesake)
    is_a_circle = move and move.kind == "next" and not moves.shows_other_rows(move, finding)
    if listed.can_scroll or (listed.next and not is_a_circle):
        return moves.begin(state, walk, "down" if listed.can_scroll else "next", finding)
    return lose_rows(state, loop, walk) if walk.is_from_start else _start_again(state, loop, finding)


def _start_again(state: State, loop: Loop, finding: Finding) -> State:
    walk = Walk(url=loop.url, is_from_start=True)
    is_here = loop.pages == 1 and finding.url == loop.url
    return moves.begin(state, walk, "top" if is_here else "open", finding, loop.url)


def lose_rows(state: State, loop: Loop, walk: Walk) -> State:
    """End the loop, since the whole list shows none of its waiting rows."""
    if walk.namesake is not None:
        name = shorten(loop.rows[walk.namesake].name, 60)
        return moves.give_up(
            state,
            walk,
            say("The row “{name}” has changed, or another has its name. Look at it in the app.", name=name),
        )
    if not (loop.has_returned or walk.has_known_row):
        return moves.give_up(state, walk, say("None of the rows is here any more. This may be another list."))
    rows = [each.replace(outcome="gone") if each.outcome == "waiting" else each for each in loop.rows]
    return state.with_loop(loop.replace(rows=rows)).end_step("verified")


def _summary(name: str, cells: list[str]) -> str:
    return shorten(" · ".join(filter(None, cells if name in cells else [name, *cells])), SUMMARY_CHARS)
