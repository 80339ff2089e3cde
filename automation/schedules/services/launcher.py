"""Runs a scheduled check as `stepmark check --schedule`.

In a separate process, a browser that hangs can be killed, and its work does not slow the server's threads.
"""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from automation.checks.models import Check
from automation.checks.services import checks
from automation.schedules.services.schedules import LAUNCH
from core import limits
from infra.jobs import worker
from infra.jobs.services import keep_lease

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
LEASE_EVERY_SECONDS = 30
# Time before trying again for a free browser.
WAIT_SECONDS = 10
# Time for a process to close its browser.
GRACE_SECONDS = 5
COMMAND = [sys.executable, "-P", "-c", "from config.cli import main; main()", "check"]

_browsers = threading.BoundedSemaphore(limits.CHECKS_AT_ONCE)


def launch(check_id: UUID) -> None:
    check = Check.objects.filter(pk=check_id, finished_at=None).first()
    if check is None:
        return
    if check.status == Check.Status.RUNNING:
        # Its worker has died. What it may have written must not be written again.
        checks.end(check, checks.INTERRUPTED)
    elif worker.will_exit_soon() or not _browsers.acquire(blocking=False):
        LAUNCH.schedule(check, WAIT_SECONDS)
    else:
        try:
            _supervise(check)
        finally:
            _browsers.release()


def _supervise(check: Check) -> None:
    # The browser's profile has the login, and a process that is killed would leave it behind.
    with tempfile.TemporaryDirectory(prefix="stepmark-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as errors:
            child = subprocess.Popen(
                [*COMMAND, f"--schedule={check.schedule_id}", f"--waiting={check.pk}"],
                env=_environment() | {"TMPDIR": folder},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
        try:
            problem = _wait_for(child, check)
            checks.end(check, problem or "Its process ended early. The server’s log says why.")
        finally:
            _terminate(child)
        output = log.read_text(errors="replace")
        if "Traceback" in output or Check.objects.filter(pk=check.pk, problem__contains="log says").exists():
            logger.error("The check %s ended with %s:\n%s", check.pk, child.returncode, output)


def _wait_for(child: subprocess.Popen[bytes], check: Check) -> str | None:
    """Wait until the process ends or must be ended. Return the reason if it is overdue or interrupted."""
    began = renewed = time.monotonic()
    while Check.objects.filter(pk=check.pk).exclude(status=Check.Status.STOPPED).exists():
        with suppress(subprocess.TimeoutExpired):
            child.wait(POLL_SECONDS)
            break
        if worker.will_exit_soon():
            return checks.INTERRUPTED
        if (now := time.monotonic()) - began > limits.CHECK_HOURS * 3600:
            return checks.OVERDUE
        if now - renewed > LEASE_EVERY_SECONDS:
            renewed = now
            keep_lease()
    return None


def _terminate(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    child.kill()
    child.wait()


def _environment() -> dict[str, str]:
    """Return the environment without the operator's login and secrets, which are not for teams' checks."""
    return {
        name: value
        for name, value in os.environ.items()
        if name == "STEPMARK_SECRET_KEY" or not name.startswith(("STEPMARK_SECRET_", "STEPMARK_LOGIN"))
    }
