"""A Celery worker on threads, with the sweeper beside it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from celery.worker import state
from django.conf import settings
from django.db import DatabaseError, connections

from core.jobs.services import sweep

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
# A job that takes longer to finish keeps its row, and runs again after the restart.
SHUTDOWN_SECONDS = 3


@contextmanager
def worker_in_background(app: Celery) -> Iterator[None]:
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=settings.WORKER_THREADS,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    stopping = threading.Event()
    thread = threading.Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    threading.Thread(target=_sweep_until, args=[stopping], name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        state.should_terminate = 0  # type: ignore[assignment]  # The exit code, as Celery's own signal handler sets it.
        thread.join(SHUTDOWN_SECONDS)


def _sweep_until(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            sweep()
        except DatabaseError as error:
            logger.warning("Could not look for lost jobs: %s", error)
        finally:
            connections.close_all()
        stopping.wait(SWEEP_SECONDS)
