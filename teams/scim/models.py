from django.db import models

from infra.models import TeamOwned
from teams.models import Membership


class ScimUser(TeamOwned):
    """What the identity provider has said of a member. It expects to read the same back."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="scim_user")
    user_name = models.CharField(max_length=512, help_text="Without its case, for looking it up.")
    external_id = models.CharField(max_length=512, blank=True, db_index=True)
    attributes = models.JSONField(help_text="Never a password.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user_name"], name="one_scim_user_a_name")]

    def __str__(self) -> str:
        return self.user_name
