"""Getting to more of a list: its next page, its address, or its rows further down."""

from typing import Literal

from core import limits
from core.messages import say, sentences
from core.protocol.autopilot import Act
from core.screen.effects import Effect
from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.logic import prompts
from guidance.engine.logic_state import Finding, ListView, Move, Walk
from guidance.engine.observations import Acted
from guidance.engine.state import Attempt, State

HINTS = {"next": say("Go to the list’s next page."), "open": say("Go back to the page at which this began.")}


def begin(
    state: State, walk: Walk, kind: Literal["next", "open", "down", "top"], start: Finding, url: str = ""
) -> State:
    if walk.moves >= limits.LIST_MOVES:
        return give_up(state, walk, say("The list does not end."))
    bare = start.replace(listed=start.listed and start.listed.replace(rows=[], header=[]))
    walk = walk.replace(move=Move(kind=kind, url=url, start=bare), moves=walk.moves + 1)
    state = state.replace(walk=walk, turn=(state.turn or 0) + 1, attempt=_fresh(state.attempt))
    return show(state, start)


def show(state: State, finding: Finding) -> State:
    """Show the open move to the person, and plan it for the autopilot. The client scrolls by itself."""
    attempt, move = state.attempt, state.walk and state.walk.move
    if not move or attempt.acted or attempt.autopilot.has_begun or attempt.autopilot.handover:
        return state
    if move.kind in ("down", "top"):
        return prompts.working(state)
    listed, act = finding.listed or ListView(), Act(action="navigate")
    if move.kind == "next":
        if not listed.next:
            return state
        if not listed.is_next_certain:
            state = prompts.ask(state, _may_go_on(listed.next.name), ["no_more"])
            return state.replace(attempt=state.attempt.replace(ref=listed.next.ref))
        # An editor who points at the control vouches that it only reads.
        allowed: list[Effect] | None = None if listed.is_next_pointed else []
        act = Act(action="click", page=finding.url, control=listed.next, allowed=allowed)
    attempt = attempt.replace(phase="ready", ref=act.control and act.control.ref, hint=HINTS[move.kind])
    return state.replace(attempt=attempt.with_autopilot(order=ActionPlan(act=act)))


def _may_go_on(control: str | None) -> str:
    return sentences(
        say("The list may have another page."),
        say("If “{control}” leads there, use it.", control=control)
        if control
        else say("If this control leads there, use it."),
        say("An editor can settle this with “Point at its next page”."),
    )


def has_arrived(state: State, move: Move, finding: Finding) -> bool:
    start, attempt = move.start, state.attempt
    is_another_page = (finding.document, finding.url) != (start.document, start.url)
    if move.kind == "open":
        return is_another_page
    if move.kind == "next" and not (attempt.acted or attempt.autopilot.has_begun):
        return False
    return finding.is_quiet and (move.kind != "next" or is_another_page or shows_other_rows(move, finding))


def shows_other_rows(move: Move, finding: Finding) -> bool:
    return (finding.listed or ListView()).digest != (move.start.listed or ListView()).digest


def arrive(state: State, walk: Walk) -> State:
    kind = walk.move and walk.move.kind
    if kind == "next":
        walk = walk.replace(pages=walk.pages + 1, page_start=len(walk.rows))
    walk = walk.replace(is_from_top=kind in ("down", "top"), move=None)
    pilot = state.pilot and state.pilot.replace(tries=state.pilot.tries | {state.index: 0})
    return state.replace(walk=walk, pilot=pilot, attempt=_fresh(state.attempt))


def on_action(state: State, acted: Acted) -> State:
    """Note the person's use of the next page's control. After any other, the list is read from its start."""
    attempt, walk = state.attempt, state.walk
    if not (walk and walk.move and walk.move.kind == "next" and acted.action == "click" and acted.ref):
        return state
    if acted.ref == attempt.ref:
        return state.replace(attempt=attempt.replace(acted=True, phase="checking", hint=None, options=None))
    return interrupt(state)


def interrupt(state: State) -> State:
    """Take a list from its start again, since the person may have gone to any of its pages."""
    if not ((walk := state.walk) and walk.move) or state.spec.kind == "wait":
        return state
    return begin(state, Walk(url=walk.url, is_from_start=True), "open", walk.move.start, walk.url)


def give_up(state: State, walk: Walk, problem: str) -> State:
    return prompts.ask(state.replace(walk=walk.replace(problem=problem, move=None)), problem, kind="person")


def _fresh(attempt: Attempt) -> Attempt:
    return Attempt(is_timed=attempt.is_timed, is_expired=attempt.is_expired)
