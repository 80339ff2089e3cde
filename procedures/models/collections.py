"""Collections, and people's progress in them."""

from collections.abc import Container, Sequence
from typing import Self
from uuid import UUID

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from composer.text.documents import TextDocument
from infra.models import TeamOwned
from procedures.models.procedures import Procedure
from procedures.rich_text import from_stored
from teams.models import Membership, TeamQuerySet


class CollectionQuerySet(TeamQuerySet["Collection"]):
    def with_items_for(self, member: Membership) -> Self:
        return self.prefetch_related(models.Prefetch("items", CollectionItem.objects.visible_to(member)))


class CollectionItemQuerySet(TeamQuerySet["CollectionItem"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).exclude(procedure__in=Procedure.objects.hidden_from(member))


class Collection(TeamOwned):
    """Guides in an order, with texts between them."""

    title = models.CharField(max_length=200)

    objects = CollectionQuerySet.as_manager()

    class Meta:
        ordering = ["title", "created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("procedures:collection", args=[self.pk])

    def shown_items(self, hidden: Container[UUID | None]) -> list["CollectionItem"]:
        """Return the items that a reader sees: texts, and the guides in use outside the hidden folders."""
        return [
            each
            for each in self.items.select_related("procedure__published")
            if each.procedure is None or (each.procedure.is_in_use and each.procedure.folder_id not in hidden)
        ]

    def guides(self, hidden: Container[UUID | None]) -> list[Procedure]:
        return [each.procedure for each in self.shown_items(hidden) if each.procedure]


class CollectionItem(TeamOwned):
    """A guide or a text."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True)
    rich_text = models.JSONField(null=True, help_text="The text as a document, if it has formatting.")

    objects = CollectionItemQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["collection", "procedure"], name="one_item_a_guide")]

    def __str__(self) -> str:
        return str(self.procedure or self.text)

    @property
    def document(self) -> TextDocument:
        return from_stored(self.text, self.rich_text)


class EnrolmentQuerySet(TeamQuerySet["Enrolment"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member)
        return rows if member.can_edit else rows.filter(member=member)


class Enrolment(TeamOwned):
    """One person's progress in a collection, which was assigned to them or which they began by themselves."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="enrolments")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    assigned_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    due_on = models.DateField(null=True, blank=True)
    is_by_group = models.BooleanField(default=False, help_text="It ends when they leave the group.")
    completed = models.ManyToManyField(Procedure, related_name="+")

    objects = EnrolmentQuerySet.as_manager()

    total = 0
    """How many of its guides they may read. `collections.with_progress` sets this and the next."""
    done_ids: Sequence[UUID] = ()

    class Meta:
        ordering = [models.F("due_on").asc(nulls_last=True), "created_at"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "member"], name="one_enrolment_a_member")
        ]

    def __str__(self) -> str:
        return _("{user} in {collection}").format(user=self.member.user, collection=self.collection)

    @property
    def is_overdue(self) -> bool:
        return bool(self.due_on and self.due_on < timezone.localdate())

    @property
    def done(self) -> int:
        return len(self.done_ids)
