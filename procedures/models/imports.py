from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from infra.languages import MessageField
from infra.models import TeamOwned
from procedures.models.fields import MessageJSONField
from procedures.models.procedures import Procedure
from teams.models import Membership, TeamQuerySet


class GuideImportQuerySet(TeamQuerySet["GuideImport"]):
    def visible_to(self, member: Membership) -> Self:
        hidden = Procedure.objects.hidden_from(member).exclude(staged_in=None).values("staged_in")
        return super().visible_to(member).exclude(pk__in=hidden) if member.can_edit else self.none()


class GuideImport(TeamOwned):
    """An upload that a job turns into procedures."""

    class Status(models.TextChoices):
        READING = "reading"
        PREVIEW = "preview", "Its procedures are hidden until someone confirms them"
        STORED = "stored", "Its procedures have appeared, and are being announced"
        DONE = "done"
        FAILED = "failed"

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    file = models.FileField(
        max_length=200, blank=True, help_text="A zip of the uploads, until they are read."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    problem = MessageField(blank=True)
    problem_status = models.PositiveSmallIntegerField(default=400, help_text="As the API answers it.")
    needs_confirming = models.BooleanField(default=False)
    questions = MessageJSONField(default=list, help_text="For each file that can be read in several ways.")
    answers = models.JSONField(default=dict, help_text="The chosen way, by the question's id.")
    imported = models.JSONField(
        default=list, help_text="The ids of its procedures, without those they include."
    )

    objects = GuideImportQuerySet.as_manager()

    def __str__(self) -> str:
        return _("Import by {author}").format(author=self.author)

    def get_absolute_url(self) -> str:
        return reverse("procedures:import-detail", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status in (self.Status.READING, self.Status.STORED)
