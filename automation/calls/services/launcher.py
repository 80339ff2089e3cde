"""The job that gives a run on the server its process, and a new one if that dies."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from automation.calls.models import ServerRun
from automation.calls.services import server_runs
from automation.calls.services.server_runs import LAUNCH, Status
from automation.runner import processes
from core import limits
from core.messages import say, say_count
from guidance.engine.observations import Restarted
from guidance.runs.services import browser_locks, executions

logger = logging.getLogger(__name__)

# A process that has not reported for this long is dead.
SILENCE = timedelta(seconds=20)
LOST = say("Its browser was lost after it had changed data, so it was not begun again.")


def launch(run_id: UUID) -> None:
    run = ServerRun.objects.filter(pk=run_id).exclude(status=Status.ENDED).first()
    if run is None:
        return
    silence = timezone.now() - (run.seen_at or run.created_at)
    if run.status == Status.WORKING and silence < SILENCE:
        # The process has outlived its worker, and goes on by itself.
        LAUNCH.schedule(run, processes.WAIT_SECONDS)
    elif run.execution.status != "running":
        server_runs.end(
            run, "" if run.execution.is_verified else say("It was stopped before it was verified.")
        )
    elif run.status == Status.ASKING:
        _keep_waiting(run, timedelta(hours=limits.APPROVAL_HOURS) - silence)
    elif refusal := server_runs.refusal_for(run):
        server_runs.end(run, refusal)
    else:
        with processes.free_browser() as is_free:
            if not is_free:
                LAUNCH.schedule(run, processes.WAIT_SECONDS)
            elif _claim(run):
                _supervise(run)


def _keep_waiting(run: ServerRun, left: timedelta) -> None:
    if left > timedelta():
        LAUNCH.schedule(run, left.total_seconds())
    else:
        server_runs.end(
            run,
            say_count(
                "Nobody approved it within {count} hour.",
                "Nobody approved it within {count} hours.",
                limits.APPROVAL_HOURS,
            ),
        )


@transaction.atomic
def _claim(run: ServerRun) -> bool:
    """Make this the run's only attempt, and take the run back to where a new browser can go on."""
    execution = run.execution
    execution.lock()
    seen = ServerRun.objects.filter(pk=run.pk, attempt=run.attempt, status=run.status)
    run.restarts += run.status == Status.WORKING
    run.attempt, run.status = run.attempt + 1, Status.WORKING
    if not seen.update(attempt=run.attempt, status=run.status, restarts=run.restarts, seen_at=timezone.now()):
        return False
    if run.attempt > 1:
        with executions.updating(execution):
            executions.apply(execution, Restarted())
            execution.browser, execution.screen, execution.baseline = "", None, None
        browser_locks.release(execution.pk)
    if execution.status != "running" or run.restarts > limits.SERVER_RUN_RESTARTS:
        server_runs.end(
            run,
            LOST
            if execution.status != "running"
            else say("Its process keeps dying. The server’s log says why."),
        )
        return False
    return True


def _supervise(run: ServerRun) -> None:
    own = server_runs.working(run)
    arguments = ["run", str(run.pk), f"--attempt={run.attempt}"]
    ended = processes.supervise(
        arguments,
        lambda: ServerRun.objects.filter(pk=run.pk, attempt=run.attempt).exists(),
        limits.SERVER_RUN_HOURS,
    )
    if "Traceback" in ended.log:
        logger.error("The run %s ended with %s:\n%s", run.execution_id, ended.code, ended.log)
    if ended.cause == "overdue":
        server_runs.end(
            run,
            say_count(
                "It took more than {count} hour.", "It took more than {count} hours.", limits.SERVER_RUN_HOURS
            ),
        )
    elif own.update(seen_at=timezone.now() - SILENCE):
        LAUNCH.enqueue(run)
