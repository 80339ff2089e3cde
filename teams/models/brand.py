import base64
import uuid

from django.db import models

from infra.models import TeamOwned
from teams import colours
from teams.models.people import TeamQuerySet


class Brand(TeamOwned):
    """A team's logo and colour, for public pages and exports."""

    DEFAULT_COLOUR = "#5b4bdb"

    colour = models.CharField(max_length=7, default=DEFAULT_COLOUR)
    logo = models.TextField(blank=True, help_text="A small PNG, as a data URL.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team"], name="one_brand_a_team")]

    def __str__(self) -> str:
        return f"The brand of {self.team}"

    @classmethod
    def of(cls, team_id: uuid.UUID) -> "Brand":
        return cls.objects.filter(team=team_id).first() or cls(team_id=team_id)

    @property
    def logo_png(self) -> bytes:
        return base64.b64decode(self.logo.partition(",")[2])

    @property
    def accent(self) -> str:
        """The colour, darkened as far as text on a light page needs."""
        return colours.readable_on(self.colour, colours.LIGHT_PAGE)

    @property
    def light_accent(self) -> str:
        return colours.readable_on(self.colour, colours.DARK_PAGE)
