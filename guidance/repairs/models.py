from collections.abc import Sequence
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core import limits
from core.conditions.types import Condition, read_conditions
from core.resolver.sameness import is_same_control
from core.screen.targets import Target
from guidance.runs.models import FORMAT, Execution
from infra.languages import MessageField, words
from infra.models import TeamOwned
from procedures.models import Procedure, Step, Version, readable_by
from recorder.models import Screenshot
from teams.models import EditorsQuerySet, Membership, TeamQuerySet

# Takes the place of a user's id in `StepIssue.failed_for`.
A_CHECK = "check"


class StepIssueQuerySet(EditorsQuerySet["StepIssue"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(readable_by(member))


class ConfirmationQuerySet(EditorsQuerySet["Confirmation"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).filter(readable_by(member, "repair__procedure__folder"))


class RepairQuerySet(EditorsQuerySet["Repair"]):
    def visible_to(self, member: Membership) -> Self:
        """Add `standing`: the status, except that an open repair whose step is gone counts as stale."""
        is_orphan = Q(status=Repair.Status.OPEN) & ~self._has_step()
        standing = Case(When(is_orphan, then=Value(Repair.Status.STALE.value)), default=F("status"))
        rows = super().visible_to(member).filter(procedure__deleted_at=None, procedure__archived_at=None)
        return rows.filter(readable_by(member)).annotate(standing=standing)

    def open(self) -> Self:
        return self.filter(self._has_step(), status=Repair.Status.OPEN)

    def dismissed(self) -> Self:
        return self.filter(status=Repair.Status.DISMISSED)

    def _has_step(self) -> Exists:
        return Exists(Step.objects.filter(version=OuterRef("procedure__published"), key=OuterRef("key")))


class Repair(TeamOwned):
    """A new target for one step, or a new address or confirmation."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("status", "Open")
        ACCEPTED = "accepted", _("Accepted")
        DISMISSED = "dismissed", _("Dismissed")
        STALE = "stale", _("Stale")

    procedure = models.ForeignKey(
        Procedure, models.CASCADE, verbose_name=_("procedure"), related_name="repairs"
    )
    key = models.UUIDField(
        verbose_name=_("key"), editable=False, help_text=_("The step's, in every version.")
    )
    step = models.ForeignKey(
        Step, models.CASCADE, verbose_name=_("step"), related_name="+", help_text=_("As it was before.")
    )
    status = models.CharField(verbose_name=_("status"), max_length=10, choices=Status, default=Status.OPEN)
    format = models.PositiveSmallIntegerField(verbose_name=_("format"), default=FORMAT, editable=False)
    target = models.JSONField(verbose_name=_("target"))
    conditions = models.JSONField(
        verbose_name=_("conditions"),
        default=list,
        blank=True,
        help_text=_("Pairs of an old and a new condition."),
    )
    has_twins = models.BooleanField(
        verbose_name=_("has twins"),
        default=False,
        help_text=_("Only its place told it from another control."),
    )
    changes = MessageField(verbose_name=_("changes"), help_text=_("One sentence a line."))
    screenshot = models.ForeignKey(
        Screenshot, models.RESTRICT, verbose_name=_("screenshot"), null=True, blank=True, related_name="+"
    )
    source = models.ForeignKey(
        "self", models.SET_NULL, verbose_name=_("source"), null=True, blank=True, related_name="offers"
    )
    version = models.ForeignKey(
        Version, models.CASCADE, verbose_name=_("version"), null=True, blank=True, related_name="+"
    )
    decided_at = models.DateTimeField(verbose_name=_("decided at"), null=True, blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        verbose_name=_("decided by"),
        null=True,
        blank=True,
        related_name="+",
    )

    objects = RepairQuerySet.as_manager()

    class Meta:
        verbose_name = _("repair")
        verbose_name_plural = _("repairs")
        db_table = "guidance_repair"
        ordering = ["created_at"]

    def __str__(self) -> str:
        return _("Repair of: {step}").format(step=self.step)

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
        """The changes, in the active language."""
        return words(self.changes).splitlines()

    @property
    def english_sentences(self) -> list[str]:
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
        FOUND = "found", _("used the control that Stepmark found")
        CHOSEN = "chosen", _("chose it from the candidates")
        POINTED = "pointed", _("pointed at it")

    repair = models.ForeignKey(Repair, models.CASCADE, related_name="confirmations")
    execution = models.ForeignKey(Execution, models.CASCADE, verbose_name=_("execution"), related_name="+")
    way = models.CharField(verbose_name=_("way"), max_length=10, choices=Way)

    objects = ConfirmationQuerySet.as_manager()

    class Meta:
        verbose_name = _("confirmation")
        verbose_name_plural = _("confirmations")
        db_table = "guidance_confirmation"
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["repair", "execution"], name="one_confirmation_a_run")]

    def __str__(self) -> str:
        sentences = {
            "found": _("{name} used the control that Stepmark found"),
            "chosen": _("{name} chose it from the candidates"),
            "pointed": _("{name} pointed at it"),
        }
        return sentences[self.way].format(name=self.execution.actor_name)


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
        DRIFTED = "drifted", _("Its control has changed.")
        CHOSEN = "chosen", _("Its control was in doubt, and someone had to choose it.")
        POINTED = "pointed", _("Someone had to point at its control.")
        MISSING = "missing", _("Its control could not be found.")
        UNCONFIRMED = "unconfirmed", _("Its control was used, but its checks did not hold.")
        MOVED = "moved", _("Its control is there, but the page is not the one that its checks expect.")

    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="issues")
    key = models.UUIDField(editable=False, help_text="The step's, in every version.")
    step = models.ForeignKey(Step, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    reason = MessageField(blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    failed_for = models.JSONField(
        default=list, help_text="Whose the last runs were, if they all failed here."
    )
    seen_at = models.DateTimeField(default=timezone.now)

    objects = StepIssueQuerySet.as_manager()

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
