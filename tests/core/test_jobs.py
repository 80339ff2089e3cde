from datetime import timedelta

import pytest
from django.utils import timezone

from core import limits
from core.jobs import services
from core.jobs.models import Job

done = []
noting = services.job("test.note")(done.append)
failing = services.job("test.fail")(lambda subject: 1 / 0)


@pytest.fixture
def queued(owner):
    def enqueue(kind, **changes):
        done.clear()
        kind.enqueue(owner.member)
        Job.objects.update(**changes)
        return Job.objects.get().pk

    return enqueue


def test_a_job_runs_once_however_often_it_is_announced(queued, owner):
    job = queued(noting)
    services.run(job)
    services.run(job)
    assert done == [owner.member.pk]


@pytest.mark.parametrize(("lease", "runs"), [(60, 0), (-1, 1)])
def test_a_job_is_taken_over_only_when_its_lease_has_ended(queued, lease, runs):
    services.run(queued(noting, status="running", due_at=timezone.now() + timedelta(seconds=lease)))
    assert len(done) == runs


def test_a_failing_job_is_kept_with_its_cause(queued):
    job = queued(failing)
    for _ in range(limits.JOB_ATTEMPTS + 2):
        services.run(job)
    row = Job.objects.get()
    assert (row.status, row.attempts) == ("failed", limits.JOB_ATTEMPTS)
    assert "ZeroDivisionError" in row.error
