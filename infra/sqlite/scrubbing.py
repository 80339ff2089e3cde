"""Removes what is left of deleted and overwritten rows from SQLite's files."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from django.db import connection

from core.errors import Conflict
from infra.sqlite import scrubber


def scrub_database(while_waiting: Callable[[], object] = lambda: None) -> None:
    if connection.vendor != "sqlite" or connection.in_atomic_block or connection.is_in_memory_db():  # type: ignore[attr-defined]
        return
    command = [sys.executable, "-P", "-m", scrubber.__name__, str(connection.settings_dict["NAME"])]
    with subprocess.Popen(command) as process:
        while process.returncode is None:
            while_waiting()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    if process.returncode == scrubber.BLOCKED_EXIT_CODE:
        raise Conflict("A long read, such as a backup’s, keeps old pages in the database’s log.")
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
