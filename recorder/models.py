from functools import cached_property
from typing import Any, Self, TypeVar, get_args

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from core.screen.bindings import Binding
from core.screen.elements import Screen
from core.screen.events import Event
from core.screen.targets import OcrAnchor
from core.teams.models import Membership, TeamOwned, TeamQuerySet, Trashable, TrashableQuerySet
from recorder.mining.outline import Role

# The version of the JSON in a row. Raising it takes a data migration.
FORMAT = 1

_Model = TypeVar("_Model", bound=models.Model)


class RecordingQuerySet(TrashableQuerySet["Recording"]):
    def visible_to(self, member: Membership) -> Self:
        """Editors curate the whole team's recordings. A member sees their own, and those that are shared."""
        rows = super().visible_to(member)
        return rows if member.can_edit else rows.filter(Q(author=member.user_id) | Q(is_shared=True))

    def in_trash_of(self, member: Membership) -> Self:
        own = self.filter(team=member.team_id, author=member.user_id, deleted_by=member.user_id)
        return super().in_trash_of(member) if member.can_edit else own


class RecordingPartQuerySet(TeamQuerySet[_Model]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(recording__in=Recording.objects.visible_to(member))


class ScreenshotQuerySet(TeamQuerySet["Screenshot"]):
    def visible_to(self, member: Membership) -> Self:
        """A member reaches one only through an event or a step that they may see."""
        return super().visible_to(member) if member.can_edit else self.none()


class Screenshot(TeamOwned):
    """Stored once for the same content."""

    digest = models.CharField(max_length=64)
    file = models.FileField(max_length=200)
    content_type = models.CharField(max_length=20)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    text = models.JSONField(null=True, blank=True, help_text="What OCR read in it, in its own pixels.")
    vision = models.JSONField(null=True, blank=True, help_text="The screen that a model saw in it.")

    objects = ScreenshotQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "digest"], name="one_screenshot_a_digest")]

    def __str__(self) -> str:
        return f"Screenshot, {self.width}×{self.height}"

    @property
    def lines(self) -> list[OcrAnchor] | None:
        return None if self.text is None else [OcrAnchor.read(line) for line in self.text]

    @property
    def seen(self) -> Screen | None:
        return None if self.vision is None else Screen.read(self.vision)

    def content(self) -> bytes:
        with self.file.open("rb") as file:
            return bytes(file.read())


class Recording(Trashable):
    class Status(models.TextChoices):
        RECORDING = "recording"
        REFINING = "refining"
        FINALIZED = "finalized"

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    session_id = models.CharField(max_length=200, help_text="The client's own name for it.")
    status = models.CharField(max_length=10, choices=Status, default=Status.RECORDING)
    stopped_at = models.DateTimeField(null=True, blank=True)
    progress = models.PositiveSmallIntegerField(default=0, help_text="Of its refinement, in percent.")
    is_shared = models.BooleanField(default=False, help_text="Every member of the team may see it.")

    objects = RecordingQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["team", "author", "session_id"], name="one_recording_a_session")
        ]

    def __str__(self) -> str:
        return f"Recording by {self.author}"

    def get_absolute_url(self) -> str:
        return reverse("recorder:recording", args=[self.pk])

    @property
    def workflows(self) -> list["RefinedWorkflow"]:
        """In the order in which they were first performed here."""
        return list(dict.fromkeys(each.workflow for each in self.raw_workflows.all() if each.workflow))


class ImportQuerySet(TeamQuerySet["Import"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(author=member.user_id)


class Import(TeamOwned):
    """A file on its way to becoming a recording, which exists only once all of it has been read."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    file = models.FileField(max_length=200, blank=True, help_text="Deleted once it has been read.")
    progress = models.PositiveSmallIntegerField(default=0, help_text="In percent.")
    problem = models.TextField(blank=True, help_text="Why it was refused.")
    recording = models.OneToOneField(Recording, models.CASCADE, null=True, blank=True, related_name="+")

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("recorder:import", args=[self.pk])


class RecordedScreen(TeamOwned):
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="screens")
    client = models.CharField(max_length=200, blank=True)
    seq = models.BigIntegerField(null=True, blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()
    label = models.CharField(max_length=200, blank=True)

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        verbose_name = "screen"
        constraints = [
            models.UniqueConstraint(fields=["recording", "client", "seq"], name="one_screen_a_seq")
        ]

    def __str__(self) -> str:
        return self.label or "Screen"

    @cached_property
    def screen(self) -> Screen:
        return Screen.read(self.data)


class RecordedEvent(TeamOwned):
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="events")
    key = models.CharField(max_length=420, help_text="What makes a resent event the same event.")
    client = models.CharField(max_length=200, blank=True)
    seq = models.BigIntegerField(null=True, blank=True)
    occurred_at = models.DateTimeField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, blank=True, related_name="events")
    screen_before = models.ForeignKey(RecordedScreen, models.RESTRICT, related_name="+")
    screen_after = models.ForeignKey(RecordedScreen, models.RESTRICT, null=True, blank=True, related_name="+")
    summary = models.TextField(blank=True)

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        verbose_name = "event"
        ordering = ["occurred_at", "seq", "created_at"]
        constraints = [models.UniqueConstraint(fields=["recording", "key"], name="one_event_a_key")]
        indexes = [models.Index(fields=["recording", "client", "seq"])]

    def __str__(self) -> str:
        return self.summary or "Event"

    @cached_property
    def event(self) -> Event:
        return Event.read(self.data)


class ScreenKind(TeamOwned):
    """By which mining knows a screen again in a later recording."""

    name = models.CharField(max_length=20)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_screen_kind_a_name")]

    def __str__(self) -> str:
        return self.name


class Ruling(TeamOwned):
    """An editor's word on whether a task ends where one step is followed by another."""

    seam = models.CharField(max_length=20)
    is_a_cut = models.BooleanField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "seam"], name="one_ruling_a_seam")]

    def __str__(self) -> str:
        return "Split" if self.is_a_cut else "Join"


