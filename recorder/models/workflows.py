from functools import cached_property
from typing import Any, Self
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.screen.bindings import Binding
from infra import languages
from infra.languages import MessageField
from infra.models import TeamOwned
from recorder.mining.outline import Role
from recorder.models.recordings import (
    FORMAT,
    RecordedEvent,
    RecordedScreen,
    Recording,
    RecordingPartQuerySet,
    hidden_procedures,
)
from teams.models import Membership, TeamQuerySet

ROLES: dict[Role, Any] = {"usual": _("Usual"), "optional": _("Optional"), "variant": _("Variant")}


class ScreenKind(TeamOwned):
    """A kind of screen, stored so that mining recognises it in later recordings."""

    name = models.CharField(max_length=20)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_screen_kind_a_name")]

    def __str__(self) -> str:
        return self.name


class BoundaryOverride(TeamOwned):
    """An editor's decision on whether a task ends between two steps. `seam` is the key of that pair."""

    seam = models.CharField(max_length=20)
    is_a_cut = models.BooleanField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)

    class Meta:
        db_table = "recorder_ruling"
        constraints = [models.UniqueConstraint(fields=["team", "seam"], name="one_ruling_a_seam")]

    def __str__(self) -> str:
        return "Split" if self.is_a_cut else "Join"


def hidden_workflows(member: Membership) -> models.QuerySet[Any, UUID]:
    return hidden_procedures(member).exclude(source=None).values_list("source", flat=True)


class RawWorkflowQuerySet(RecordingPartQuerySet["RawWorkflow"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).exclude(workflow__in=hidden_workflows(member))


class RefinedWorkflowQuerySet(TeamQuerySet["RefinedWorkflow"]):
    def visible_to(self, member: Membership) -> Self:
        """Filter to the workflows that occur in a recording that the member may see."""
        performed = RawWorkflow.objects.visible_to(member).values("workflow")
        return super().visible_to(member).filter(pk__in=performed).exclude(name="")


class RefinedWorkflow(TeamOwned):
    """One task, merged from all its occurrences in the team's recordings."""

    name = models.CharField(max_length=200, blank=True, verbose_name=_("name"))
    description = MessageField(blank=True, verbose_name=_("description"))
    worded_by_model = models.BooleanField(default=False, verbose_name=_("worded by model"))
    named_by_editor = models.BooleanField(default=False)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    profiles = models.JSONField(default=list, help_text="By which later performances are recognised.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises whenever its performances change.")
    merged_revision = models.PositiveIntegerField(default=0, help_text="The one that its steps are from.")
    count = models.PositiveIntegerField(
        default=0, help_text=_("How often it was performed."), verbose_name=_("count")
    )
    people = models.PositiveIntegerField(default=0, help_text=_("By how many."), verbose_name=_("people"))
    total_seconds = models.FloatField(default=0)
    typical_seconds = models.FloatField(default=0, help_text="The median.")
    automatable = models.FloatField(
        null=True, editable=False, help_text="The share of its time that the autopilot could take over."
    )
    merged_into = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="absorbed",
        help_text="Until that is undone.",
    )
    moved = models.JSONField(
        default=list, editable=False, help_text="The ids of what that merge took from it."
    )

    objects = RefinedWorkflowQuerySet.as_manager()

    class Meta:
        verbose_name = _("refined workflow")
        verbose_name_plural = _("refined workflows")
        ordering = ["-total_seconds", "-count", "created_at"]

    def __str__(self) -> str:
        return self.name or gettext("New workflow")

    def get_absolute_url(self) -> str:
        return reverse("recorder:workflow", args=[self.pk])

    @property
    def covered_by(self) -> list[Any]:
        """Its procedures, except those in the trash."""
        return [each for each in self.procedures.all() if not each.deleted_at]


