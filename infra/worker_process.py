"""A child process for work that needs much memory. It ends when it is idle, which gives the memory back."""

import multiprocessing
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class WorkerProcess:
    """Calls functions in the child, one at a time. Functions, arguments and results must pickle."""

    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds, self._lock = idle_seconds, threading.Lock()
        self._pipe: Any = None

    def __call__(
        self, function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        result: _Result
        with self._lock:
            try:
                result, error = self._ask((function, args, kwargs))
            except (EOFError, OSError):  # The child had ended, or was killed.
                result, error = self._ask((function, args, kwargs))
        if error:
            raise RuntimeError(error)
        return result

    def _ask(self, call: object) -> Any:
        pipe, self._pipe = self._pipe or self._start(), None
        pipe.send(call)
        answer, self._pipe = pipe.recv(), pipe
        return answer

    def _start(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_serve, args=(theirs, self._idle_seconds), daemon=True).start()
        return ours


def _serve(pipe: Any, idle_seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which closes the pipe.
    with suppress(EOFError, OSError):
        while pipe.poll(idle_seconds):
            function, args, kwargs = pipe.recv()
            answer: tuple[object, str | None]
            try:
                answer = function(*args, **kwargs), None
            except Exception:
                answer = None, traceback.format_exc()
            pipe.send(answer)
