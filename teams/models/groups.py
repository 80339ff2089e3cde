from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from infra.models import TeamOwned
from teams.models.people import Membership, Role, TeamQuerySet


class Group(TeamOwned):
    """Members to whom a folder can be limited, and guides can be assigned."""

    class Source(models.TextChoices):
        HAND = "hand", _("Kept by hand")
        SCIM = "scim", _("Provisioned")
        SIGN_IN = "sign_in", _("From sign-in")

    name = models.CharField(_("name"), max_length=256)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.HAND)
    external_id = models.CharField(
        max_length=256, blank=True, editable=False, help_text="By which the identity provider knows it."
    )
    members = models.ManyToManyField(Membership, related_name="groups", editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name")]
        verbose_name = _("group")
        verbose_name_plural = _("groups")
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_group_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("teams:group", args=[self.pk])


class GroupRole(TeamOwned):
    """The role of everyone who is in this group at the identity provider."""

    group = models.CharField(max_length=200)
    role = models.CharField(max_length=10, choices=Role)

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["group"]
        constraints = [models.UniqueConstraint(fields=["team", "group"], name="one_role_a_group")]

    def __str__(self) -> str:
        return self.group
