"""Runs a parser in its own process, so that no file can exhaust the server's memory or time."""

import io
import multiprocessing
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from core import limits
from core.errors import Refusal, TooLarge
from core.messages import say

_Result = TypeVar("_Result")

# Each parser's process is forked from one that has imported these once.
PRELOADED = ["procedures.imports.files", "automation.batches.sheets.tables", "recorder.ui_logs.events"]
OUT_OF_MEMORY = say(
    "Reading it takes more than {size} MB of memory. Split it.", size=limits.PARSER_BYTES // limits.MB
)


def run_isolated(
    parse: Callable[..., _Result], *arguments: object, while_waiting: Callable[[], object] = lambda: None
) -> _Result:
    """Return `parse(*arguments)`, or raise its refusal. Function, arguments and result must pickle."""
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(PRELOADED)
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_parse_in_child, args=(theirs, parse, arguments), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            deadline = time.monotonic() + limits.PARSER_SECONDS
            while not ours.poll(1):
                if time.monotonic() > deadline:
                    raise TooLarge(
                        say(
                            "Reading it takes longer than {seconds} s. Split it.",
                            seconds=limits.PARSER_SECONDS,
                        )
                    )
                while_waiting()
            answer = ours.recv_bytes()
        except EOFError:  # A library in C or Rust aborts when it gets no memory.
            raise TooLarge(OUT_OF_MEMORY) from None
        finally:
            process.kill()
            process.join()
    # Unpickle only after the child has ended, so that the result is not in memory twice.
    result, error = pickle.loads(answer)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _parse_in_child(pipe: Any, parse: Callable[..., object], arguments: tuple[object, ...]) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSER_BYTES, limits.PARSER_BYTES))
        # The CPU limit ends this process even if the server that waits for it is killed.
        resource.setrlimit(resource.RLIMIT_CPU, (limits.PARSER_SECONDS + 10,) * 2)
    error: Exception
    try:
        pickler = pickle.Pickler(output := io.BytesIO())
        pickler.fast = True  # Its memo would double a large result.
        pickler.dump((parse(*arguments), None))
        pipe.send_bytes(output.getbuffer())
        return
    except MemoryError:
        error = TooLarge(OUT_OF_MEMORY)
    except Refusal as refusal:
        # A parser may report a lack of memory as a damaged file.
        error = TooLarge(OUT_OF_MEMORY) if isinstance(refusal.__context__, MemoryError) else refusal
    except Exception:
        error = RuntimeError(traceback.format_exc())
    pipe.send((None, error))
