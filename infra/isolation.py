"""Runs a parser in a process of its own, so that no file can take the server's memory or time."""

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

_Result = TypeVar("_Result")

# Each parser's process is forked from one that has imported these once.
PRELOADED = ["procedures.imports.files", "automation.batches.sheets.tables"]
OUT_OF_MEMORY = f"Reading it takes more than {limits.PARSER_BYTES // limits.MB} MB of memory. Split it."


def run_isolated(
    parse: Callable[..., _Result], *arguments: object, while_waiting: Callable[[], object] = lambda: None
) -> _Result:
    """Return what `parse` returns, or raise its refusal. All three have to be picklable."""
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(PRELOADED)
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(theirs, parse, arguments), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            deadline = time.monotonic() + limits.PARSER_SECONDS
            while not ours.poll(1):
                if time.monotonic() > deadline:
                    raise TooLarge(f"Reading it takes longer than {limits.PARSER_SECONDS} s. Split it.")
                while_waiting()
            answer = ours.recv_bytes()
        except EOFError:  # A library in C or Rust aborts when it gets no memory.
            raise TooLarge(OUT_OF_MEMORY) from None
        finally:
            process.kill()
            process.join()
    # Only now, so that the two processes do not both hold it.
    result, error = pickle.loads(answer)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _answer(pipe: Any, parse: Callable[..., object], arguments: tuple[object, ...]) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSER_BYTES, limits.PARSER_BYTES))
        # It also has to end if the server that waits for it is killed.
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
        # A parser may take the lack of memory for damage.
        error = TooLarge(OUT_OF_MEMORY) if isinstance(refusal.__context__, MemoryError) else refusal
    except Exception:
        error = RuntimeError(traceback.format_exc())
    pipe.send((None, error))
