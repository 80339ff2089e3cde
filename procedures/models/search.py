"""What procedures are sorted and found by."""

from django.db import models

from procedures.index_terms import CUE_CHARS
from procedures.models.procedures import Procedure
from teams.models import Team


class SearchText(models.Model):
    """The words of a published version or a draft, which the database indexes. See `services/search.py`."""

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="+")
    is_draft = models.BooleanField()
    title = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return self.title


class IndexTerm(models.Model):
    """Something by which a published procedure is looked up. Derived from it, as `cues.py` says."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="cues")
    text = models.CharField(max_length=CUE_CHARS)

    class Meta:
        db_table = "procedures_cue"
        constraints = [models.UniqueConstraint(fields=["team", "text", "procedure"], name="one_cue_a_text")]

    def __str__(self) -> str:
        return self.text