class RefinedWorkflowQuerySet(TeamQuerySet["RefinedWorkflow"]):
    def visible_to(self, member: Membership) -> Self:
        """Those that were performed in a recording that the member may see."""
        performed = RawWorkflow.objects.visible_to(member).values("workflow")
        return super().visible_to(member).filter(pk__in=performed).exclude(name="")


class RefinedWorkflow(TeamOwned):
    """One task, however often and by whomever it was performed."""

    name = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    worded_by_model = models.BooleanField(default=False)
    named_by_editor = models.BooleanField(default=False)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    profiles = models.JSONField(default=list, help_text="By which later performances are recognised.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises whenever its performances change.")
    merged_revision = models.PositiveIntegerField(default=0, help_text="The one that its steps are from.")
    count = models.PositiveIntegerField(default=0, help_text="How often it was performed.")
    people = models.PositiveIntegerField(default=0, help_text="By how many.")
    total_seconds = models.FloatField(default=0)
    typical_seconds = models.FloatField(default=0, help_text="The median.")

    objects = RefinedWorkflowQuerySet.as_manager()

    class Meta:
        ordering = ["-total_seconds", "-count", "created_at"]

    def __str__(self) -> str:
        return self.name or "New workflow"

    def get_absolute_url(self) -> str:
        return reverse("recorder:workflow", args=[self.pk])

    @property
    def covered_by(self) -> list[Any]:
        """Its procedures, but for those in the trash."""
        return [each for each in self.procedures.all() if not each.deleted_at]


class RawWorkflow(TeamOwned):
    """A stretch of a recording, exactly as it was recorded: one performance of a task."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="raw_workflows")
    position = models.PositiveIntegerField(help_text="How many of the recording's events come before it.")
    events = models.ManyToManyField(RecordedEvent, related_name="raw_workflows")
    ends_on = models.ForeignKey(RecordedScreen, models.RESTRICT, null=True, blank=True, related_name="+")
    started_at = models.DateTimeField()
    seconds = models.FloatField(help_text="Without breaks.")
    workflow = models.ForeignKey(RefinedWorkflow, models.RESTRICT, null=True, related_name="sources")
    is_corrected = models.BooleanField(default=False, help_text="An editor said which workflow it is.")
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    profile = models.JSONField(help_text="What it is recognised by.")
    keys = models.JSONField(help_text="For each event, what it is aligned by.")
    path = models.JSONField(default=list, help_text="For each event, the id of its step in the workflow.")

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["recording", "position"], name="one_raw_a_position")]

    def __str__(self) -> str:
        return f"Raw workflow from event {self.position + 1}"

    @property
    def places(self) -> range:
        """Of its events among the recording's."""
        return range(self.position, self.position + len(self.keys))


class RefinedStepQuerySet(TeamQuerySet["RefinedStep"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(example__in=RecordedEvent.objects.visible_to(member))


class RefinedStep(TeamOwned):
    workflow = models.ForeignKey(RefinedWorkflow, models.CASCADE, related_name="steps")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=20, help_text="What events are aligned with it by.")
    role = models.CharField(
        max_length=10, choices=[(name, name.capitalize()) for name in get_args(Role)], default="variant"
    )
    screen = models.CharField(max_length=200, blank=True)
    action = models.TextField(blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    binding = models.JSONField(default=dict, blank=True, help_text="Its inputs and variables.")
    example = models.ForeignKey(RecordedEvent, models.SET_NULL, null=True, related_name="+")
    events = models.ManyToManyField(
        RecordedEvent, related_name="refined_steps", help_text="One from each performance that has it."
    )

    objects = RefinedStepQuerySet.as_manager()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.action

    @cached_property
    def bound(self) -> Binding:
        return Binding.read(self.binding)


class Redaction(TeamOwned):
    """Who erased something for good, and when. Never what it was."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    screenshot = models.ForeignKey(Screenshot, models.SET_NULL, null=True, related_name="redactions")
    region = models.JSONField(help_text="In the screenshot's pixels.")
    phrases = models.PositiveIntegerField(help_text="How many pieces of text went with it.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Redaction by {self.author}"
