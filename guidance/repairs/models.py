from collections.abc import Sequence
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.urls import reverse
from django.utils import timezone

from core import limits
from core.conditions.types import Condition, read_conditions
from core.resolver.sameness import is_same_control
from core.screen.targets import Target
from guidance.runs.models import FORMAT, Execution
from infra.models import TeamOwned
from procedures.models import Procedure, Step, Version
from recorder.models import Screenshot
from teams.models import EditorsQuerySet, Membership, TeamQuerySet

# Takes the place of a user's id in `StepIssue.failed_for`.
A_CHECK = "check"


class RepairQuerySet(EditorsQuerySet["Repair"]):
    def visible_to(self, member: Membership) -> Self:
        """Add `standing`: the status, except that an open repair whose step is gone counts as stale."""
        is_orphan = Q(status=Repair.Status.OPEN) & ~self._has_step()
        standing = Case(When(is_orphan, then=Value(Repair.Status.STALE.value)), default=F("status"))
        rows = super().visible_to(member).filter(procedure__deleted_at=None, procedure__archived_at=None)
        return rows.annotate(standing=standing)

    def open(self) -> Self:
        return self.filter(self._has_step(), status=Repair.Status.OPEN)

    def dismissed(self) -> Self:
        return self.filter(status=Repair.Status.DISMISSED)

    def _has_step(self) -> Exists:
        return Exists(Step.objects.filter(version=OuterRef("procedure__published"), key=OuterRef("key")))


class Repair(TeamOwned):
    """A new target for one step, or a new address or confirmation."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"
        STALE = "stale"

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="repairs")
    key = models.UUIDField(editable=False, help_text="The step's, in every version.")
    step = models.ForeignKey(Step, models.CASCADE, related_name="+", help_text="As it was before.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    target = models.JSONField()
    conditions = models.JSONField(default=list, blank=True, help_text="Pairs of an old and a new condition.")
    has_twins = models.BooleanField(default=False, help_text="Only its place told it from another control.")
    changes = models.TextField(help_text="One sentence a line.")
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, blank=True, related_name="+")
    source = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="offers")
    version = models.ForeignKey(Version, models.CASCADE, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    objects = RepairQuerySet.as_manager()

    class Meta:
        db_table = "guidance_repair"
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Repair of: {self.step}"

    def get_absolute_url(self) -> str:
        return reverse("repairs:repair", args=[self.pk])

    @property
    def before(self) -> Target:
        return self.step.parsed_target or Target()

    @property
    def after(self) -> Target:
        return Target.read(self.target)

    @property
    def replacements(self) -> list[tuple[Condition, Condition]]:
        return [(old, new) for old, new in map(read_conditions, self.conditions)]

    @property
    def keeps_target(self) -> bool:
        return bool(self.conditions) and self.target == self.step.target

    @property
    def sentences(self) -> list[str]:
        return self.changes.splitlines()

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(each.execution.actor_name for each in self.confirmations.all()))

    @cached_property
    def current_step(self) -> Step:
        """The step as it is published now, since an editor may have reworded or moved it."""
        published = self.procedure.published_step(self.key) if self.status == self.Status.OPEN else None
        return published or self.step

    @staticmethod
    def load_current_steps(repairs: Sequence["Repair"]) -> None:
        """Fill in `current_step` for all of these repairs with one query."""
        waiting = [each for each in repairs if each.status == Repair.Status.OPEN]
        versions, keys = {each.procedure.published_id for each in waiting}, {each.key for each in waiting}
        rows = Step.objects.filter(version__in=versions, key__in=keys)
        steps = {(step.version_id, step.key): step for step in rows}
        for each in waiting:
            each.current_step = steps.get((each.procedure.published_id, each.key), each.step)  # type: ignore[arg-type]

    def agrees_with(self, other: "Repair") -> bool:
        is_alike = is_same_control(self.after, other.after, in_place=self.has_twins or other.has_twins)
        return is_alike and self.conditions == other.conditions


class Confirmation(TeamOwned):
    """A run that used a repair's control, and whose step was then verified."""

    class Way(models.TextChoices):
        FOUND = "found", "used the control that Stepmark found"
        CHOSEN = "chosen", "chose it from the candidates"
        POINTED = "pointed", "pointed at it"

    repair = models.ForeignKey(Repair, models.CASCADE, related_name="confirmations")
    execution = models.ForeignKey(Execution, models.CASCADE, related_name="+")
    way = models.CharField(max_length=10, choices=Way)

    objects = EditorsQuerySet.as_manager()

    class Meta:
        db_table = "guidance_confirmation"
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["repair", "execution"], name="one_confirmation_a_run")]

    def __str__(self) -> str:
        return f"{self.execution.actor_name} {self.get_way_display()}"


class RepairPolicy(TeamOwned):
    """A team's setting that lets repairs apply without review."""

    quorum = models.PositiveSmallIntegerField(help_text="How many people's runs must agree.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        db_table = "guidance_repairpolicy"
        constraints = [
            models.UniqueConstraint(fields=["team"], name="one_policy_a_team"),
            models.CheckConstraint(
                condition=Q(quorum__gte=limits.REPAIR_QUORUM[0]), name="several_people_agree"
            ),
        ]

    def __str__(self) -> str:
        return f"Repairs apply once {self.quorum} people agree"


class StepIssue(TeamOwned):
    """The issue that the latest run met at a step. It counts until the step is changed."""

    class Kind(models.TextChoices):
        DRIFTED = "drifted", "Its control has changed."
        CHOSEN = "chosen", "Its control was in doubt, and someone had to choose it."
        POINTED = "pointed", "Someone had to point at its control."
        MISSING = "missing", "Its control could not be found."
        UNCONFIRMED = "unconfirmed", "Its control was used, but its checks did not hold."
        MOVED = "moved", "Its control is there, but the page is not the one that its checks expect."

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="issues")
    key = models.UUIDField(editable=False, help_text="The step's, in every version.")
    step = models.ForeignKey(Step, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    reason = models.TextField(blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    failed_for = models.JSONField(
        default=list, help_text="Whose the last runs were, if they all failed here."
    )
    seen_at = models.DateTimeField(default=timezone.now)

    objects = EditorsQuerySet.as_manager()

    class Meta:
        db_table = "guidance_steptrouble"
        constraints = [models.UniqueConstraint(fields=["procedure", "key"], name="one_trouble_a_step")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def was_overcome(self) -> bool:
        """Whether the run completed the step despite the issue."""
        return self.kind in (self.Kind.DRIFTED, self.Kind.CHOSEN, self.Kind.POINTED)

    @property
    def severity(self) -> tuple[bool, ...]:
        kind = self.kind
        return (self.is_broken, not self.was_overcome, kind == self.Kind.POINTED, kind == self.Kind.CHOSEN)

    @property
    def is_broken(self) -> bool:
        runs = self.failed_for
        return A_CHECK in runs or len(set(runs)) >= limits.BROKEN_PEOPLE or len(runs) >= limits.BROKEN_RUNS
