import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from core import limits
from core.errors import Conflict
from infra.commands import DatabaseCommand
from infra.jobs.models import Queue
from infra.jobs.worker import worker_in_background


class Command(DatabaseCommand):
    help = "Run background jobs from Redis."

    def add_arguments(self, parser: CommandParser) -> None:
        queues = Queue.values
        parser.add_argument("--queues", nargs="+", choices=queues, default=queues, help="default: all")

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        if settings.EMBEDDED:
            raise Conflict("A separate worker needs REDIS_URL. Without it, `stepmark serve` runs the jobs.")
        stopping = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stopping.set())
        with worker_in_background(set(queues), grace=limits.SHUTDOWN_SECONDS):
            self.stderr.write(f"Working on {', '.join(queues)}.", self.style.SUCCESS)
            stopping.wait()
            self.stderr.write("Stopping once the running jobs are done.", self.style.NOTICE)
