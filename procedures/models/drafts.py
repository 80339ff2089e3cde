"""A draft's undo history and its review."""

from typing import Self

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.messages import from_json
from infra.languages import MessageField
from infra.models import TeamOwned
from procedures.models.procedures import FORMAT, Version
from recorder.models import Screenshot
from teams.models import Membership, TeamQuerySet


class Edit(models.Model):
    """An undo record: the draft's state before one change."""

    draft = models.ForeignKey(Version, models.CASCADE, related_name="edits")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(auto_now=True)
    label = MessageField(help_text="As in “deleting step 3”.")
    is_undone = models.BooleanField(default=False, help_text="Then it leads forward again.")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    details = models.JSONField()
    order = models.JSONField(encoder=DjangoJSONEncoder, help_text="The keys of the steps.")
    fingerprints = models.JSONField(
        default=list, help_text="Of the draft and of its changed parts before it."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class FormerStep(models.Model):
    """A step's content before an edit changed or deleted it."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="steps")
    content = models.JSONField(encoder=DjangoJSONEncoder)
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, related_name="+")

    def __str__(self) -> str:
        return from_json(self.content["instruction"])


class ReviewQuerySet(TeamQuerySet["Review"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(version__in=Version.objects.visible_to(member))
        return rows if member.can_edit else self.none()


class Review(TeamOwned):
    class Status(models.TextChoices):
        OPEN = "open", _("Waiting for a review")
        APPROVED = "approved", _("Approved")
        RETURNED = "returned", _("Changes asked for")

    version = models.OneToOneField(Version, models.CASCADE, related_name="review")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reviewer = models.ForeignKey(
        Membership, models.SET_NULL, null=True, related_name="+", help_text="Any other editor, if none."
    )
    note = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    answer = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=32, blank=True, help_text="Of the draft that was decided on.")

    objects = ReviewQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return gettext("Review of {title}").format(title=self.version.title)

    @property
    def allows_publishing(self) -> bool:
        return self.status == self.Status.APPROVED and self.fingerprint == self.version.fingerprint
