import os
import signal
from pathlib import Path

import pytest

from infra.worker_process import WorkerProcess
from tests.support.processes import wait_for


def has_ended(pid):
    status = Path(f"/proc/{pid}/status")
    return not status.exists() or "zombie" in status.read_text()


def test_the_child_is_reused_ends_when_idle_and_starts_again():
    call = WorkerProcess(idle_seconds=2)
    first = call(os.getpid)
    assert os.getpid() != first == call(os.getpid)
    wait_for(lambda: has_ended(first))
    assert call(os.getpid) != first


def test_a_killed_child_is_replaced_and_an_error_is_passed_on():
    call = WorkerProcess(idle_seconds=5)
    os.kill(call(os.getpid), signal.SIGKILL)
    with pytest.raises(RuntimeError, match="invalid literal"):
        call(int, "many")
    assert call(int, "7") == 7
