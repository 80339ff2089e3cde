import base64
import uuid
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from core import limits
from core.errors import Forbidden
from core.messages import say
from core.screen.urls import origin_matches
from infra.languages import MessageField, words
from infra.models import TeamOwned
from teams import colours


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


class Membership(TeamOwned):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role)
    is_by_group = models.BooleanField(
        _("is by group"), default=False, help_text=_("Single sign-on gave the role, and may end it.")
    )

    objects = TeamQuerySet.as_manager()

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


class EditorsQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member) if member.can_edit else self.none()


class OwnersQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member) if member.is_owner else self.none()


class Activity(TeamOwned):
    """An entry in the team's activity log."""

    class Kind(models.TextChoices):
        PUBLISHED = "published", _("Publishing")
        SHARED = "shared", _("Sharing")
        EXPORTED = "exported", _("Exports")
        REDACTED = "redacted", _("Redactions")
        DELETED = "deleted", _("Deleting and restoring")
        ACCESS = "access", _("Access")
        EDITED = "edited", _("Changes in the admin")

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", verbose_name=_("user"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    words = MessageField(_("words"), help_text=_("A sentence, but for who did it."))
    subject = models.UUIDField(
        _("subject"), null=True, db_index=True, help_text=_("The id of what the words quote.")
    )

    objects = OwnersQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        verbose_name = _("activity")
        verbose_name_plural = _("activity")
        indexes = [models.Index(fields=["team", "created_at"])]

    def __str__(self) -> str:
        # Translators: An activity line. The action is a phrase such as “published version 2.”
        line = pgettext("activity", "{person} {action}")
        return line.format(person=self.user or gettext("The server"), action=words(self.words))


class TokenQuerySet(TeamQuerySet["Token"]):
    def visible_to(self, member: Membership) -> Self:
        """Return the member's own tokens, or all for an owner, who may have to revoke a lost laptop's."""
        return super().visible_to(member) if member.is_owner else self.filter(membership=member)


class Token(TeamOwned):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    is_read_only = models.BooleanField(default=False)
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


class Site(TeamOwned):
    """A named app. A procedure recorded on one of its origins works on them all."""

    class Capture(models.TextChoices):
        STANDARD = "standard", _("Record it, masking what is private")
        LABELS_ONLY = "labels_only", _("Mask all content, leaving only the controls’ labels")
        NEVER = "never", _("Never record or read it")

    name = models.CharField(_("name"), max_length=100)
    origins = models.JSONField(_("origins"), default=list)
    capture = models.CharField(_("capture"), max_length=20, choices=Capture, default=Capture.STANDARD)
    mask_contacts = models.BooleanField(
        _("mask contacts"), default=True, help_text=_("Mask e-mail addresses and phone numbers.")
    )
    masked_selectors = models.JSONField(
        _("masked selectors"), default=list, blank=True, help_text=_("CSS selectors of what else to mask.")
    )

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = _("site")
        verbose_name_plural = _("sites")

    def __str__(self) -> str:
        return self.name

    @property
    def has_a_name(self) -> bool:
        """Whether it is named after its app, and so its name gives no host away."""
        return not any(each.partition("://")[2] in self.name for each in self.origins)

    def covers(self, url: str | None) -> bool:
        return any(origin_matches(origin, url) for origin in self.origins)

    @property
    def has_own_privacy(self) -> bool:
        return self.capture != self.Capture.STANDARD or not self.mask_contacts or bool(self.masked_selectors)

    @property
    def exact_origins(self) -> list[str]:
        return [origin for origin in self.origins if "*" not in origin]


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
