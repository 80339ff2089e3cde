"""Runs a threaded Celery worker for each queue, and a sweeper that finds overdue jobs."""

import logging
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.concurrency.thread import TaskPool
from celery.worker import WorkController, state
from django.conf import settings
from django.db import Error, connections

from infra.jobs import services
from infra.jobs.models import Queue

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2

_exiting_soon, _stopping = threading.Event(), threading.Event()


def will_exit_soon() -> bool:
    """Whether this process is stopping or is a short command, and so should leave long jobs to another."""
    return _exiting_soon.is_set()


def is_stopping() -> bool:
    return _stopping.is_set()


@contextmanager
def worker_in_background(
    queues: Collection[str] = tuple(Queue.values), *, exits_soon: bool = False, grace: float = 3
) -> Iterator[None]:
    """Run jobs during the block. One that outlasts it by `grace` seconds keeps its row and is run again."""
    (_exiting_soon.set if exits_soon else _exiting_soon.clear)()
    _stopping.clear()
    services.load_handlers()
    for queue in queues:
        threading.Thread(target=_create_worker(queue).start, name=queue, daemon=True).start()
    threading.Thread(target=_sweep, args=[queues], name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        _exiting_soon.set()
        _stopping.set()
        services.wait_until(lambda: not services.running_jobs(), grace)
        state.should_terminate = 0  # type: ignore[assignment]  # The exit code, as Celery's own signal handler sets it.


class _Pool(TaskPool):
    def on_apply(self, *args: Any, **kwargs: Any) -> Any:
        """Drop a message that comes as the process ends, when no thread may start. Its job has a row."""
        return None if is_stopping() else super().on_apply(*args, **kwargs)


def _thread_count(queue: str) -> int:
    """Return how many jobs of the queue may run at once. One OCR job already takes half the cores."""
    return 1 if queue == Queue.OCR else settings.WORKER_THREADS


def _create_worker(queue: str) -> WorkController:
    """Create a worker for one queue. It needs its own app, since Celery sets the queues on the app."""
    app = Celery("stepmark", set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app.WorkController(
        queues=[queue],
        pool_cls=_Pool,
        concurrency=_thread_count(queue),
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )


def _sweep(queues: Collection[str]) -> None:
    """Wake idle threads for jobs whose message was lost, whose worker died, or whose time has come."""
    while not _stopping.is_set():
        try:
            services.renew_leases()
            services.enqueue_hourly_jobs()
            for queue in queues:
                idle = _thread_count(queue) - sum(each.queue == queue for each in services.running_jobs())
                for _ in services.due_jobs(queue).values("pk")[: max(idle, 0)]:
                    services.wake(queue)
        except Error as error:
            logger.warning("Could not sweep for lost jobs: %s", error)
        finally:
            connections.close_all()
        _stopping.wait(SWEEP_SECONDS)
