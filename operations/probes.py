"""Health and metrics endpoints. They skip host validation, since probes use a process's own address."""

import os
import shutil
import tempfile

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from core import limits
from infra import outages
from infra.metrics import View
from teams.services.tokens import bearer_token


def live(request: HttpRequest) -> HttpResponse:
    """Report that the process is up. The database is ignored, since a restart would not bring it back."""
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Report whether the database and the disk work. Redis is ignored: pages and uploads work without it."""
    if not outages.is_database_reachable():
        return JsonResponse({"status": "The database cannot be reached."}, status=503)
    if problem := _disk_problem():
        return JsonResponse({"status": f"The data folder is not writable: {problem}."}, status=503)
    return JsonResponse({"status": "ok"})


def _disk_problem() -> str | None:
    """Return why the data folder is not writable, if so. Only a write reveals a quota or read-only disk."""
    try:
        with tempfile.TemporaryFile(dir=settings.DATA_DIR, buffering=0) as trial:
            trial.write(b"?")
            os.fsync(trial.fileno())
    except OSError as error:
        return error.strerror
    is_full = shutil.disk_usage(settings.DATA_DIR).free < limits.FREE_DISK_BYTES
    return f"less than {limits.FREE_DISK_BYTES // limits.MB} MB are free" if is_full else None


def metrics(request: HttpRequest) -> HttpResponse:
    given = bearer_token(request.headers.get("Authorization", "")) or ""
    if not (settings.METRICS_TOKEN and constant_time_compare(given, settings.METRICS_TOKEN)):
        return JsonResponse({"detail": "Send STEPMARK_METRICS_TOKEN as a bearer token."}, status=401)
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)


PROBES = {"/livez": live, "/healthz": ready, "/metrics": metrics}


def answer_probes(respond: View) -> View:
    return lambda request: PROBES.get(request.path, respond)(request)
