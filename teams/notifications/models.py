from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from infra.encryption import decrypt
from infra.languages import MessageField
from infra.models import TeamOwned
from teams.models import Membership, OwnersQuerySet

# The version of a delivery's JSON.
FORMAT = 1


class Mail(TeamOwned):
    """An e-mail that waits to be sent. It is deleted afterwards."""

    LINK = "\N{OBJECT REPLACEMENT CHARACTER}"

    to = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    sender = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+", help_text="Whom it names."
    )
    subject = models.TextField()
    body = models.TextField(help_text="With a mark in the place of its link.")
    encrypted_link = models.TextField(help_text="It may be one that lets its holder in.")

    def __str__(self) -> str:
        return self.subject


class Event(models.TextChoices):
    PUBLISHED = "procedure.published", _("A version is published")
    FINISHED = "execution.finished", _("A run finishes")
    BROKEN = "procedure.broken", _("A procedure breaks")
    STEP = "execution.step", _("A step sends its run’s data")


class Webhook(TeamOwned):
    url = models.URLField(max_length=2000)
    events = models.JSONField(default=list)
    encrypted_secret = models.TextField(editable=False)
    failing_since = models.DateTimeField(null=True, editable=False, help_text="Until a delivery arrives.")

    objects = OwnersQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.url

    def get_absolute_url(self) -> str:
        return reverse("notifications:webhook", args=[self.pk])

    @property
    def host(self) -> str:
        """The part of the address that may be shown anywhere. Its path often holds a secret."""
        return urlsplit(self.url).hostname or ""

    @property
    def secret(self) -> str:
        return str(decrypt(self.encrypted_secret))

    @property
    def event_labels(self) -> list[str]:
        return [str(Event(each).label) for each in self.events]


class Delivery(TeamOwned):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    event = models.CharField(max_length=40)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()
    subject = models.UUIDField(null=True, db_index=True, help_text="The id of what the data quotes.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = MessageField(blank=True, help_text=_("Of the last attempt."))
    answer = models.TextField(blank=True, help_text="The start of the receiver's answer to that attempt.")

    objects = OwnersQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return str(dict(Event.choices).get(self.event, _("A test")))

    @property
    def payload(self) -> dict[str, Any]:
        return {"type": self.event, "timestamp": self.created_at.isoformat(), "data": self.data}
