from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import Error, connection
from django.utils import timezone

from automation.runner import browser
from automation.schedules.models import Schedule
from core.errors import Conflict, Outage
from desktop import selftest
from infra.commands import DatabaseCommand
from infra.jobs.models import Job
from infra.llm import gateway
from infra.llm.models import ModelCall
from recorder.models import Screenshot
from recorder.perception import ocr
from teams.models import ServerKey
from teams.services import rollout

OK, OPTIONAL, BROKEN = "ok", "missing", "BROKEN"
LATE = timedelta(minutes=10)
SAMPLE = 50
Finding = tuple[str, str]


class Command(DatabaseCommand):
    help = "Say what works and what is missing. Fails only if something that Stepmark needs is broken."

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Error, connection.Database.Error) as error:  # type: ignore[attr-defined]
            advice = (
                "If it is damaged, put a backup in its place with `stepmark restore --overwrite`."
                if connection.vendor == "sqlite"
                else "Check DATABASE_URL, and that the database is running."
            )
            self.stdout.write(f"{BROKEN:8}{'Database':11}{' '.join(str(error).split())} {advice}")
            raise CommandError("Broken: Database.") from None

    def handle(self, *args: Any, **options: Any) -> None:
        findings = list(examine())
        for part, (verdict, detail) in findings:
            self.stdout.write(f"{verdict:8}{part:11}{detail}")
        if broken := [part for part, (verdict, _) in findings if verdict == BROKEN]:
            raise CommandError(f"Broken: {', '.join(broken)}.")


def examine() -> Iterator[tuple[str, Finding]]:
    parts: dict[str, Callable[[], Finding]] = {
        "Database": lambda: (OK, connection.display_name),
        "Files": _diagnose_files,
        "Queue": _diagnose_queue,
        "Jobs": _diagnose_jobs,
        "Extension": _diagnose_extension,
        "OCR": _diagnose_ocr,
        "Model": _diagnose_model,
        "Runner": _diagnose_runner,
    }
    yield from ((part, diagnose()) for part, diagnose in parts.items())
    yield from ((each.part, (OK if each.works else OPTIONAL, each.words)) for each in selftest.run_probes())


def _diagnose_files() -> Finding:
    where = f"the bucket {settings.S3_BUCKET}" if settings.S3_BUCKET else settings.MEDIA_ROOT
    try:
        default_storage.delete(default_storage.save("doctor", ContentFile(b"A trial.")))
    except (Outage, ImportError, ImproperlyConfigured) as error:
        advice = (
            "Install the `s3` extra, and check the AWS_ settings."
            if settings.S3_BUCKET
            else "Free some space, or check who owns it."
        )
        return BROKEN, f"Nothing can be stored in {where}. {error} {advice}"
    try:
        default_storage.listdir("doctor")
    except FileNotFoundError:
        pass
    except Outage:
        return BROKEN, f"Nothing in {where} can be listed, which erasing needs. Allow s3:ListBucket."
    # Ids are random, so the first rows are a random sample.
    sample = Screenshot.objects.order_by("pk").values_list("file", flat=True)[:SAMPLE]
    if lost := sum(not default_storage.exists(each) for each in sample):
        advice = "Check that they were stored there, or restore a backup."
        return BROKEN, f"{lost} of {len(sample)} screenshots that were tried are not in {where}. {advice}"
    return OK, f"In {where}"


def _diagnose_queue() -> Finding:
    if settings.EMBEDDED:
        return OK, "Inside the server"
    try:
        redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5).ping()
    except redis.RedisError as error:
        return BROKEN, f"Redis does not answer: {error} Start it, or check REDIS_URL."
    return OK, "Redis"


def _diagnose_jobs() -> Finding:
    if failed := Job.objects.filter(status=Job.Status.FAILED).count():
        return BROKEN, f"{failed} failed. The admin's Jobs shows why, and can retry them."
    late = Job.objects.filter(due_at__lt=timezone.now() - LATE).values_list("queue", flat=True).distinct()
    if not settings.EMBEDDED and (queues := ", ".join(late)):
        return BROKEN, f"Some have waited for over ten minutes. Start another `stepmark worker` for {queues}."
    return OK, f"{Job.objects.count()} waiting or running"


def _diagnose_extension() -> Finding:
    if not (settings.EXTENSION_DIR / "manifest.json").exists():
        return BROKEN, "It is not built. Run `make build`."
    try:
        if ServerKey.objects.exists():
            rollout.signing_key()
    except Conflict as refusal:
        return BROKEN, refusal.message
    return OK, f"Version {settings.VERSION}"


def _diagnose_ocr() -> Finding:
    if missing := ocr.unavailable_reason():
        return OPTIONAL, f"{missing} Without it, a control on a canvas cannot be found."
    return OK, "RapidOCR"


def _diagnose_model() -> Finding:
    if not gateway.is_configured():
        return OPTIONAL, "Set OPENAI_API_KEY or OPENAI_BASE_URL for better wording and for vision."
    if problem := gateway.find_problem():
        return (
            BROKEN,
            f"{settings.OPENAI_MODEL}: {problem} Check OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL.",
        )
    if gateway.was_prompt_cut(ModelCall.objects.all()):
        advice = "Give it a context of 16,384 tokens or more: for Ollama, set OLLAMA_CONTEXT_LENGTH."
        return OPTIONAL, f"{settings.OPENAI_MODEL} answers, but its server has lately cut prompts. {advice}"
    return OK, f"{settings.OPENAI_MODEL} answers"


def _diagnose_runner() -> Finding:
    if not (missing := browser.what_is_missing() or browser.why_the_snap_fails(settings.EXTENSION_DIR)):
        return OK, f"Playwright, with {browser.find_chromium() or 'its own Chromium'}"
    if Schedule.objects.exclude(next_at=None).exists():
        return BROKEN, f"{missing} Until then, no scheduled check can be done."
    return OPTIONAL, f"{missing} It is for `stepmark run` and for checks."
