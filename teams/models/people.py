"""Users, teams and memberships, and the querysets that keep each team to itself."""

import uuid
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import limits
from core.errors import Forbidden
from core.messages import say
from infra.models import TeamOwned


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    """A person. What they may do depends on their membership, so there are no superusers."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=150, blank=True)
    language = models.CharField(max_length=10, blank=True, help_text="Without it, the browser's.")
    time_zone = models.CharField(max_length=64, blank=True, help_text="Without it, the browser's.")
    browser_language = models.CharField(max_length=10, blank=True, help_text="As last seen.")
    browser_time_zone = models.CharField(max_length=64, blank=True, help_text="As last seen.")
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.CheckConstraint(name="email_is_lower", condition=models.Q(email=Lower("email")))
        ]

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def name_and_email(self) -> str:
        return f"{self.name} ({self.email})" if self.name else self.email

    @property
    def has_joined(self) -> bool:
        """Whether the user can sign in, with a password or through the identity provider."""
        return self.has_usable_password() or self.last_login is not None


class Team(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)
    allows_public_links = models.BooleanField(default=False)
    requires_review = models.BooleanField(default=False)
    requires_sso = models.BooleanField(default=False)
    automation_is_stopped = models.BooleanField(default=False, help_text="Whatever the sites allow.")
    screen_days = models.PositiveIntegerField(
        default=limits.SCREEN_DAYS, help_text="For the screens of runs."
    )
    recording_days = models.PositiveIntegerField(
        null=True, blank=True, help_text="Without it, they are kept."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_team_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_sso_only(self) -> bool:
        """Whether only single sign-on opens the team. With no provider set up, nobody is locked out."""
        return self.requires_sso and bool(settings.OIDC_URL)


_Model = TypeVar("_Model", bound=models.Model)


class TeamQuerySet(models.QuerySet[_Model]):
    def visible_to(self, member: "Membership") -> Self:
        """Return the rows that the member may see. Portal, admin, API and socket treat others as missing."""
        return self.filter(team=member.team_id)


class Trashable(TeamOwned):
    """The base of rows that go to the trash when they are deleted."""

    deleted_at = models.DateTimeField(null=True, blank=True, editable=False)
    deleted_by = models.ForeignKey(User, models.PROTECT, null=True, editable=False, related_name="+")

    class Meta:
        abstract = True

    def put_in_trash(self, by: User) -> None:
        self.deleted_at, self.deleted_by = timezone.now(), by
        self.save(update_fields=["deleted_at", "deleted_by"])

    def take_from_trash(self) -> None:
        self.deleted_at = self.deleted_by = None
        self.save(update_fields=["deleted_at", "deleted_by"])


class TrashableQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: "Membership") -> Self:
        return super().visible_to(member).filter(deleted_at=None)

    def in_trash_of(self, member: "Membership") -> Self:
        return self.filter(team=member.team_id, deleted_at__isnull=False) if member.can_edit else self.none()


class Role(models.TextChoices):
    """The roles, from the highest down."""

    OWNER = "owner", _("Owner")
    EDITOR = "editor", _("Editor")
    MEMBER = "member", _("Member")


# Each role as a sentence names it.
ROLE_NAMES: dict[str, str] = {
    Role.OWNER: say("owner"),
    Role.EDITOR: say("editor"),
    Role.MEMBER: say("member"),
}


class ActiveManager(models.Manager["Membership"]):
    def get_queryset(self) -> TeamQuerySet["Membership"]:
        return TeamQuerySet["Membership"](self.model, using=self._db).filter(is_active=True)

    def visible_to(self, member: "Membership") -> TeamQuerySet["Membership"]:
        return self.get_queryset().visible_to(member)


class Membership(TeamOwned):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    is_by_group = models.BooleanField(
        _("is by group"), default=False, help_text=_("Single sign-on gave the role, and may end it.")
    )
    is_provisioned = models.BooleanField(
        default=False, editable=False, help_text="The identity provider keeps it, through SCIM."
    )
    is_active = models.BooleanField(
        default=True, editable=False, help_text="Otherwise it opens nothing, and is kept for their return."
    )

    objects = ActiveManager()
    with_deactivated = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership_a_team")]

    def __str__(self) -> str:
        return gettext("{person} in {team}").format(person=self.user, team=self.team)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def can_edit(self) -> bool:
        return self.role in (Role.OWNER, Role.EDITOR)

    def require_owner(self) -> None:
        if not self.is_owner:
            raise Forbidden(say("Only an owner of the team can do this."))

    def require_editor(self) -> None:
        if not self.can_edit:
            raise Forbidden(say("Only an editor or an owner of the team can do this."))


class EditorsQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member) if member.can_edit else self.none()


class OwnersQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member) if member.is_owner else self.none()
