"""Saves the schedules of procedures and batches, and starts their runs when they are due."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from automation.batches.models import Batch, BatchRow
from automation.batches.services import batches
from automation.batches.services import inputs as batch_inputs
from automation.calls.models import RunSchedule, ServerRun
from automation.calls.services import server_runs
from automation.calls.services.arguments import read_arguments
from automation.schedules.services.schedules import next_time, schedule_next_job
from core.errors import Conflict, Forbidden, Invalid, Refusal
from core.messages import say, sentences
from guidance.runs.models import Execution
from infra.jobs.services import JobKind
from procedures.folder_limits import may_edit, readers_of, require_editor_of
from procedures.services.includes import expand_steps
from teams import activity
from teams.models import Membership
from teams.notifications.services import mail

DUE = JobKind("calls.run_if_due")


@transaction.atomic
def save(member: Membership, schedule: RunSchedule | None, **fields: Any) -> RunSchedule:
    """Create or change a schedule. It runs as whoever saved it last, since they vouch for its inputs."""
    member.require_editor()
    rows = RunSchedule.objects.select_for_update()
    schedule = rows.get(pk=schedule.pk) if schedule else RunSchedule(team=member.team)
    if schedule.procedure_id:
        require_editor_of(member, schedule.procedure)
    for name, value in fields.items():
        setattr(schedule, name, value)
    if batch := schedule.batch:
        schedule.procedure, schedule.origin, schedule.inputs = batch.procedure, batch.origin, {}
    elif not schedule.procedure_id:
        raise Invalid(say("Give a procedure or a batch."), field="procedure")
    require_editor_of(member, schedule.procedure)
    server_runs.require_runnable(member, schedule.procedure, Execution.Starter.SCHEDULE, schedule.origin)
    if batch:
        batches.require_own(member, batch)
        if missing := batch_inputs.missing_choice(batch, batch_inputs.input_specs(batch.procedure)):
            raise Invalid(missing, field="batch")
    elif (given := read_arguments(expand_steps(schedule.procedure.current), schedule.inputs)).files:
        raise Invalid(say("A schedule keeps no file."), field=f"inputs.{min(given.files)}")
    else:
        schedule.inputs = given.texts
    line = _activity_line(schedule)
    schedule.member, schedule.next_at, schedule.problem = member, next_time(schedule, timezone.now()), ""
    schedule.save()
    schedule_next_job(DUE, schedule)
    activity.log(member, activity.Kind.ACCESS, line, schedule.procedure)
    return schedule


@transaction.atomic
def delete(member: Membership, schedule: RunSchedule) -> None:
    require_editor_of(member, schedule.procedure)
    line = say("ended the scheduled runs of “{title}”.", title=schedule.procedure)
    activity.log(member, activity.Kind.ACCESS, line)
    DUE.cancel(schedule)
    schedule.delete()


@transaction.atomic
def run_now(member: Membership, schedule: RunSchedule) -> ServerRun:
    require_editor_of(member, schedule.procedure)
    server_runs.require_runnable(member, schedule.procedure, Execution.Starter.SCHEDULE, schedule.origin)
    schedule = RunSchedule.objects.select_for_update().get(pk=schedule.pk)
    return _open_run(schedule) or _start(schedule)


@transaction.atomic
def run_if_due(schedule_id: UUID) -> None:
    """Start a run if one is due; a restarted server may call early. Missed times make one run."""
    schedule, now = RunSchedule.objects.select_for_update().filter(pk=schedule_id).first(), timezone.now()
    if schedule is None:
        return
    if schedule.next_at and schedule.next_at <= now:
        problem = _try_to_start(schedule)
        if problem and problem != schedule.problem and readers_of(schedule.procedure, [schedule.member]):
            mail.send(
                schedule.member, "run", schedule.get_absolute_url(), title=schedule.procedure, text=problem
            )
        schedule.next_at, schedule.problem = next_time(schedule, now), problem
        schedule.save(update_fields=["next_at", "problem"])
    schedule_next_job(DUE, schedule)


def _activity_line(schedule: RunSchedule) -> str:
    title, is_new = schedule.procedure, schedule._state.adding
    if is_new and schedule.approves:
        return say("scheduled runs that change data of “{title}”.", title=title)
    if is_new:
        return say("scheduled runs of “{title}”.", title=title)
    if schedule.approves:
        return say("changed the schedule of runs that change data of “{title}”.", title=title)
    return say("changed the schedule of runs of “{title}”.", title=title)


def _try_to_start(schedule: RunSchedule) -> str:
    if _open_run(schedule):
        return say("It did not start, since its last run had not ended.")
    try:
        with transaction.atomic():
            _start(schedule)
    except Refusal as refusal:
        return sentences(say("It did not start."), refusal.message)
    return ""


def _open_run(schedule: RunSchedule) -> ServerRun | None:
    return schedule.runs.exclude(status=ServerRun.Status.ENDED).filter(execution__status="running").first()


def _start(schedule: RunSchedule) -> ServerRun:
    member, starter, batch = schedule.member, Execution.Starter.SCHEDULE, schedule.batch
    if not (may_edit(member, schedule.procedure.folder_id) and member.is_active and member.user.is_active):
        raise Forbidden(say("Whoever scheduled it is no longer an editor."))
    if batch is None:
        given = {"inputs": schedule.inputs, "origin": schedule.origin, "approve": schedule.approves}
        return server_runs.start(member, schedule.procedure, starter=starter, schedule=schedule, **given)
    server_runs.require_runnable(member, schedule.procedure, starter, schedule.origin)
    if batch.status == Batch.Status.RUNNING:
        raise Conflict(say("The batch is under way."))
    if not batch.rows.filter(status=BatchRow.Status.WAITING).exists():
        if not schedule.repeats_rows:
            raise Conflict(say("The batch has no row left to do."))
        batch = batches.copy_with_rows(batch)
    batches.start(member, batch, batches.ON_SERVER)
    if run := server_runs.queue_row(member, batch, schedule=schedule, approves=schedule.approves):
        return run
    raise Conflict(batch.reason or say("The batch has no row left to do."))
