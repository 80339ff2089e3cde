"""The threads on which sockets' database work runs."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import close_old_connections, connection

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# A call's mean CPU time is taken over about this many calls.
SAMPLES = 50
POLL_SECONDS = 0.002


class ThreadPool:
    """Runs functions in threads, and knows when it has time to spare for new work."""

    def __init__(self, threads: int) -> None:
        self._executor, self._free_threads = ThreadPoolExecutor(threads), threads
        self._mean_cpu = self._last_activity = 0.0
        self._waiting = deque[object]()

    async def __call__(
        self, function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        call, loop = partial(function, *args, **kwargs), asyncio.get_running_loop()
        self._free_threads, self._last_activity = self._free_threads - 1, time.monotonic()
        try:
            return await loop.run_in_executor(self._executor, self._run, call)
        finally:
            self._free_threads, self._last_activity = self._free_threads + 1, time.monotonic()

    async def wait_until_idle(self, seconds: float) -> bool:
        """Wait in turn until no call has begun or ended for as long as two take. Return False on a timeout.

        Such pauses get rare well before the processor is fully used, whatever its speed.
        """
        self._waiting.append(ticket := object())
        deadline = time.monotonic() + seconds
        try:
            while (now := time.monotonic()) < deadline:
                left = self._last_activity + 2 * self._mean_cpu - now
                if left <= 0 and self._free_threads > 0 and self._waiting[0] is ticket:
                    return True
                await asyncio.sleep(max(left, POLL_SECONDS) * (1 + self._waiting.index(ticket)))
            return False
        finally:
            self._waiting.remove(ticket)

    def _run(self, call: Callable[[], _Result]) -> _Result:
        began = time.thread_time()
        try:
            return call()
        finally:
            self._mean_cpu += (time.thread_time() - began - self._mean_cpu) / SAMPLES
            if connection.vendor != "sqlite":
                close_old_connections()  # A connection to PostgreSQL has to go back to its pool.


# One thread computes while the others wait for the database. More would only contend for the GIL.
in_thread = ThreadPool(2 if connection.vendor == "sqlite" else 4)
# For pictures and very large screens, which would hold up everyone's steps.
in_slow_thread = ThreadPool(8)
