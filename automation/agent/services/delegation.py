"""Running a published procedure for a task, with the autopilot and no model."""

from automation.agent.engine import transitions
from automation.agent.engine.calls import Call, Offer
from automation.agent.engine.state import State
from automation.agent.models import Task
from core import limits
from core.errors import Conflict, Refusal
from core.language.text import shorten
from core.messages import say
from core.protocol.messages import PressButton
from guidance.advisers.intent import Clues
from guidance.assist.services.inquiries import find_matches
from guidance.runs.models import Execution
from guidance.runs.services import autopilot, browser_locks, executions, starting
from guidance.runs.services.inputs import slots_of
from guidance.runs.services.run_views import build_run_view
from procedures.models import Procedure, unrunnable_by
from procedures.services.includes import expand_steps
from teams.models import Membership

MAX_INPUTS = 20


def offers_for(task: Task) -> list[Offer]:
    """Return the procedures that match the goal, and then those that match the current subtask."""
    if (member := task.member) is None:
        return []
    state, found = task.state, dict[Procedure, None]()
    for words in [task.goal, *state.plan[max(state.subtask - 1, 0) :][:1]]:
        matches = find_matches(member, Clues(question=shorten(words, 300))).ranked
        found |= {each.procedure: None for each in matches if each.procedure.site_id == task.site_id}
    limited = Procedure.objects.filter(pk__in=unrunnable_by(member, ever=True)).in_bulk(
        [each.pk for each in found]
    )
    return list(
        map(_build_offer, [each for each in found if each.pk not in limited][: limits.AGENT_PROCEDURES])
    )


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
        state = transitions.delegate(state, call, offer.title, None)
        return state.end_pending("withheld", refusal.message).next_turn()
    executions.set_capabilities(task.run, task.capabilities.split())
    view = build_run_view(task.run)
    is_at_start = task.screen and task.screen.url == view.start_url
    is_there = is_at_start or (view.starts_on_a_record and not call.inputs)
    state = transitions.delegate(state, call, offer.title, None if is_there else view.start_url)
    if is_there and task.screen:
        executions.report_screen(task.run, task.screen)
    return start_autopilot(member, task, state) if state.phase == "delegating" else state


def start_autopilot(member: Membership, task: Task, state: State) -> State:
    """Pass the browser from the task to its run, and switch the autopilot on."""
    if task.run is None or state.is_held:
        return state
    browser_locks.release(task.pk)
    press = PressButton(type="run.press", id="agent", execution=task.run.pk, button="auto", inputs={})
    try:
        autopilot.press(member, task.run, press, task.browser)
    except Refusal as refusal:
        return state.end_pending("withheld", refusal.message).next_turn().hold(refusal.message)
    return state


def resume_after_run(member: Membership, task: Task) -> None:
    """Resume the task if its run has ended. The task stays held if the person had taken the run over."""
    run, before = task.run, task.state
    if before.phase != "delegating" or before.status != "running" or (run and run.status == "running"):
        return
    if run is None:
        task.state = before.end_pending("unknown", say("The procedure has been deleted.")).next_turn().hold()
        return
    has_written = run.state.may_have_written
    state = transitions.on_delegated(before, run.version.title, _why_unverified(run), has_written=has_written)
    try:
        browser_locks.acquire(member, task.browser, task.pk)
    except Conflict as conflict:
        state = state.hold(conflict.message)
    is_ours = run.status == "completed" and run.state.pilot and run.state.pilot.status == "on"
    task.state = state if is_ours else state.hold()


def _why_unverified(run: Execution) -> str | None:
    if run.status != "completed":
        return say("It was stopped at step {step}.", step=run.state.index + 1)
    is_whole = run.is_verified and not run.state.unverified
    return None if is_whole else say("It reached its end, but not every step was verified.")


def _build_offer(procedure: Procedure) -> Offer:
    version = procedure.current
    texts = [each for each in slots_of(expand_steps(version)).values() if each.kind == "text"]
    return Offer(
        procedure=procedure.pk,
        title=version.title,
        description=shorten(version.description, 160),
        inputs={each.key: shorten(each.label, 40) for each in texts[:MAX_INPUTS]},
    )
