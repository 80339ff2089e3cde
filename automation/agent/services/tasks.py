"""Starting and stopping a task, and storing each change together with its steps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from automation.agent.engine import transitions
from automation.agent.engine.state import State
from automation.agent.models import Task
from automation.agent.services import budgets
from core.errors import Conflict, Forbidden, Invalid, NotFound
from core.messages import say
from core.screen.elements import Screen
from core.screen.masking import mask_named_secrets
from core.screen.urls import origin_of
from guidance.engine.observations import Pressed
from guidance.runs.client import Client
from guidance.runs.services import browser_locks, executions, permissions
from infra.channel_layer import broadcast
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from infra.llm import gateway
from recorder.services.screenshots import discard_unused
from teams.models import Membership, Site
from teams.services.sites import require_recordable

THINK = JobKind("agent.think", Queue.LIVE)


@transaction.atomic
def start(
    member: Membership, goal: str, url: str, *, request_id: str, client: Client, secrets: Sequence[str] = ()
) -> Task:
    browser = client.acting_browser(field="type")
    if started := Task.objects.filter(team=member.team, user=member.user, request_id=request_id).first():
        return started
    if not goal.strip():
        raise Invalid(say("Say what is to be done."), field="goal")
    require_recordable(member.team_id, url, field="url")
    covering = [site for site in Site.objects.filter(team=member.team) if site.covers(url)]
    if not covering:
        raise Invalid(say("This page is on none of your team’s sites."), field="url")
    site = max(covering, key=lambda each: origin_of(url) in each.origins)
    permissions.require(member, "agent", [site])
    if not gateway.is_configured():
        raise Conflict(say("The agent needs a model, and this server has none."))
    if budgets.get_spending(member.team_id).is_spent:
        raise Forbidden(budgets.SPENT)
    task = Task.objects.create(
        team=member.team,
        user=member.user,
        request_id=request_id,
        site=site,
        origin=origin_of(url),
        goal=mask_named_secrets(goal.strip()),
        browser=browser,
        capabilities=" ".join(client.capabilities),
        snapshot=State(secrets=list(secrets)).as_json(),
    )
    browser_locks.acquire(member, browser, task.pk)
    return task


@contextmanager
def locked_update(task_id: UUID) -> Iterator[Task]:
    """Lock the task while the caller sets its state, then store it and queue a model call if one is due."""
    with transaction.atomic():
        if (task := Task.objects.select_for_update().filter(pk=task_id).first()) is None:
            raise NotFound(say("There is no task with this id."), field="execution")
        before = task.state
        if before.is_working and (refusal := refusal_for(task)):
            task.state = before.hold(refusal)
        yield task
        store(task, before)


def store(task: Task, before: State) -> None:
    state = task.state
    if state == before:
        return
    _store_steps(task, before)
    if state.status != "running":
        task.finished_at = timezone.now()
    if state.is_working:
        browser_locks.renew(task.pk)
    else:
        browser_locks.release(task.pk)
    if task.run and (state.pending is None or state.status != "running"):
        executions.report(task.run, Pressed(button="stop"))
        if last := task.run.screen:
            keep_screen(task, last.screen, last.message_id)
        task.revision, task.run = task.revision + task.run.revision, None
    if state.status == "stopped":
        _forget_screens(task)
    task.snapshot, task.status, task.revision = state.as_json(), state.status, task.revision + 1
    task.save(update_fields=["snapshot", "status", "revision", "run", "finished_at"])
    if state.is_working and state.phase == "thinking" and state.turn != before.turn:
        THINK.enqueue(task)
    message = {"type": "run.changed", "execution": str(task.pk), "revision": task.shown_revision}
    transaction.on_commit(lambda: broadcast(executions.group_of(task.pk), message))


def keep_screen(task: Task, screen: Screen, message_id: str = "") -> None:
    task.screen, task.screen_data, task.screen_message = screen, screen.as_json(), message_id
    task.save(update_fields=["screen_data", "screen_message"])


def stop(task_id: UUID) -> None:
    with locked_update(task_id) as task:
        if task.status == "running":
            task.state = transitions.on_press(task.state, "stop")


def hold_forbidden(team_id: UUID) -> None:
    """Hold the tasks that have lost their permission, without waiting for their next message."""
    for task_id in Task.objects.filter(team=team_id, status="running").values_list("pk", flat=True):
        with locked_update(task_id):
            pass


def refusal_for(task: Task) -> str | None:
    member = task.member
    return (
        permissions.refusal(member, "agent", [task.site])
        if member
        else say("You are no longer in this team.")
    )


def _store_steps(task: Task, before: State) -> None:
    for step in task.state.recent:
        if step.number > before.steps:
            task.steps.create(
                team_id=task.team_id,
                number=step.number,
                data=step.as_json(),
                screen_data=task.screen_data if step.has_touched_the_page or step.tool == "wait" else None,
                is_a_deed=step.has_touched_the_page or step.outcome == "handed",
                is_a_write=step.may_have_written,
                run=task.run if step.tool == "use_procedure" else None,
            )
        elif step not in before.recent:
            task.steps.filter(number=step.number).update(data=step.as_json())


def _forget_screens(task: Task) -> None:
    """Delete a stopped task's screens, which were kept only to make a draft from."""
    task.steps.update(screen_data=None)
    screenshots = [each.screenshot for each in task.pictures.all() if each.screenshot]
    task.pictures.all().delete()
    discard_unused(screenshots)
    Task.objects.filter(pk=task.pk).update(screen_data=None)
