from typing import Self

from django.db import models
from django.urls import reverse

from guidance.runs.models.executions import Execution
from infra.models import TeamOwned
from teams.models import Membership, TeamQuerySet


class RunFileQuerySet(TeamQuerySet["RunFile"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(execution__in=Execution.objects.visible_to(member))


class RunFile(TeamOwned):
    """A file that a headless run has downloaded, or that a run on the server is to upload."""

    execution = models.ForeignKey(Execution, models.CASCADE, related_name="files")
    input = models.CharField(
        max_length=200, blank=True, help_text="The key of the input that it is given for."
    )
    name = models.CharField(max_length=200)
    size = models.PositiveIntegerField()
    file = models.FileField(max_length=200)

    objects = RunFileQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("runs:file", args=[self.execution_id, self.pk])
