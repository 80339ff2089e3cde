"""A task as clients see it: a run of which only the current step is known."""

from automation.agent.engine.state import State, Step
from automation.agent.models import Task
from automation.agent.services import pictures
from core.messages import say
from core.protocol.autopilot import Approval, AwaitedEffects, Handover, PilotView
from core.protocol.run_view import RunView, StepView
from core.protocol.tasks import Conclusion, Subtask, TaskStepView, TaskView
from core.screen.urls import without_masked_parts
from guidance.runs.services import run_views
from guidance.runs.services.blurs import blurred_parts
from infra.languages import words
from teams.models import Membership

QUESTION = Handover(kind="person", words=say("Answer in Stepmark’s panel."))
WAITING = {
    "looking": say("Looking at the page…"),
    "thinking": say("Thinking…"),
    "checking": say("Seeing what happened…"),
}


def build_view(task: Task, member: Membership) -> RunView:
    state = task.state
    is_running = state.status == "running"
    own = TaskView(
        plan=list_subtasks(state),
        steps=list(map(_past_step_view, state.recent)),
        thought=state.pending.thought if state.pending else "",
        awaits_answer=is_running and state.phase == "questioning",
        writes=state.writes,
        conclusion=_conclusion_view(state),
        can_be_saved=member.can_edit and task.can_be_saved,
    )
    if task.run and state.phase == "delegating":
        return run_views.build_run_view(task.run).replace(
            execution=task.pk,
            revision=task.shown_revision,
            title=task.goal,
            task=own.replace(run=task.run_id, procedure=task.run.version.title),
        )
    return RunView(
        type="run.view",
        execution=task.pk,
        revision=task.shown_revision,
        status=state.status,
        title=task.goal,
        total=state.steps + is_running,
        skipped=0,
        start_url=without_masked_parts(task.screen.url) if task.screen and task.screen.url else task.origin,
        origins=task.site.origins,
        wants_text=True,
        step=_with_picture_request(_step_view(state), task) if is_running else None,
        can_pilot=is_running,
        pilot=_pilot_view(task) if is_running else None,
        awaits=AwaitedEffects(cause=f"{task.pk}.{state.awaited}", may_write=True) if state.awaited else None,
        task=own,
    )


def list_subtasks(state: State) -> list[Subtask]:
    return [
        Subtask(
            words=text, status="done" if at < state.subtask else "open" if at == state.subtask else "ahead"
        )
        for at, text in enumerate(state.plan, 1)
    ]


def _past_step_view(step: Step) -> TaskStepView:
    by = "person" if step.tool in ("person", "remark") else "agent"
    return TaskStepView(
        number=step.number,
        by=by,
        words=words(step.words),
        thought=step.thought,
        outcome=step.outcome,
        effect=words(step.effect),
    )


def _conclusion_view(state: State) -> Conclusion | None:
    if state.conclusion is None:
        return None
    return Conclusion(**{name: text and words(text) for name, text in state.conclusion})


def _step_view(state: State) -> StepView:
    act, is_handed = state.order.act, state.phase == "handed"
    if state.pending or state.phase in ("questioning", "handed"):
        instruction = (state.pending or state.recent[-1]).words
    else:
        instruction = say("I’m waiting for you.") if state.is_held else WAITING[state.phase]
    return StepView(
        number=state.steps + 1,
        kind="manual" if is_handed else "action",
        instruction=words(instruction),
        phase="ready" if is_handed or state.phase in ("asking", "questioning") else "checking",
        action=act.action if act else "other",
        highlight=act.control.ref if act and act.control else None,
    )


def _with_picture_request(view: StepView, task: Task) -> StepView:
    if ref := pictures.wanted_control(task):
        return view.replace(describe=ref, blurred=blurred_parts(task.team_id, task.site.origins) or None)
    return view


def _approval_view(approval: Approval) -> Approval:
    question = approval.question and words(approval.question)
    return approval.replace(
        words=words(approval.words), details=list(map(words, approval.details)), question=question
    )


def _pilot_view(task: Task) -> PilotView:
    state, order = task.state, task.state.order
    if state.is_held:
        return PilotView(status="held", reason=state.reason and words(state.reason))
    if state.phase == "asking":
        return PilotView(status="asking", approval=order.approval and _approval_view(order.approval))
    if state.phase in ("handed", "questioning"):
        handover = order.handover or QUESTION
        return PilotView(status="handed", handover=handover.replace(words=words(handover.words)))
    act = order.act if state.phase == "acting" else None
    return PilotView(status="working", act=act and act.replace(id=f"{task.pk}.{act.id}"))
