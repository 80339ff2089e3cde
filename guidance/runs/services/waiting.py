"""Ends a waiting step when its time is up."""

from uuid import UUID

from django.utils import timezone

from guidance.engine.commands import Command, StartTimer
from guidance.engine.observations import Expired
from guidance.runs.models import Execution
from guidance.runs.services import executions
from infra.jobs.services import JobKind

EXPIRE = JobKind("runs.end_wait")


def on_command(execution: Execution, command: Command) -> None:
    if isinstance(command, StartTimer):
        EXPIRE.cancel(execution)
        EXPIRE.schedule(execution, command.seconds)


def expire(execution_id: UUID) -> None:
    """Report the end of the latest timer. A restarted server may call this early."""
    if (execution := Execution.objects.filter(pk=execution_id, status="running").first()) is None:
        return
    with executions.updating(execution):
        if not (execution.status == "running" and execution.state.attempt.is_timed):
            return
        entries = execution.log.reverse().values_list("created_at", "commands").iterator()
        began, timer = next((at, each) for at, own in entries for each in own if each["kind"] == "timer")
        if (left := timer["seconds"] - (timezone.now() - began).total_seconds()) > 0:
            EXPIRE.schedule(execution, left)
        else:
            executions.apply(execution, Expired(step=timer["step"]))
