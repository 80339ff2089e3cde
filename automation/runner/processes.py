"""Runs a headless command in a process of its own, for a job.

There a browser that hangs can be killed, and its work does not slow the server's threads.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from automation.runner.browser import temporary_folder
from core import limits
from infra.jobs import worker
from infra.jobs.services import keep_lease

POLL_SECONDS = 1
LEASE_EVERY_SECONDS = 30
# Time before trying again for a free browser.
WAIT_SECONDS = 10
# Time for a process to close its browser.
GRACE_SECONDS = 5
COMMAND = [sys.executable, "-P", "-c", "from config.cli import main; main()"]

Cause = Literal["interrupted", "overdue"]

_browsers = threading.BoundedSemaphore(limits.CHECKS_AT_ONCE)


class Exit(NamedTuple):
    cause: Cause | None
    """Why the process was ended, unless it ended by itself or was no longer wanted."""
    code: int
    log: str


@contextmanager
def free_browser() -> Iterator[bool]:
    """Yield whether this worker may start another browser, and keep its place meanwhile."""
    is_free = not worker.will_exit_soon() and _browsers.acquire(blocking=False)
    try:
        yield is_free
    finally:
        if is_free:
            _browsers.release()


def supervise(arguments: Sequence[str], is_wanted: Callable[[], bool], hours: float) -> Exit:
    # The browser's profile has the login, and a process that is killed would leave it behind.
    with temporary_folder() as folder:
        log = Path(folder, "log")
        with log.open("wb") as errors:
            child = subprocess.Popen(
                [*COMMAND, *arguments],
                env=_environment() | {"TMPDIR": folder},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
        try:
            cause = _wait_for(child, is_wanted, hours)
        finally:
            _terminate(child)
        return Exit(cause, child.returncode, log.read_text(errors="replace"))


def _wait_for(child: subprocess.Popen[bytes], is_wanted: Callable[[], bool], hours: float) -> Cause | None:
    began = renewed = time.monotonic()
    while is_wanted():
        with suppress(subprocess.TimeoutExpired):
            child.wait(POLL_SECONDS)
            break
        if worker.will_exit_soon():
            return "interrupted"
        if (now := time.monotonic()) - began > hours * 3600:
            return "overdue"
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
    """Return the environment without the operator's login and secrets, which are not for teams' work."""
    return {
        name: value
        for name, value in os.environ.items()
        if name == "STEPMARK_SECRET_KEY" or not name.startswith(("STEPMARK_SECRET_", "STEPMARK_LOGIN"))
    }
