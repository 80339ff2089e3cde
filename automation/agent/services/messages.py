"""The socket's messages about a task. They are a run's messages, and go to its run while it delegates."""

from uuid import UUID

from automation.agent.engine import transitions, writes
from automation.agent.models import Task
from automation.agent.services import delegation, pictures, tasks
from automation.agent.services.task_views import build_view
from core.errors import Conflict, Forbidden, Invalid
from core.messages import say
from core.protocol import messages
from core.protocol.run_view import RunView
from core.screen.masking import mask_named_secrets
from core.screen.urls import origin_matches
from guidance.engine.observations import Tick
from guidance.runs.client import Client
from guidance.runs.models import Execution
from guidance.runs.services import browser_locks, dispatch, executions
from recorder.images import read_data_url
from teams.models import Membership
from teams.services.sites import require_recordable

MESSAGE_IDS_KEPT = 50


def is_own_task(member: Membership, task_id: UUID) -> bool:
    return Task.objects.filter(pk=task_id, team=member.team_id, user=member.user_id).exists()


def start(member: Membership, message: messages.StartTask, client: Client) -> RunView:
    task = tasks.start(
        member, message.goal, message.url, request_id=message.id, client=client, secrets=message.secrets
    )
    return receive(member, task.pk, None, client).replace(reply_to=message.id)


def receive(
    member: Membership, task_id: UUID, message: messages.RunMessage | Tick | None, client: Client
) -> RunView:
    shot = message.screenshot if isinstance(message, messages.DescribeControl) else None
    picture = read_data_url(shot) if shot else None
    with tasks.locked_update(task_id) as task:
        if task.status == "running" and message:
            if isinstance(message, messages.DescribeControl):
                pictures.keep(task, message, picture)
            _deliver(member, task, message, client)
        delegation.resume_after_run(member, task)
    view = build_view(task, member).replace(reply_to=getattr(message, "id", None))
    return browser_locks.restrict_view(client.browser, view, holder=(view.task and view.task.run) or task.pk)


def _deliver(member: Membership, task: Task, message: messages.RunMessage | Tick, client: Client) -> None:
    if isinstance(message, messages.PressButton) and message.button in ("auto", "do"):
        _take_browser(member, task, client)
    is_for_task = isinstance(message, messages.Remark) or getattr(message, "button", None) == "stop"
    if task.run and task.state.phase == "delegating" and not is_for_task:
        _forward(member, task.run, message, client)
    elif isinstance(message, Tick):
        task.state = transitions.on_timeout(task.state) if message.step == task.state.steps else task.state
    elif isinstance(message, messages.ReportScreen):
        _on_screen(task, message)
    elif message.id not in task.state.heard and not isinstance(message, messages.ResumeRun):
        _on_message(member, task, message, client)
        task.state = task.state.replace(heard=[*task.state.heard, message.id][-MESSAGE_IDS_KEPT:])


def _take_browser(member: Membership, task: Task, client: Client) -> None:
    if refusal := tasks.refusal_for(task):
        raise Forbidden(refusal, field="button")
    if client.acting_browser(field="button") != task.browser:
        raise Conflict(say("This task is being done in another browser."), field="button")
    if task.state.phase != "delegating":
        browser_locks.acquire(member, task.browser, task.pk)
    task.state = transitions.on_press(task.state, "auto")


def _forward(member: Membership, run: Execution, message: messages.RunMessage | Tick, client: Client) -> None:
    if isinstance(message, Tick):
        executions.report(run, message)
    else:
        dispatch.deliver(member, run, message, client)
        executions.delete_unused_screens(run)


def _on_screen(task: Task, message: messages.ReportScreen) -> None:
    is_known = message.changes and message.changes.base == task.screen_message
    screen = message.whole(task.screen if is_known else None)
    if not any(origin_matches(origin, screen.url) for origin in task.site.origins):
        raise Invalid(say("This page is not on the task’s site."), field="screen.url")
    require_recordable(task.team_id, screen.url, field="screen.url")
    tasks.keep_screen(task, screen, message.id)
    state = task.state
    last = task.steps.filter(number=state.steps).first() if state.phase in ("checking", "thinking") else None
    task.state = transitions.on_screen(state, last.screen if last else None, screen)


def _on_message(member: Membership, task: Task, message: messages.RunMessage, client: Client) -> None:
    state = task.state
    match message:
        case messages.ReportResult():
            number = message.act.removeprefix(f"{task.pk}.")
            task.state = transitions.on_result(
                state,
                number,
                message.outcome,
                message.reason_as_message,
                is_observed="effects" in client.capabilities,
            )
            if task.state.phase == "delegating":
                task.state = delegation.start_autopilot(member, task, task.state)
        case messages.ReportEffects():
            task.state = writes.on_effects(state, message.cause.removeprefix(f"{task.pk}."), message.effects)
        case messages.ReportHeld():
            task.state = writes.on_held(state, message.requests, has_escaped=message.has_escaped)
        case messages.PressButton():
            task.state = transitions.on_press(state, message.button, message.approval)
        case messages.Remark() if message.text.strip():
            task.state = transitions.on_remark(state, mask_named_secrets(message.text.strip()))
        case messages.ReportAction(implied=False) if task.screen:
            if control := task.screen.element_with(message.ref):
                task.state = transitions.on_persons_action(state, message.action, control, message.key)
