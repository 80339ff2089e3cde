"""Has a published procedure done for a task, by the autopilot and with no model."""

from automation.agent.engine import transitions
from automation.agent.engine.calls import Call, Offer
from automation.agent.engine.state import State
from automation.agent.models import Task
from core import limits
from core.errors import Conflict, Refusal
from core.language.text import shorten
from core.protocol.messages import PressButton
from guidance.advisers.intent import Clues
from guidance.assist.services.inquiries import fits_for
from guidance.runs.models import Execution
from guidance.runs.services import autopilot, browser_locks, executions, starting
from guidance.runs.services.inputs import slots_of
from guidance.runs.services.run_views import view_of
from procedures.models import Procedure
from procedures.services.includes import laid_out
from teams.models import Membership

INPUTS_TOLD = 20


def offers_for(task: Task) -> list[Offer]:
    """Those for the whole task, and then for the open subtask."""
    state, found = task.state, dict[Procedure, None]()
    for words in [task.goal, *state.plan[max(state.subtask - 1, 0) :][:1]]:
        fits = fits_for(task.team_id, Clues(question=shorten(words, 300))).ranked
        found |= {each.procedure: None for each in fits if each.procedure.site_id == task.site_id}
    return list(map(_offer_of, list(found)[: limits.AGENT_PROCEDURES]))


def begin(task: Task, state: State, call: Call, offer: Offer) -> State:
    if (member := task.member) is None:
        return state
    try:
        task.run = starting.start(
            member,
            offer.procedure,
            request_id=f"task.{task.pk}.{state.turn}",
            origin=task.origin,
            inputs={each.key: each.value for each in call.inputs},
            starter=Execution.Starter.AGENT,
        )
    except Refusal as refusal:
        return (
            transitions.delegate(state, call, offer.title, None)
            .settling("withheld", refusal.message)
            .thinking()
        )
    executions.set_capabilities(task.run, task.capabilities.split())
    view = view_of(task.run)
    is_there = (view.starts_on_a_record and not call.inputs) or (
        task.screen and task.screen.url == view.start_url
    )
    state = transitions.delegate(state, call, offer.title, None if is_there else view.start_url)
    if is_there and task.screen:
        executions.report_screen(task.run, task.screen)
    return set_going(member, task, state) if state.phase == "delegating" else state


def set_going(member: Membership, task: Task, state: State) -> State:
    """The run takes the browser over from the task."""
    if task.run is None or state.is_held:
        return state
    browser_locks.release(task.pk)
    press = PressButton(type="run.press", id="agent", execution=task.run.pk, button="auto", inputs={})
    try:
        autopilot.press(member, task.run, press, task.browser)
    except Refusal as refusal:
        return state.settling("withheld", refusal.message).thinking().held(refusal.message)
    return state


def take_back(member: Membership, task: Task) -> None:
    """Call after anything that may have ended the run. Someone who had taken it over keeps the browser."""
    run, before = task.run, task.state
    if before.phase != "delegating" or before.status != "running" or (run and run.status == "running"):
        return
    if run is None:
        task.state = before.settling("unknown", "The procedure has been deleted.").thinking().held()
        return
    has_written = run.state.may_have_written
    state = transitions.on_delegated(before, run.version.title, _shortfall(run), has_written=has_written)
    try:
        browser_locks.take(member, task.browser, task.pk)
    except Conflict as conflict:
        state = state.held(conflict.message)
    is_ours = run.status == "completed" and run.state.pilot and run.state.pilot.status == "on"
    task.state = state if is_ours else state.held()


def _shortfall(run: Execution) -> str | None:
    if run.status != "completed":
        return f"It was stopped at step {run.state.index + 1}."
    is_whole = run.is_verified and not run.state.unverified
    return None if is_whole else "It reached its end, but not every step was verified."


def _offer_of(procedure: Procedure) -> Offer:
    version = procedure.current
    texts = [each for each in slots_of(laid_out(version)).values() if each.kind == "text"]
    return Offer(
        procedure=procedure.pk,
        title=version.title,
        description=shorten(version.description, 160),
        inputs={each.key: shorten(each.label, 40) for each in texts[:INPUTS_TOLD]},
    )
