from django.db import models
from django.db.models.functions import Lower

from infra.models import TeamOwned
from teams.models import TeamQuerySet


class Folder(TeamOwned):
    name = models.CharField(max_length=100)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name")]
        constraints = [
            models.UniqueConstraint(
                "team", Lower("name"), condition=models.Q(parent=None), name="one_top_folder_a_name"
            ),
            models.UniqueConstraint("parent", Lower("name"), name="one_inner_folder_a_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Tag(TeamOwned):
    name = models.CharField(max_length=40, help_text="In lower case.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_tag_a_name")]

    def __str__(self) -> str:
        return self.name
