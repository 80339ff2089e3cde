"""Queues and runs jobs. A Celery message only wakes a worker, which takes the next job that is due."""

import functools
import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from celery import current_app
from django.apps import apps
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from kombu.exceptions import OperationalError

from core import limits
from core.errors import Conflict
from core.messages import say
from infra.jobs.models import Job, Queue
from infra.models import TeamOwned

logger = logging.getLogger(__name__)

WORK_TASK = "stepmark.work"
POLL_SECONDS = 0.05

Handler = Callable[[UUID], None]
_handlers: dict[str, Handler] = {}
_hourly_kinds: list["JobKind"] = []
# For this process: when each running job last made progress, and which team each queue served last.
_progress: dict[Job, float] = {}
_last_team: dict[str, UUID] = {}
_current: ContextVar[Job | None] = ContextVar("job", default=None)


@dataclass(frozen=True)
class JobKind:
    name: str
    """Stored in job rows, so it must never change."""
    queue: Queue = Queue.GENERAL

    def register(self, handler: Handler) -> "JobKind":
        """Set the function that does jobs of this kind. It must be safe to repeat."""
        _handlers[self.name] = handler
        return self

    def register_hourly(self, handler: Handler) -> None:
        """Set the function, and run it every hour with the id of each team."""
        _hourly_kinds.append(self.register(handler))

    def enqueue(self, row: Model) -> None:
        """Create a job in the caller's transaction, and wake a worker once that commits."""
        self.schedule(row, 0)
        transaction.on_commit(lambda: wake(self.queue))

    def reserve(self, row: Model) -> Callable[[], None]:
        """Create a job, and return a function that runs it here. If this process dies, a worker does."""
        return functools.partial(run, self.schedule(row, limits.JOB_LEASE_SECONDS).pk)

    def schedule(self, row: Model, seconds: float) -> Job:
        """Create a job that is due in `seconds`, or as soon as an embedded server restarts."""
        team_id = row.team_id if isinstance(row, TeamOwned) else row.pk
        return Job.objects.create(
            team_id=team_id, kind=self.name, queue=self.queue, subject=row.pk, due_at=_from_now(seconds)
        )

    def cancel(self, row: TeamOwned) -> None:
        """Delete the row's jobs of this kind, unless they are running."""
        Job.objects.filter(kind=self.name, subject=row.pk).exclude(status=Job.Status.RUNNING).delete()


@functools.cache
def load_handlers() -> dict[str, Handler]:
    """Import each app's `tasks`, and return the handlers by kind. A command that runs no job never does."""
    autodiscover_modules("tasks")
    return _handlers


def keep_lease() -> None:
    """Report that this thread's job, if any, is making progress. Long work calls this every few seconds."""
    if (job := _current.get()) is None:
        return
    _progress[job] = time.monotonic()
    # Outside a worker, no sweeper renews the lease.
    if job.due_at < _from_now(limits.JOB_LEASE_SECONDS / 2):
        job.due_at = _from_now(limits.JOB_LEASE_SECONDS)
        Job.objects.filter(pk=job.pk, attempts=job.attempts).update(due_at=job.due_at)


def due_jobs(queue: str) -> QuerySet[Job]:
    """Return the queue's jobs that are due, including those whose lease has expired."""
    return Job.objects.filter(queue=queue, due_at__lte=timezone.now()).exclude(status=Job.Status.FAILED)


def run_next(queue: str) -> bool:
    """Run one due job, and return whether there was one. Teams take turns, so no backlog blocks another."""
    due = due_jobs(queue).order_by("team_id", "due_at").values_list("pk", "team_id")
    last = _last_team.get(queue)
    if (found := (last and due.filter(team_id__gt=last).first()) or due.first()) is None:
        return False
    job_id, _last_team[queue] = found
    run(job_id)
    return True


def run(job_id: UUID) -> None:
    """Take the job's lease and run it, unless it is done or another worker holds the lease."""
    row = Job.objects.filter(pk=job_id)
    free = Q(status=Job.Status.WAITING) | Q(status=Job.Status.RUNNING, due_at__lte=timezone.now())
    lease = _from_now(limits.JOB_LEASE_SECONDS)
    claimed = row.filter(free).update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, due_at=lease)
    if not claimed or (taken := row.first()) is None:
        return
    _progress[taken], outer = time.monotonic(), _current.set(taken)
    try:
        if taken.attempts > limits.JOB_ATTEMPTS:
            raise RuntimeError("Its worker stopped every time it ran.")
        load_handlers()[taken.kind](taken.subject)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d", taken, taken.attempts)
        row.filter(attempts=taken.attempts).update(
            status=Job.Status.WAITING if taken.attempts < limits.JOB_ATTEMPTS else Job.Status.FAILED,
            due_at=_from_now(2**taken.attempts),
            error=repr(error),
        )
    else:
        row.delete()
    finally:
        _progress.pop(taken, None)
        _current.reset(outer)


def running_jobs() -> list[Job]:
    return list(_progress)


def renew_leases() -> None:
    """Extend the leases of this process's jobs, except those that have stopped making progress."""
    stuck_since = time.monotonic() - limits.JOB_STUCK_SECONDS
    if alive := [each.pk for each, moment in list(_progress.items()) if moment > stuck_since]:
        lease = _from_now(limits.JOB_LEASE_SECONDS)
        Job.objects.filter(pk__in=alive, status=Job.Status.RUNNING).update(due_at=lease)


def release_leases() -> None:
    """Make every unfinished job due now. Call it only as the sole worker starts, when no holder is alive."""
    Job.objects.exclude(status=Job.Status.FAILED).update(status=Job.Status.WAITING, due_at=timezone.now())


def enqueue_hourly_jobs() -> None:
    """Create the hourly jobs for each team, unless a worker has done so in the last hour."""
    load_handlers()
    for kind in _hourly_kinds:
        if cache.add(f"chore:{kind.name}", True, 3600):
            queued = Job.objects.filter(kind=kind.name).values("team")
            teams = apps.get_model("teams.Team").objects.exclude(pk__in=queued)
            jobs = [Job(team=each, kind=kind.name, queue=kind.queue, subject=each.pk) for each in teams]
            Job.objects.bulk_create(jobs)


def retry(failed: Job) -> None:
    row = Job.objects.filter(pk=failed.pk, status=Job.Status.FAILED)
    if not row.update(status=Job.Status.WAITING, attempts=0, error="", due_at=timezone.now()):
        raise Conflict(say("Only a job that has failed can be retried."))


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    """Poll until the condition holds or the time is up, and return whether it holds."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return met


def wake(queue: str) -> None:
    try:
        current_app.send_task(WORK_TASK, args=[str(queue)], queue=str(queue), ignore_result=True, retry=False)
    except OperationalError as error:
        logger.warning("The queue cannot be reached (%s). Its jobs wait in the database.", error)


def _from_now(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)
