from django.db import models
from django.utils import timezone

from core.teams.models import TeamOwned, TeamQuerySet


class Job(TeamOwned):
    """Work still to do. A job that succeeds is deleted."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=100)
    subject = models.UUIDField(help_text="The id of the object to work on.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When to announce it again. For a running job, when its lease ends."
    )
    error = models.TextField(blank=True)

    objects = TeamQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "due_at"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
