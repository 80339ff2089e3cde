"""The search indexes of procedures."""

from django.db import models

from procedures.index_terms import TERM_CHARS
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
    """A term that finds a published procedure. See `procedures/index_terms.py`."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="index_terms")
    text = models.CharField(max_length=TERM_CHARS)

    class Meta:
        db_table = "procedures_cue"
        constraints = [models.UniqueConstraint(fields=["team", "text", "procedure"], name="one_cue_a_text")]

    def __str__(self) -> str:
        return self.text
