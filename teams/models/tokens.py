"""Tokens, one-time links and the server's own keys."""

from typing import Self

from django.db import models

from infra.models import TeamOwned
from teams.models.people import Membership, TeamQuerySet, User


class TokenQuerySet(TeamQuerySet["Token"]):
    def visible_to(self, member: Membership) -> Self:
        """Return the member's own tokens, or all for an owner, who may have to revoke a lost laptop's."""
        return super().visible_to(member) if member.is_owner else self.filter(membership=member)


class Token(TeamOwned):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    is_read_only = models.BooleanField(default=False)
    is_for_scim = models.BooleanField(default=False, help_text="It opens SCIM, and nothing else.")
    last_used_at = models.DateTimeField(null=True, editable=False)

    objects = TokenQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name


class OneTimeLink(models.Model):
    class Purpose(models.TextChoices):
        SETUP = "setup"
        PASSWORD = "password"
        RESET = "reset"
        SIGN_IN = "sign_in"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} link"


class ServerKey(models.Model):
    name = models.CharField(max_length=20, primary_key=True)
    encrypted = models.TextField()

    def __str__(self) -> str:
        return self.name
