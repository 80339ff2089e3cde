"""What procedures are sorted and found by."""

from django.db import models
from django.db.models.functions import Lower

from core.teams.models import Team, TeamOwned, TeamQuerySet
from procedures.cues import CUE_CHARS
from procedures.models.procedures import Procedure


class Folder(TeamOwned):
    name = models.CharField(max_length=100)

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name")]
        constraints = [models.UniqueConstraint("team", Lower("name"), name="one_folder_a_name")]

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


class SearchText(models.Model):
    """The words of a published version or a draft, which the database indexes. See `services/search.py`."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="+")
    is_draft = models.BooleanField()
    title = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return self.title


class Cue(models.Model):
    """Something by which a published procedure is looked up. Derived from it, as `cues.py` says."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="cues")
    text = models.CharField(max_length=CUE_CHARS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "text", "procedure"], name="one_cue_a_text")]

    def __str__(self) -> str:
        return self.text
