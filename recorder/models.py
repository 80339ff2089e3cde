from functools import cached_property
from typing import Self, TypeVar

from django.conf import settings
from django.db import models
from django.urls import reverse

from core.screen.elements import Screen
from core.screen.events import Event
from core.screen.targets import OcrAnchor
from core.teams.models import Membership, TeamOwned, TeamQuerySet

# The version of the JSON in a row. Raising it takes a data migration.
FORMAT = 1

_Model = TypeVar("_Model", bound=models.Model)


class RecordingQuerySet(TeamQuerySet["Recording"]):
    def visible_to(self, member: Membership) -> Self:
        """Editors curate the whole team's recordings. A member sees only their own."""
        rows = super().visible_to(member)
        return rows if member.can_edit else rows.filter(author=member.user_id)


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


class Recording(TeamOwned):
    class Status(models.TextChoices):
        RECORDING = "recording"
        REFINING = "refining"
        FINALIZED = "finalized"

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    session_id = models.CharField(max_length=200, help_text="The client's own name for it.")
    status = models.CharField(max_length=10, choices=Status, default=Status.RECORDING)
    stopped_at = models.DateTimeField(null=True, blank=True)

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


class RawWorkflow(TeamOwned):
    """A stretch of a recording, exactly as it was recorded."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="raw_workflows")
    position = models.PositiveIntegerField()
    events = models.ManyToManyField(RecordedEvent, related_name="raw_workflows")

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["recording", "position"], name="one_raw_a_position")]

    def __str__(self) -> str:
        return f"Raw workflow {self.position + 1}"


class RefinedWorkflow(TeamOwned):
    """One task with a name, however often it was performed."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="refined_workflows")
    position = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    description = models.TextField()
    worded_by_model = models.BooleanField(default=False)
    sources = models.ManyToManyField(RawWorkflow, related_name="refined_workflows")

    objects = RecordingPartQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["recording", "position"], name="one_refined_a_position")
        ]

    def __str__(self) -> str:
        return self.name


class RefinedStepQuerySet(TeamQuerySet["RefinedStep"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(workflow__in=RefinedWorkflow.objects.visible_to(member))


class RefinedStep(TeamOwned):
    workflow = models.ForeignKey(RefinedWorkflow, models.CASCADE, related_name="steps")
    position = models.PositiveIntegerField()
    screen = models.CharField(max_length=200)
    action = models.TextField()
    example = models.ForeignKey(RecordedEvent, models.CASCADE, related_name="+")
    events = models.ManyToManyField(RecordedEvent, related_name="+", help_text="One from each performance.")

    objects = RefinedStepQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["workflow", "position"], name="one_refined_step_a_place")
        ]

    def __str__(self) -> str:
        return self.action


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
