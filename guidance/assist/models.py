from typing import Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.protocol.help import Signature
from guidance.runs.models import FORMAT, Execution
from infra.models import TeamOwned
from procedures.models import Procedure, readable_by
from recorder.models import Screenshot
from teams.models import Membership, Site, TeamQuerySet, Trashable, TrashableQuerySet

_Model = TypeVar("_Model", bound=models.Model)


class OwnQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        """Return only the member's own rows, even to an owner: they were not recorded for others to see."""
        return super().visible_to(member).filter(user=member.user_id)


class Inquiry(TeamOwned):
    """The latest question of one client session, and its answer."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    session_id = models.CharField(max_length=200)
    revision = models.PositiveIntegerField(default=0, help_text="How often the session has asked.")
    asked_at = models.DateTimeField(default=timezone.now)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    clues = models.JSONField(default=dict)
    findings = models.JSONField(null=True, blank=True)
    is_final = models.BooleanField(default=False)
    execution = models.ForeignKey(
        Execution, models.SET_NULL, null=True, related_name="+", help_text="Of a client with only pixels."
    )
    ended_by = models.CharField(
        max_length=64,
        blank=True,
        help_text="The digest of the screenshot that ended it, which may be resent.",
    )

    objects = OwnQuerySet.as_manager()

    class Meta:
        db_table = "guidance_inquiry"
        indexes = [models.Index(fields=["team", "asked_at"])]
        constraints = [
            models.UniqueConstraint(fields=["team", "user", "session_id"], name="one_inquiry_a_session")
        ]

    def __str__(self) -> str:
        return f"Inquiry {self.revision} of {self.session_id}"


class Upload(TeamOwned):
    """A screenshot that a client will name in a later request."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, related_name="+")

    objects = OwnQuerySet.as_manager()

    class Meta:
        db_table = "guidance_upload"

    def __str__(self) -> str:
        return str(self.screenshot)


class PinQuerySet(TrashableQuerySet["Pin"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member)._within_limits(member)

    def in_trash_of(self, member: Membership) -> Self:
        return super().in_trash_of(member)._within_limits(member)

    def _within_limits(self, member: Membership) -> Self:
        """Give each pin only the procedures that the member may read. Leave out one that loses them all."""
        readable = Procedure.objects.filter(readable_by(member, "folder"))
        has_any = models.Exists(Procedure.objects.filter(pins=models.OuterRef("pk")))
        rows = self.filter(~has_any | models.Exists(readable.filter(pins=models.OuterRef("pk"))))
        return rows.prefetch_related(models.Prefetch("procedures", readable.select_related("published")))


class Pin(Trashable):
    class Kind(models.TextChoices):
        MENU = "menu", _("Help menu")
        LAUNCHER = "launcher", _("Launcher")
        TIP = "tip", _("Field tip")

    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"), related_name="pins")
    kind = models.CharField(verbose_name=_("kind"), max_length=10, choices=Kind)
    page = models.TextField(
        verbose_name=_("page"),
        blank=True,
        help_text=_("A pattern of addresses. If empty, every page of the site."),
    )
    format = models.PositiveSmallIntegerField(verbose_name=_("format"), default=FORMAT, editable=False)
    signature = models.JSONField(verbose_name=_("signature"))
    text = models.TextField(
        verbose_name=_("text"), blank=True, help_text=_("A tip's words, or a button's label.")
    )
    procedures = models.ManyToManyField(
        Procedure, verbose_name=_("procedures"), blank=True, related_name="pins"
    )
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("author"), related_name="+"
    )

    objects = PinQuerySet.as_manager()

    class Meta:
        verbose_name = _("pin")
        verbose_name_plural = _("pins")
        db_table = "guidance_pin"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        anchor = Signature.read(self.signature)
        if name := anchor.name or anchor.field or anchor.id:
            return _("{kind} at “{name}”").format(kind=self.get_kind_display(), name=name)
        return _("{kind} at a control with no name").format(kind=self.get_kind_display())


class ProcedureRequestQuerySet(TeamQuerySet["ProcedureRequest"]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).exclude(procedure__in=Procedure.objects.hidden_from(member))
        return rows if member.can_edit else rows.filter(user=member.user_id)


class ProcedureRequest(TeamOwned):
    """A request for a procedure, made after a question found none."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("user"), related_name="+"
    )
    question = models.CharField(verbose_name=_("question"), max_length=300)
    site = models.ForeignKey(
        Site, models.SET_NULL, verbose_name=_("site"), null=True, blank=True, related_name="+"
    )
    closed_at = models.DateTimeField(verbose_name=_("closed at"), null=True, blank=True)
    procedure = models.ForeignKey(
        Procedure,
        models.SET_NULL,
        verbose_name=_("procedure"),
        null=True,
        blank=True,
        related_name="+",
        help_text=_("The one that answers it."),
    )

    objects = ProcedureRequestQuerySet.as_manager()

    class Meta:
        verbose_name = _("procedure request")
        verbose_name_plural = _("procedure requests")
        db_table = "guidance_procedurerequest"
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["team", "user", "question"], condition=Q(closed_at=None), name="one_open_request"
            )
        ]

    def __str__(self) -> str:
        return self.question
