from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from infra.models import TeamOwned


class Queue(models.TextChoices):
    """The job queues. Each has its own threads, so that a backlog in one delays no other."""

    LIVE = "live", _("For someone who is waiting")
    MODEL = "model", _("Questions to the model")
    OCR = "ocr", _("Reading screenshots")
    MINING = "mining", _("Finding workflows")
    GENERAL = "general", _("Mail, webhooks, checks and housekeeping")


class Job(TeamOwned):
    """Work still to do. A job that succeeds is deleted."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        FAILED = "failed", _("Failed")

    kind = models.CharField(_("kind"), max_length=100)
    queue = models.CharField(_("queue"), max_length=10, choices=Queue, default=Queue.GENERAL)
    subject = models.UUIDField(_("subject"), help_text=_("The id of the object to work on."))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    due_at = models.DateTimeField(
        _("due at"),
        default=timezone.now,
        help_text=_("When it may begin. For a running job, when its lease ends."),
    )
    error = models.TextField(_("error"), blank=True)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        indexes = [models.Index(fields=["queue", "team", "due_at"]), models.Index(fields=["subject"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
