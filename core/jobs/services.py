import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from kombu.exceptions import OperationalError

from core import limits
from core.errors import Conflict
from core.jobs.models import Job
from core.teams.models import Membership, TeamOwned

logger = logging.getLogger(__name__)

RUN_TASK = "stepmark.run_job"
SWEEP_BATCH = 500
POLL_SECONDS = 0.05

Handler = Callable[[UUID], None]
_handlers: dict[str, Handler] = {}


@dataclass(frozen=True)
class JobKind:
    name: str

    def enqueue(self, subject: TeamOwned) -> None:
        """The row commits with the caller's transaction, and a worker is woken after that."""
        due_at = _after(limits.JOB_REQUEUE_SECONDS)
        row = Job.objects.create(team_id=subject.team_id, kind=self.name, subject=subject.pk, due_at=due_at)
        transaction.on_commit(lambda: _announce(row.pk))

    def schedule(self, subject: TeamOwned, seconds: float) -> None:
        """The sweeper announces it then, or an embedded server as soon as it is restarted."""
        Job.objects.create(
            team_id=subject.team_id, kind=self.name, subject=subject.pk, due_at=_after(seconds)
        )

    def keep_lease(self, subject: TeamOwned) -> None:
        """A long job calls this as it gets on."""
        running = Job.objects.filter(kind=self.name, subject=subject.pk, status=Job.Status.RUNNING)
        running.update(due_at=_after(limits.JOB_LEASE_SECONDS))


def job(name: str) -> Callable[[Handler], JobKind]:
    """Declares a kind of job. Its name is stored, so it never changes. Its handler must be safe to repeat."""

    def register(handler: Handler) -> JobKind:
        _handlers[name] = handler
        return JobKind(name)

    return register


def run(job_id: UUID) -> None:
    """Take the lease and do the work. Does nothing if the job is done or someone else has it."""
    row = Job.objects.filter(pk=job_id)
    free = Q(status=Job.Status.WAITING) | Q(status=Job.Status.RUNNING, due_at__lte=timezone.now())
    lease = _after(limits.JOB_LEASE_SECONDS)
    claimed = row.filter(free).update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, due_at=lease)
    if not claimed or (taken := row.first()) is None:
        return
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


def retry(member: Membership, failed: Job) -> None:
    member.require_editor()
    row = Job.objects.filter(pk=failed.pk, status=Job.Status.FAILED)
    if not row.update(status=Job.Status.WAITING, attempts=0, error="", due_at=timezone.now()):
        raise Conflict("Only a job that has failed can be retried.")


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    """For what a job will store."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return met


def sweep() -> None:
    """Announce jobs whose message was lost, whose worker died, or that another command wrote."""
    due = Job.objects.exclude(status=Job.Status.FAILED).filter(due_at__lte=timezone.now())
    for job_id in list(due.order_by("created_at").values_list("pk", flat=True)[:SWEEP_BATCH]):
        if due.filter(pk=job_id).update(status=Job.Status.WAITING, due_at=_after(limits.JOB_REQUEUE_SECONDS)):
            _announce(job_id)


def release_leases() -> None:
    """For the only worker there is, as it starts: whoever held a lease or a message is gone."""
    Job.objects.exclude(status=Job.Status.FAILED).update(status=Job.Status.WAITING, due_at=timezone.now())


def _announce(job_id: UUID) -> None:
    try:
        current_app.send_task(RUN_TASK, args=[str(job_id)], ignore_result=True, retry=False)
    except OperationalError as error:
        logger.warning("The queue cannot be reached (%s). The job will be announced again.", error)


def _after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)
