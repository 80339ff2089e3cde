from django.db import models
from django.utils import timezone

from infra.models import TeamOwned


class Queue(models.TextChoices):
    """The job queues. Each has its own threads, so that a backlog in one delays no other."""

    LIVE = "live", "For someone who is waiting"
    MODEL = "model", "Questions to the model"
    OCR = "ocr", "Reading screenshots"
    MINING = "mining", "Finding workflows"
    GENERAL = "general", "Mail, webhooks, checks and housekeeping"


class Job(TeamOwned):
    """Work still to do. A job that succeeds is deleted."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=100)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.GENERAL)
    subject = models.UUIDField(help_text="The id of the object to work on.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When it may begin. For a running job, when its lease ends."
    )
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["queue", "team", "due_at"]), models.Index(fields=["subject"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
