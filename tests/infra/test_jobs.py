from datetime import timedelta

import pytest
from django.utils import timezone

from core import limits
from infra.jobs import services
from infra.jobs.models import Job, Queue
from tests.support.teams import Colleague

done = []
noting = services.JobKind("test.note").register(done.append)
failing = services.JobKind("test.fail").register(lambda subject: 1 / 0)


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


def test_teams_take_turns_and_a_queue_keeps_to_its_own_jobs(owner):
    other, slow = Colleague("owner", team="Other"), services.JobKind("test.note", Queue.MODEL)
    done.clear()
    for person in [owner] * 50 + [other] * 2:
        slow.enqueue(person.member)
    assert not services.run_next(Queue.LIVE)
    for _ in range(4):
        services.run_next(Queue.MODEL)
    assert done.count(other.member.pk) == 2


@pytest.mark.parametrize(("stuck_after", "is_kept"), [(60, True), (-1, False)])
def test_a_running_job_keeps_its_lease_unless_it_is_stuck(queued, monkeypatch, stuck_after, is_kept):
    def outlast_the_lease(subject):
        Job.objects.update(due_at=timezone.now())
        services.renew_leases()
        done.append(services.due_jobs(Queue.GENERAL).exists())

    monkeypatch.setattr(limits, "JOB_STUCK_SECONDS", stuck_after)
    services.run(queued(services.JobKind("test.long").register(outlast_the_lease)))
    assert done == [not is_kept]
