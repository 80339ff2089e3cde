"""A balancer or a scraper asks a process by its own address, so these come before any check of the host."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from core.monitoring import database
from core.monitoring.metrics import View
from core.teams.tokens import bearer_token


def live(request: HttpRequest) -> HttpResponse:
    """Restarting it would not bring the database back."""
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Not for Redis, without which pages and uploads still work."""
    if not database.is_reachable():
        return JsonResponse({"status": "The database cannot be reached."}, status=503)
    return JsonResponse({"status": "ok"})


def metrics(request: HttpRequest) -> HttpResponse:
    given = bearer_token(request.headers.get("Authorization", "")) or ""
    if not (settings.METRICS_TOKEN and constant_time_compare(given, settings.METRICS_TOKEN)):
        return JsonResponse({"detail": "Send STEPMARK_METRICS_TOKEN as a bearer token."}, status=401)
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)


PROBES = {"/livez": live, "/healthz": ready, "/metrics": metrics}


def answer_probes(respond: View) -> View:
    def answering(request: HttpRequest) -> HttpResponseBase:
        return PROBES.get(request.path, respond)(request)

    return answering
