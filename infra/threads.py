"""The threads on which sockets' database work runs."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import close_old_connections, connection

from core import limits

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# The mean wait is taken over about this many calls, so that one pause of the database is no overload.
SAMPLES = 100


class ThreadPool:
    """Runs functions in threads, and knows how long they have lately waited for one."""

    def __init__(self, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads)
        self._mean_wait = self._last_start = 0.0

    @property
    def is_overloaded(self) -> bool:
        return self._mean_wait > limits.SOCKET_QUEUE_SECONDS and time.monotonic() - self._last_start < 1

    async def __call__(
        self, function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        call, loop = partial(function, *args, **kwargs), asyncio.get_running_loop()
        return await loop.run_in_executor(self._executor, self._run, call, time.monotonic())

    def _run(self, call: Callable[[], _Result], queued_at: float) -> _Result:
        self._last_start = time.monotonic()
        wait = min(self._last_start - queued_at, 4 * limits.SOCKET_QUEUE_SECONDS)
        self._mean_wait += (wait - self._mean_wait) / SAMPLES
        try:
            return call()
        finally:
            if connection.vendor != "sqlite":
                close_old_connections()  # A connection to PostgreSQL has to go back to its pool.


# One thread computes while the others wait for the database. More would only contend for the GIL.
in_thread = ThreadPool(2 if connection.vendor == "sqlite" else 4)
# For pictures and very large screens, which would hold up everyone's steps.
in_slow_thread = ThreadPool(8)
