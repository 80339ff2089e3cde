from collections.abc import Callable, Iterator
from typing import Any

import redis
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from config.demo.browser import find_chromium
from core.commands import DatabaseCommand
from core.jobs.models import Job
from core.llm import gateway
from core.llm.models import ModelCall
from recorder.perception import ocr

OK, OPTIONAL, BROKEN = "ok", "missing", "BROKEN"
Finding = tuple[str, str]


class Command(DatabaseCommand):
    help = "Say what works and what is missing. Fails only if something that Stepmark needs is broken."

    def handle(self, *args: Any, **options: Any) -> None:
        findings = list(examine())
        for part, (verdict, detail) in findings:
            self.stdout.write(f"{verdict:8}{part:11}{detail}")
        if broken := [part for part, (verdict, _) in findings if verdict == BROKEN]:
            raise CommandError(f"Broken: {', '.join(broken)}.")


def examine() -> Iterator[tuple[str, Finding]]:
    parts: dict[str, Callable[[], Finding]] = {
        "Database": lambda: (OK, f"{connection.display_name}, with files in {settings.DATA_DIR}"),
        "Queue": _queue,
        "Jobs": _jobs,
        "Extension": _extension,
        "OCR": _ocr,
        "Model": _model,
        "Chromium": _chromium,
    }
    return ((part, look()) for part, look in parts.items())


def _queue() -> Finding:
    if settings.EMBEDDED:
        return OK, "Inside the server"
    try:
        redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5).ping()
    except redis.RedisError as error:
        return BROKEN, f"Redis does not answer: {error}"
    return OK, "Redis"


def _jobs() -> Finding:
    if failed := Job.objects.filter(status=Job.Status.FAILED).count():
        return BROKEN, f"{failed} failed. The admin's Jobs shows why."
    return OK, f"{Job.objects.count()} waiting or running"


def _extension() -> Finding:
    if (settings.EXTENSION_DIR / "manifest.json").exists():
        return OK, f"Version {settings.VERSION}"
    return BROKEN, "It is not built. Run `make build`."


def _ocr() -> Finding:
    if missing := ocr.what_is_missing():
        return OPTIONAL, f"{missing} Without it, a control on a canvas cannot be found."
    return OK, "RapidOCR"


def _model() -> Finding:
    if not gateway.is_configured():
        return OPTIONAL, "Set OPENAI_API_KEY or OPENAI_BASE_URL for better wording and for vision."
    last = ModelCall.objects.order_by("created_at").last()
    return OK, f"{settings.OPENAI_MODEL}, " + (
        f"whose last answer was: {last.outcome}" if last else "not asked yet"
    )


def _chromium() -> Finding:
    found = find_chromium()
    return (OK, found) if found else (OPTIONAL, "Only `stepmark demo` opens it. Install it, or set CHROMIUM.")