class RawWorkflow(TeamOwned):
    """One occurrence of a task: a stretch of a recording, exactly as it was recorded."""

    recording = models.ForeignKey(
        Recording, models.CASCADE, related_name="raw_workflows", verbose_name=_("recording")
    )
    position = models.PositiveIntegerField(
        help_text=_("How many of the recording's events come before it."), verbose_name=_("position")
    )
    passed_over = models.JSONField(
        default=list, editable=False, help_text="The indexes of the events that interrupted it."
    )
    events = models.ManyToManyField(RecordedEvent, related_name="raw_workflows", verbose_name=_("events"))
    ends_on = models.ForeignKey(RecordedScreen, models.RESTRICT, null=True, blank=True, related_name="+")
    performer = models.CharField(
        max_length=16, blank=True, editable=False, help_text="Who did it, in a UI log."
    )
    started_at = models.DateTimeField()
    seconds = models.FloatField(help_text="Without breaks.")
    workflow = models.ForeignKey(
        RefinedWorkflow, models.RESTRICT, null=True, related_name="sources", verbose_name=_("workflow")
    )
    is_corrected = models.BooleanField(default=False, help_text="An editor said which workflow it is.")
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    profile = models.JSONField(help_text="What it is recognised by.")
    keys = models.JSONField(help_text="For each event, what it is aligned by.")
    path = models.JSONField(default=list, help_text="For each event, the id of its step in the workflow.")

    objects = RawWorkflowQuerySet.as_manager()

    class Meta:
        verbose_name = _("raw workflow")
        verbose_name_plural = _("raw workflows")
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["recording", "position"], name="one_raw_a_position")]

    def __str__(self) -> str:
        return _("Raw workflow from event {number}").format(number=self.position + 1)

    @property
    def places(self) -> list[int]:
        """The indexes of its events among the recording's."""
        passed = set(self.passed_over)
        return [
            at
            for at in range(self.position, self.position + len(self.keys) + len(passed))
            if at not in passed
        ]


class CorrectionQuerySet(TeamQuerySet["Correction"]):
    def visible_to(self, member: Membership) -> Self:
        """Leave out those that name a hidden workflow. Few are kept, so they are searched here."""
        rows = super().visible_to(member) if member.can_edit else self.none()
        if hidden := set(map(str, hidden_workflows(member))):
            named = rows.values_list("pk", "before")
            rows = rows.exclude(
                pk__in=[pk for pk, before in named if any(each in str(before) for each in hidden)]
            )
            rows = rows.filter(Q(recording=None) | Q(recording__in=Recording.objects.visible_to(member)))
        return rows


class Correction(TeamOwned):
    """An editor's correction of what mining found, with what it takes to undo that."""

    class Kind(models.TextChoices):
        RECUT = "recut"
        SEPARATE = "separate"
        MERGE = "merge"
        RENAME = "rename"

    kind = models.CharField(max_length=10, choices=Kind)
    words = MessageField()
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    before = models.JSONField()
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")

    objects = CorrectionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return languages.words(self.words)


class RefinedStepQuerySet(TeamQuerySet["RefinedStep"]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(example__in=RecordedEvent.objects.visible_to(member)).exclude(
            workflow__in=hidden_workflows(member)
        )


class RefinedStep(TeamOwned):
    workflow = models.ForeignKey(RefinedWorkflow, models.CASCADE, related_name="steps")
    position = models.PositiveIntegerField(verbose_name=_("position"))
    key = models.CharField(max_length=20, help_text="What events are aligned with it by.")
    role = models.CharField(
        max_length=10, choices=list(ROLES.items()), default="variant", verbose_name=_("role")
    )
    screen = models.CharField(max_length=200, blank=True, verbose_name=_("screen"))
    seconds = models.FloatField(default=0, editable=False, help_text="The median time from the step before.")
    needs_a_person = MessageField(blank=True, editable=False, help_text="Why, if it does.")
    action = MessageField(blank=True, verbose_name=_("action"))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    binding = models.JSONField(default=dict, blank=True, help_text="Its inputs and variables.")
    example = models.ForeignKey(RecordedEvent, models.SET_NULL, null=True, related_name="+")
    events = models.ManyToManyField(
        RecordedEvent, related_name="refined_steps", help_text="One from each performance that has it."
    )

    objects = RefinedStepQuerySet.as_manager()

    class Meta:
        verbose_name = _("refined step")
        verbose_name_plural = _("refined steps")
        ordering = ["position"]

    def __str__(self) -> str:
        return languages.words(self.action)

    @cached_property
    def bound(self) -> Binding:
        return Binding.read(self.binding)
