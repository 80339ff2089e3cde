from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from infra.encryption import decrypt, encrypt
from infra.models import TeamOwned
from teams.models import Membership, TeamQuerySet

_Item = TypeVar("_Item")


class ErasureQuerySet(TeamQuerySet["Erasure"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(author=member.user_id) if member.can_edit else self.none()


class Erasure(TeamOwned):
    """A request to erase something permanently, which a job carries out."""

    class Kind(models.TextChoices):
        TEXT = "text", _("Erasing a text")
        REDACTION = "redaction", _("Redacting")
        BLUR = "blur", _("Blurring")
        PERSON = "person", _("Deleting a person’s data")

    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    encrypted_order = models.TextField(editable=False, help_text="What is to be erased. Empty once it is.")
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    procedures = models.JSONField(default=list, help_text="The ids of those that had the text.")
    left = models.JSONField(default=list, help_text="The kinds of places that still have it.")

    objects = ErasureQuerySet.as_manager()

    class Meta:
        db_table = "guidance_erasure"

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("operations:erasure", args=[self.pk])

    @property
    def is_done(self) -> bool:
        return not self.encrypted_order

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(decrypt(self.encrypted_order))

    @classmethod
    def create_for(cls, member: Membership, kind: Kind, parameters: dict[str, Any]) -> "Erasure":
        encrypted = encrypt(parameters)
        return cls.objects.create(team=member.team, author=member.user, kind=kind, encrypted_order=encrypted)

    def update(self, **changes: object) -> None:
        Erasure.objects.filter(pk=self.pk).update(**changes)
        vars(self).update(changes)

    def track_progress(self, items: Sequence[_Item], *, until: int) -> Iterator[_Item]:
        """Yield the items, and meanwhile raise `progress` to the percentage `until`."""
        start = self.progress
        for done, item in enumerate(items, 1):
            yield item
            if (percent := start + (until - start) * done // len(items)) > self.progress:
                self.update(progress=percent)
