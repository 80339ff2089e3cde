from functools import cached_property
from typing import Any, Self, TypeVar, get_args
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from core import limits
from core.documents import Document
from core.messages import Text
from core.protocol.uploads import ClientKind, Footage
from core.screen.elements import Screen
from core.screen.events import Event, Limitation
from core.screen.targets import OcrAnchor
from infra.cascades import foreign_keys_to
from infra.languages import MessageField, words
from infra.models import TeamOwned
from teams.models import Membership, TeamQuerySet, Trashable, TrashableQuerySet

# The version of the JSON in a row. Raising it takes a data migration.
FORMAT = 1
# The scope of a screenshot that all of a team's recordings and runs may share.
SHARED = UUID(int=0)

_Model = TypeVar("_Model", bound=models.Model)


class StoredLimitation(Document):
    """A limitation whose sentences may be messages."""

    reason: Text
    remedy: Text


def hidden_procedures(member: Membership) -> QuerySet[Any]:
    """Return the procedures that the member may not read. What they were made from is hidden with them."""
    hidden: QuerySet[Any] = apps.get_model("procedures.Procedure").objects.hidden_from(member)
    return hidden.order_by()


def _is_within_limits(member: Membership) -> Q:
    """Return the condition that a recording is the member's own, or is not one of a hidden procedure."""
    if member.is_owner:
        return Q()
    hidden, steps = hidden_procedures(member), apps.get_model("procedures.Step").objects.order_by()
    mined = Recording.objects.filter(raw_workflows__workflow__in=hidden.values("source"))
    # A recording that was attached by hand, or is in the trash, has no such workflow.
    # The first step does not count, since many tasks start on one page.
    shown = steps.filter(version__procedure__in=hidden, position__gt=0).values("screenshot")
    pictured = RecordedEvent.objects.filter(screenshot__in=shown).values("recording")
    return Q(author=member.user_id) | (~Q(pk__in=mined.values("pk")) & ~Q(pk__in=pictured))


class RecordingQuerySet(TrashableQuerySet["Recording"]):
    def visible_to(self, member: Membership) -> Self:
        """Filter to the team's recordings for an editor, and to own and shared ones for a member."""
        rows = super().visible_to(member).filter(_is_within_limits(member))
        return rows if member.can_edit else rows.filter(Q(author=member.user_id) | Q(is_shared=True))

    def in_trash_of(self, member: Membership) -> Self:
        own = self.filter(team=member.team_id, author=member.user_id, deleted_by=member.user_id)
        return super().in_trash_of(member).filter(_is_within_limits(member)) if member.can_edit else own


class RecordingPartQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        rows = super().visible_to(member).filter(recording__deleted_at=None)
        return rows if member.is_owner else rows.filter(recording__in=Recording.objects.visible_to(member))


class ScreenshotQuerySet(TeamQuerySet["Screenshot"]):
    def visible_to(self, member: Membership) -> Self:
        """Return all for an editor from whom nothing is hidden, and otherwise those that a visible row shows.

        A member reaches a screenshot only through an event or a step that they may see.
        """
        rows = super().visible_to(member) if member.can_edit else self.none()
        if member.is_owner or not member.can_edit:
            return rows
        is_shown = Q(~Exists(hidden_procedures(member)))
        for link in foreign_keys_to(Screenshot):
            visible_to = getattr(link.related_model._default_manager, "visible_to", None)
            if visible_to and link.related_model is not Redaction:
                is_shown |= Q(Exists(visible_to(member).filter(**{link.field.name: OuterRef("pk")})))
        return rows.filter(is_shown)


class Screenshot(TeamOwned):
    """A picture, stored once for the same content and scope."""

    digest = models.CharField(max_length=64)
    scope = models.UUIDField(
        default=SHARED, editable=False, help_text="The procedure whose own it is, if any."
    )
    file = models.FileField(max_length=200)
    thumbnail = models.FileField(max_length=200, blank=True, help_text="Made when it is compacted.")
    content_type = models.CharField(max_length=20)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    text = models.JSONField(null=True, blank=True, help_text="What OCR read in it, in its own pixels.")
    vision = models.JSONField(null=True, blank=True, help_text="The screen that a model saw in it.")

    objects = ScreenshotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "digest", "scope"], name="one_screenshot_a_digest")
        ]
        indexes = [models.Index(fields=["team", "created_at"], condition=Q(thumbnail=""), name="uncompacted")]

    def __str__(self) -> str:
        return _("Screenshot, {width}×{height}").format(width=self.width, height=self.height)

    @property
    def lines(self) -> list[OcrAnchor] | None:
        return None if self.text is None else [OcrAnchor.read(line) for line in self.text]

    @property
    def vision_screen(self) -> Screen | None:
        return None if self.vision is None else Screen.read(self.vision)

    def content(self) -> bytes:
        """Read the file. If a redaction has replaced it meanwhile, reload the row and read the new one."""
        try:
            with self.file.open("rb") as file:
                return bytes(file.read())
        except FileNotFoundError:
            if not Screenshot.objects.filter(pk=self.pk).exclude(file=self.file.name).exists():
                raise
        self.refresh_from_db()
        return self.content()


