"""Runs a scheduled check as `stepmark check --schedule`."""

import logging
from uuid import UUID

from automation.checks.models import Check
from automation.checks.services import checks
from automation.runner import processes
from automation.schedules.services.schedules import LAUNCH
from core import limits
from core.messages import say

logger = logging.getLogger(__name__)

PROBLEMS = {
    "interrupted": checks.INTERRUPTED,
    "overdue": checks.OVERDUE,
    None: say("Its process ended early. The server’s log says why."),
}


def launch(check_id: UUID) -> None:
    check = Check.objects.filter(pk=check_id, finished_at=None).first()
    if check is None:
        return
    if check.status == Check.Status.RUNNING:
        # Its worker has died. What it may have written must not be written again.
        checks.end(check, checks.INTERRUPTED)
        return
    with processes.free_browser() as is_free:
        if is_free:
            _supervise(check)
        else:
            LAUNCH.schedule(check, processes.WAIT_SECONDS)


def _supervise(check: Check) -> None:
    own = Check.objects.filter(pk=check.pk)
    arguments = ["check", f"--schedule={check.schedule_id}", f"--waiting={check.pk}"]
    ended = processes.supervise(
        arguments, lambda: own.exclude(status=Check.Status.STOPPED).exists(), limits.CHECK_HOURS
    )
    checks.end(check, PROBLEMS[ended.cause])
    if "Traceback" in ended.log or own.filter(problem=PROBLEMS[None]).exists():
        logger.error("The check %s ended with %s:\n%s", check.pk, ended.code, ended.log)
