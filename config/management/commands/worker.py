import signal
import threading
from typing import Any

from django.conf import settings

from config.celery import app
from core.commands import DatabaseCommand
from core.errors import Conflict
from core.jobs.worker import worker_in_background


class Command(DatabaseCommand):
    help = "Run background jobs from Redis."

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.EMBEDDED:
            raise Conflict("A separate worker needs REDIS_URL. Without it, `stepmark serve` runs the jobs.")
        stopping = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stopping.set())
        with worker_in_background(app):
            self.stderr.write(f"Working on {settings.WORKER_THREADS} threads.", self.style.SUCCESS)
            stopping.wait()