class ScreenshotPart(models.Model):
    """A link to a screenshot that was copied into another, so that redaction can find the copy's text."""

    whole = models.ForeignKey(Screenshot, models.CASCADE, related_name="parts")
    part = models.ForeignKey(Screenshot, models.CASCADE, related_name="copies")
    top = models.PositiveIntegerField(help_text="Where it begins in the whole.")

    def __str__(self) -> str:
        return f"Part from {self.top}"


class Recording(Trashable):
    class Status(models.TextChoices):
        RECORDING = "recording", pgettext_lazy("status", "Recording")
        REFINING = "refining", _("Refining")
        FINALIZED = "finalized", _("Finalized")

    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", verbose_name=_("author")
    )
    session_id = models.CharField(
        max_length=200, help_text=_("The client's own name for it."), verbose_name=_("session id")
    )
    status = models.CharField(
        max_length=10, choices=Status, default=Status.RECORDING, verbose_name=_("status")
    )
    stopped_at = models.DateTimeField(null=True, blank=True, verbose_name=_("stopped at"))
    progress = models.PositiveSmallIntegerField(
        default=0, help_text=_("Of its refinement, in percent."), verbose_name=_("progress")
    )
    is_shared = models.BooleanField(
        default=False, help_text=_("Every member of the team may see it."), verbose_name=_("is shared")
    )
    event_count = models.PositiveIntegerField(default=0, editable=False)
    limitations = models.JSONField(default=list, editable=False, help_text="Why it lacks something.")
    log_name = models.CharField(max_length=200, blank=True, editable=False, help_text="If it is a UI log.")
    performers = models.JSONField(
        default=list, editable=False, help_text="For each sitting of a UI log, a digest of its person's name."
    )

    objects = RecordingQuerySet.as_manager()

    class Meta:
        verbose_name = _("recording")
        verbose_name_plural = _("recordings")
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["team", "author", "session_id"], name="one_recording_a_session")
        ]
        indexes = [models.Index(fields=["team", "created_at"])]

    def __str__(self) -> str:
        return self.log_name or _("Recording by {author}").format(author=self.author)

    def get_absolute_url(self) -> str:
        return reverse("recorder:recording", args=[self.pk])

    def add_limitation(self, limitation: Limitation | StoredLimitation | None) -> bool:
        """Add a limitation without saving. Return whether it was added."""
        is_full = len(self.limitations) >= limits.LIMITATIONS
        if not limitation or is_full or limitation.as_json() in self.limitations:
            return False
        self.limitations = [*self.limitations, limitation.as_json()]
        return True

    @property
    def stored_limitations(self) -> list[StoredLimitation]:
        return list(map(StoredLimitation.read, self.limitations))

    @property
    def plain_limitations(self) -> list[dict[str, str]]:
        """Its limitations in English, for the API and for files."""
        return [{"reason": str(each.reason), "remedy": str(each.remedy)} for each in self.stored_limitations]

    @property
    def workflows(self) -> list[Any]:
        """Its refined workflows, in the order in which they first occur."""
        return list(dict.fromkeys(each.workflow for each in self.raw_workflows.all() if each.workflow))


class RecordingClient(TeamOwned):
    """A client that adds to a recording. The recording is finalized when the last one finishes."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="parties")
    kind = models.CharField(
        max_length=10, choices=[(name, name.capitalize()) for name in get_args(ClientKind)]
    )
    session_id = models.CharField(max_length=200)
    has_finished = models.BooleanField(default=False)

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        db_table = "recorder_party"
        ordering = ["kind"]
        constraints = [models.UniqueConstraint(fields=["recording", "kind"], name="one_party_a_kind")]

    def __str__(self) -> str:
        return "the extension" if self.kind == "browser" else "the desktop client"


class Echo(TeamOwned):
    """The desktop client's report of a click in a browser, kept until it is merged with the extension's."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="echoes")
    key = models.CharField(max_length=200)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recording", "key"], name="one_echo_a_key")]

    def __str__(self) -> str:
        return "Click in a browser"


