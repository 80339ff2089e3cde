"""A Celery worker on threads for each queue, with the sweeper beside them."""

import logging
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from celery import Celery
from celery.worker import WorkController, state
from django.conf import settings
from django.db import Error, connections

from infra.jobs import services
from infra.jobs.models import Queue

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2

_leaving, _stopping = threading.Event(), threading.Event()


def is_leaving() -> bool:
    """This process is stopping, or is a command that soon will. A long job is better left to another."""
    return _leaving.is_set()


def is_stopping() -> bool:
    return _stopping.is_set()


@contextmanager
def worker_in_background(
    queues: Collection[str] = tuple(Queue.values), *, is_brief: bool = False, grace: float = 3
) -> Iterator[None]:
    """A job that needs more than `grace` seconds to finish keeps its row, and is done again."""
    (_leaving.set if is_brief else _leaving.clear)()
    _stopping.clear()
    for queue in queues:
        threading.Thread(target=_worker_for(queue).start, name=queue, daemon=True).start()
    threading.Thread(target=_sweep, args=[queues], name="sweeper", daemon=True).start()
    try:
        yield
    finally:
        _leaving.set()
        _stopping.set()
        services.wait_until(lambda: not services.running_here(), grace)
        state.should_terminate = 0  # type: ignore[assignment]  # The exit code, as Celery's own signal handler sets it.


def _threads_for(queue: str) -> int:
    """One reading takes half the cores."""
    return 1 if queue == Queue.OCR else settings.WORKER_THREADS


def _worker_for(queue: str) -> WorkController:
    """Which queues a worker takes from is a setting of its app."""
    app = Celery("stepmark", set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app.WorkController(
        queues=[queue],
        pool_cls="threads",
        concurrency=_threads_for(queue),
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )


def _sweep(queues: Collection[str]) -> None:
    """Wakes idle threads for jobs whose message was lost, whose worker died, or whose time has come."""
    while not _stopping.is_set():
        try:
            services.renew_leases()
            services.begin_chores()
            for queue in queues:
                idle = _threads_for(queue) - sum(each.queue == queue for each in services.running_here())
                for _ in services.due_in(queue).values("pk")[: max(idle, 0)]:
                    services.wake(queue)
        except Error as error:
            logger.warning("Could not look for lost jobs: %s", error)
        finally:
            connections.close_all()
        _stopping.wait(SWEEP_SECONDS)
