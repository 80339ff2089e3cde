"""A job is a row. A message only wakes a worker, which then takes whichever job's turn it is."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from celery import current_app
from django.apps import apps
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from core import limits
from core.errors import Conflict
from infra.jobs.models import Job, Queue
from infra.models import TeamOwned

logger = logging.getLogger(__name__)

WORK_TASK = "stepmark.work"
POLL_SECONDS = 0.05

Handler = Callable[[UUID], None]
_handlers: dict[str, Handler] = {}
_chores: list["JobKind"] = []
# Of this process: when each running job last got on, and for each queue the team that was served last.
_progress: dict[Job, float] = {}
_served: dict[str, UUID] = {}
_current: ContextVar[Job | None] = ContextVar("job", default=None)


@dataclass(frozen=True)
class JobKind:
    name: str
    """It is stored, so it never changes."""
    queue: Queue = Queue.GENERAL

    def done_by(self, handler: Handler) -> "JobKind":
        """The handler must be safe to repeat."""
        _handlers[self.name] = handler
        return self

    def done_hourly_by(self, handler: Handler) -> None:
        """For each team, whose id it is given."""
        _chores.append(self.done_by(handler))

    def enqueue(self, subject: Model) -> None:
        """The row commits with the caller's transaction, and a worker is woken after that."""
        self.schedule(subject, 0)
        transaction.on_commit(lambda: wake(self.queue))

    def reserve(self, subject: Model) -> Callable[[], None]:
        """Return a function that does the job in this thread. A worker takes over if this process dies."""
        return partial(run, self.schedule(subject, limits.JOB_LEASE_SECONDS).pk)

    def schedule(self, subject: Model, seconds: float) -> Job:
        """The sweeper wakes a worker then, or an embedded server as soon as it is restarted."""
        return Job.objects.create(
            team_id=subject.team_id if isinstance(subject, TeamOwned) else subject.pk,
            kind=self.name,
            queue=self.queue,
            subject=subject.pk,
            due_at=_after(seconds),
        )

    def cancel(self, subject: TeamOwned) -> None:
        """Those that have not begun."""
        Job.objects.filter(kind=self.name, subject=subject.pk).exclude(status=Job.Status.RUNNING).delete()


def keep_lease() -> None:
    """Note that this thread's job, if it has one, is getting on. Long work calls this every few seconds."""
    if (job := _current.get()) is None:
        return
    _progress[job] = time.monotonic()
    # A process that is no worker has no sweeper to renew it.
    if job.due_at < _after(limits.JOB_LEASE_SECONDS / 2):
        job.due_at = _after(limits.JOB_LEASE_SECONDS)
        Job.objects.filter(pk=job.pk, attempts=job.attempts).update(due_at=job.due_at)


def due_in(queue: str) -> QuerySet[Job]:
    """With those whose worker has died."""
    return Job.objects.filter(queue=queue, due_at__lte=timezone.now()).exclude(status=Job.Status.FAILED)


def run_next(queue: str) -> bool:
    """Teams take turns, so that none waits for another's backlog. False if nothing is due."""
    due = due_in(queue).order_by("team_id", "due_at").values_list("pk", "team_id")
    last = _served.get(queue)
    if (found := (last and due.filter(team_id__gt=last).first()) or due.first()) is None:
        return False
    job_id, _served[queue] = found
    run(job_id)
    return True


def run(job_id: UUID) -> None:
    """Take the lease and do the work. Does nothing if the job is done or someone else has it."""
    row = Job.objects.filter(pk=job_id)
    free = Q(status=Job.Status.WAITING) | Q(status=Job.Status.RUNNING, due_at__lte=timezone.now())
    lease = _after(limits.JOB_LEASE_SECONDS)
    claimed = row.filter(free).update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, due_at=lease)
    if not claimed or (taken := row.first()) is None:
        return
    _progress[taken], outer = time.monotonic(), _current.set(taken)
    try:
        if taken.attempts > limits.JOB_ATTEMPTS:
            raise RuntimeError("Its worker stopped every time it ran.")
        _handlers[taken.kind](taken.subject)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d", taken, taken.attempts)
        row.filter(attempts=taken.attempts).update(
            status=Job.Status.WAITING if taken.attempts < limits.JOB_ATTEMPTS else Job.Status.FAILED,
            due_at=_after(2**taken.attempts),
            error=repr(error),
        )
    else:
        row.delete()
    finally:
        _progress.pop(taken, None)
        _current.reset(outer)


def running_here() -> list[Job]:
    return list(_progress)


def renew_leases() -> None:
    """Of this process's jobs, but for those that are stuck."""
    stuck_since = time.monotonic() - limits.JOB_STUCK_SECONDS
    if alive := [each.pk for each, moment in list(_progress.items()) if moment > stuck_since]:
        Job.objects.filter(pk__in=alive, status=Job.Status.RUNNING).update(
            due_at=_after(limits.JOB_LEASE_SECONDS)
        )


def release_leases() -> None:
    """For the only worker there is, as it starts: whoever held a lease is gone."""
    Job.objects.exclude(status=Job.Status.FAILED).update(status=Job.Status.WAITING, due_at=timezone.now())


def begin_chores() -> None:
    """Of all the workers that call this in an hour, the first does it."""
    for kind in _chores:
        if cache.add(f"chore:{kind.name}", True, 3600):
            teams = apps.get_model("teams.Team").objects.exclude(
                pk__in=Job.objects.filter(kind=kind.name).values("team")
            )
            Job.objects.bulk_create(
                Job(team=each, kind=kind.name, queue=kind.queue, subject=each.pk) for each in teams
            )


def retry(failed: Job) -> None:
    row = Job.objects.filter(pk=failed.pk, status=Job.Status.FAILED)
    if not row.update(status=Job.Status.WAITING, attempts=0, error="", due_at=timezone.now()):
        raise Conflict("Only a job that has failed can be retried.")


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    """For what a job will store."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return met


def wake(queue: str) -> None:
    try:
        current_app.send_task(WORK_TASK, args=[str(queue)], queue=str(queue), ignore_result=True, retry=False)
    except OperationalError as error:
        logger.warning("The queue cannot be reached (%s). Its jobs wait in the database.", error)


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)
