import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)
# The pause after a failure, so that a lasting one does not fill the log.
RECOVERY_SECONDS = 1


@contextmanager
def repeating(work: Callable[[], object], pause: float) -> Iterator[None]:
    """Call `work` repeatedly on a thread. Failures, as when a display is unplugged, are only logged."""
    is_over = threading.Event()

    def loop() -> None:
        while not is_over.is_set():
            try:
                work()
            except Exception:
                logger.exception("%s failed.", work.__qualname__)
                is_over.wait(RECOVERY_SECONDS)
            is_over.wait(pause)

    thread = threading.Thread(target=loop, name=work.__qualname__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