class Clip(TeamOwned):
    """A piece of a recording's video."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="clips")
    key = models.CharField(max_length=200)
    started_at = models.DateTimeField()
    file = models.FileField(max_length=200)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField(help_text="Its length, crop region and resolution.")
    anchors = models.JSONField(null=True, help_text="By the event's id, what OCR read at it in a frame.")

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        ordering = ["started_at"]
        constraints = [models.UniqueConstraint(fields=["recording", "key"], name="one_clip_a_key")]

    def __str__(self) -> str:
        return "Clip"

    @cached_property
    def footage(self) -> Footage:
        return Footage.read(self.data)

    def content(self) -> bytes:
        with self.file.open("rb") as file:
            return bytes(file.read())


class ImportQuerySet(TeamQuerySet["Import"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(author=member.user_id)


class Import(TeamOwned):
    """A file that is being imported. Its recording exists only once the whole file has been read."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    file = models.FileField(max_length=200, blank=True, help_text="Deleted once it has been read.")
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    problem = MessageField(blank=True, help_text="Why it was refused.")
    recording = models.OneToOneField(Recording, models.CASCADE, null=True, blank=True, related_name="+")
    preview = models.JSONField(null=True, editable=False, help_text="A UI log's columns, and what they mean.")
    is_confirmed = models.BooleanField(default=False, editable=False)

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("recorder:import", args=[self.pk])

    @property
    def awaits_columns(self) -> bool:
        """Whether someone has to confirm or correct what the log's columns mean."""
        return bool(self.preview and self.file and not self.is_confirmed)


class RecordedScreen(TeamOwned):
    recording = models.ForeignKey(
        Recording, models.CASCADE, related_name="screens", verbose_name=_("recording")
    )
    client = models.CharField(max_length=200, blank=True, verbose_name=_("client"))
    seq = models.BigIntegerField(null=True, blank=True, verbose_name=_("seq"))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField(verbose_name=_("data"))
    label = models.CharField(max_length=200, blank=True, verbose_name=_("label"))

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        verbose_name = _("screen")
        verbose_name_plural = _("screens")
        constraints = [
            models.UniqueConstraint(fields=["recording", "client", "seq"], name="one_screen_a_seq")
        ]

    def __str__(self) -> str:
        return self.label or gettext("Screen")

    @cached_property
    def screen(self) -> Screen:
        return Screen.read(self.data)


class RecordedEvent(TeamOwned):
    recording = models.ForeignKey(
        Recording, models.CASCADE, related_name="events", verbose_name=_("recording")
    )
    key = models.CharField(
        max_length=420, help_text=_("What makes a resent event the same event."), verbose_name=_("key")
    )
    replaces = models.CharField(max_length=420, blank=True, editable=False, help_text="An earlier one's key.")
    client = models.CharField(max_length=200, blank=True, verbose_name=_("client"))
    seq = models.BigIntegerField(null=True, blank=True, verbose_name=_("seq"))
    sitting = models.PositiveSmallIntegerField(
        default=0, editable=False, help_text="A UI log has one person's events after another's."
    )
    occurred_at = models.DateTimeField(verbose_name=_("occurred at"))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField(verbose_name=_("data"))
    screenshot = models.ForeignKey(
        Screenshot,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="events",
        verbose_name=_("screenshot"),
    )
    result_screenshot = models.ForeignKey(
        Screenshot,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="concluded_events",
        help_text=_("The page when the recording stopped, if this is its last event."),
        verbose_name=_("result screenshot"),
    )
    screen_before = models.ForeignKey(
        RecordedScreen, models.RESTRICT, related_name="+", verbose_name=_("screen before")
    )
    screen_after = models.ForeignKey(
        RecordedScreen,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("screen after"),
    )
    summary = MessageField(blank=True, verbose_name=_("summary"))

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")
        ordering = ["sitting", "occurred_at", "seq", "created_at"]
        constraints = [models.UniqueConstraint(fields=["recording", "key"], name="one_event_a_key")]
        indexes = [
            models.Index(fields=["recording", "client", "seq"]),
            models.Index(fields=["recording", "replaces"]),
        ]

    def __str__(self) -> str:
        return words(self.summary) or gettext("Event")

    @cached_property
    def event(self) -> Event:
        return Event.read(self.data)


class RedactionQuerySet(TeamQuerySet["Redaction"]):
    def visible_to(self, member: Membership) -> Self:
        is_shown = Q(screenshot=None) | Q(screenshot__in=Screenshot.objects.visible_to(member))
        return super().visible_to(member).filter(is_shown)


class Redaction(TeamOwned):
    """An audit entry: who erased something for good, and when. It never holds what was erased."""

    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", verbose_name=_("author")
    )
    screenshot = models.ForeignKey(
        Screenshot, models.SET_NULL, null=True, related_name="redactions", verbose_name=_("screenshot")
    )
    region = models.JSONField(help_text=_("In the screenshot's pixels."), verbose_name=_("region"))
    phrases = models.PositiveIntegerField(
        help_text=_("How many pieces of text went with it."), verbose_name=_("phrases")
    )

    objects = RedactionQuerySet.as_manager()

    class Meta:
        verbose_name = _("redaction")
        verbose_name_plural = _("redactions")
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return _("Redaction by {author}").format(author=self.author)
