"""Prometheus metrics. Those of jobs cover the whole installation, and the others this process."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.db import Error
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from prometheus_client import REGISTRY, Gauge, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from infra import outages
from infra.jobs.models import Job, Queue

View = Callable[[HttpRequest], HttpResponseBase]

SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
REQUESTS = Histogram("stepmark_request_seconds", "HTTP requests", ["route", "status"], buckets=SECONDS)
MESSAGES = Histogram("stepmark_message_seconds", "Messages on the socket", ["type"], buckets=SECONDS)
SOCKETS = Gauge("stepmark_sockets", "Open sockets")


def count_requests(respond: View) -> View:
    """Return middleware that times requests by route name, since a path may hold ids and secrets."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, response = time.perf_counter(), respond(request)
        route = request.resolver_match.view_name if request.resolver_match else "none"
        REQUESTS.labels(route, f"{response.status_code // 100}xx").observe(time.perf_counter() - began)
        return response

    return middleware


class JobCollector(Collector):
    def describe(self) -> list[GaugeMetricFamily]:
        """Return nothing, so that the registry does not call `collect`, and the database, on import."""
        return []

    def collect(self) -> Iterator[GaugeMetricFamily]:
        if not outages.is_database_reachable():
            return
        counts = GaugeMetricFamily("stepmark_jobs", "Jobs", labels=["queue", "status"])
        delays = GaugeMetricFamily("stepmark_job_delay_seconds", "The longest delay", labels=["queue"])
        with suppress(Error):
            rows = Job.objects.values_list("queue", "status").annotate(Count("pk"), Min("due_at"))
            found, now = {(queue, status): rest for queue, status, *rest in rows}, timezone.now()
            for queue in Queue.values:
                for status in Job.Status.values:
                    counts.add_metric([queue, status], found.get((queue, status), [0])[0])
                _, oldest = found.get((queue, Job.Status.WAITING), (0, now))
                delays.add_metric([queue], max((now - oldest).total_seconds(), 0))
            yield from (counts, delays)


REGISTRY.register(JobCollector())
