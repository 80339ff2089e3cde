"""Comments, assignments and public links."""

from typing import Self, TypeVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from infra.encryption import decrypt
from infra.models import TeamOwned
from procedures.models.collections import Collection
from procedures.models.procedures import Procedure
from teams.models import Group, Membership, TeamQuerySet

_Model = TypeVar("_Model", bound=models.Model)


class ProcedurePartQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(procedure__in=Procedure.objects.visible_to(member))


class Comment(TeamOwned):
    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="comments")
    step = models.UUIDField(help_text="Its key, so that the comment stays with it from version to version.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField()
    resolved_at = models.DateTimeField(null=True, blank=True)

    objects = ProcedurePartQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return gettext("Comment by {author}").format(author=self.author)

    def get_absolute_url(self) -> str:
        return f"{reverse('procedures:procedure', args=[self.procedure_id])}#comment-{self.pk}"


class AssignmentQuerySet(ProcedurePartQuerySet["Assignment"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member)
        return rows if member.can_edit else rows.filter(member=member)


class Assignment(TeamOwned):
    class Way(models.TextChoices):
        RUN = "run", _("Followed it in the app")
        READ = "read", _("Marked it as done")

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="assignments")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="assignments")
    assigned_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    due_on = models.DateField(null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)
    completed_version = models.PositiveIntegerField(null=True, blank=True)
    way = models.CharField(max_length=10, choices=Way, blank=True)
    is_by_group = models.BooleanField(default=False, help_text="It ends when they leave the group.")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        ordering = [models.F("due_on").asc(nulls_last=True), "created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["procedure", "member"],
                condition=models.Q(completed_at=None),
                name="one_open_assignment",
            )
        ]

    def __str__(self) -> str:
        return gettext("Assignment to {user}").format(user=self.member.user)

    @property
    def is_overdue(self) -> bool:
        return bool(self.due_on and not self.completed_at and self.due_on < timezone.localdate())


class SharedQuerySet(TeamQuerySet[_Model]):
    """Rows about a procedure or a collection, which only editors see."""

    def visible_to(self, member: Membership) -> Self:
        is_shown = models.Q(procedure=None) | models.Q(procedure__in=Procedure.objects.visible_to(member))
        return super().visible_to(member).filter(is_shown) if member.can_edit else self.none()


class GroupAssignment(TeamOwned):
    """Assigns a procedure or a collection to everyone who is in a group, now or later."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="+")
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="group_assignments")
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="group_assignments")
    assigned_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    due_on = models.DateField(null=True, blank=True)
    given_to = models.ManyToManyField(Membership, related_name="+", help_text="So that each gets it once.")

    objects = SharedQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(fields=["group", each], name=f"one_{each}_assignment_a_group")
            for each in ("procedure", "collection")
        ]

    def __str__(self) -> str:
        return str(self.group)

    @property
    def subject(self) -> Procedure | Collection:
        subject = self.procedure or self.collection
        assert subject is not None
        return subject


class PublicLink(TeamOwned):
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="public_links")
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="public_links")
    digest = models.CharField(max_length=64, unique=True, editable=False, help_text="By which it is found.")
    encrypted_secret = models.TextField(editable=False, help_text="So that it can be copied again.")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField(null=True, blank=True)

    objects = SharedQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return gettext("Public link by {author}").format(author=self.author)

    def get_absolute_url(self) -> str:
        return reverse("procedures:public", args=[self.secret])

    @property
    def subject(self) -> Procedure | Collection:
        subject = self.procedure or self.collection
        assert subject is not None
        return subject

    @property
    def secret(self) -> str:
        return str(decrypt(self.encrypted_secret))

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()
