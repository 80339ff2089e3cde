import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _


class TeamOwned(models.Model):
    """The base of every row that belongs to one team."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    team = models.ForeignKey("teams.Team", models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


# A name that is set afterwards is no part of the field's definition, so no app's migrations repeat it.
TeamOwned._meta.get_field("created_at").verbose_name = _("created at")
TeamOwned._meta.get_field("team").verbose_name = _("team")
