from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from automation.batches.models import Batch
from automation.schedules.models import Timing
from core.protocol.autopilot import Approval
from guidance.engine.autopilot.transitions import due_approval
from guidance.runs.models import FORMAT, Execution
from infra.languages import MessageField
from infra.models import TeamOwned
from procedures.models import Procedure, Step, unrunnable_by
from teams.models import EditorsQuerySet, Membership, TeamQuerySet


class RunScheduleQuerySet(EditorsQuerySet["RunSchedule"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).exclude(procedure__in=unrunnable_by(member))


class RunSchedule(Timing):
    """A procedure or a batch that the server runs at set times."""

    procedure = models.ForeignKey(
        Procedure, models.CASCADE, verbose_name=_("procedure"), related_name="run_schedules"
    )
    batch = models.ForeignKey(
        Batch, models.CASCADE, verbose_name=_("batch"), null=True, blank=True, related_name="+"
    )
    member = models.ForeignKey(
        Membership,
        models.CASCADE,
        verbose_name=_("member"),
        related_name="+",
        help_text=_("Whom it runs as."),
    )
    origin = models.CharField(
        _("origin"), max_length=300, blank=True, help_text=_("By default the site's own.")
    )
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    inputs = models.JSONField(_("inputs"), default=dict, blank=True)
    approves = models.BooleanField(
        _("approves"), default=False, help_text=_("It changes data without asking a person.")
    )
    repeats_rows = models.BooleanField(
        _("repeats rows"), default=False, help_text=_("It does all of the batch's rows each time.")
    )
    problem = MessageField(blank=True, editable=False, help_text="Why it did not start the last time.")

    objects = RunScheduleQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        verbose_name = _("run schedule")
        verbose_name_plural = _("run schedules")

    def __str__(self) -> str:
        if self.batch:
            return _("{procedure} for {batch}").format(procedure=self.procedure, batch=self.batch)
        return str(self.procedure)

    def get_absolute_url(self) -> str:
        return reverse("calls:schedule", args=[self.pk])


class ServerRun(TeamOwned):
    """What the server needs to drive a run in a browser of its own."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        WORKING = "working", _("Working")
        ASKING = "asking", _("Waiting for approval")
        ENDED = "ended", _("Ended")

    execution = models.OneToOneField(Execution, models.CASCADE, related_name="on_server")
    schedule = models.ForeignKey(RunSchedule, models.SET_NULL, null=True, related_name="runs")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="+")
    request = models.CharField(max_length=32, blank=True, help_text="A fingerprint of what was asked for.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    approves = models.BooleanField(default=False)
    approved = models.CharField(
        max_length=32, blank=True, help_text="A fingerprint of what a person approved."
    )
    attempt = models.PositiveIntegerField(default=0, help_text="The number of the process that may drive it.")
    restarts = models.PositiveSmallIntegerField(default=0)
    seen_at = models.DateTimeField(null=True, help_text="When that process was last alive.")
    reason = MessageField(blank=True, help_text="Why it is not verified.")

    objects = TeamQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return str(self.execution)

    @property
    def approval(self) -> Approval | None:
        """What a person is asked to approve."""
        is_asking = self.status == self.Status.ASKING or (
            self.status == self.Status.WORKING and not (self.approves or self.approved)
        )
        return due_approval(self.execution.state) if is_asking else None

    @property
    def later_writes(self) -> list[Step]:
        """The steps that an approval lets the run do as well, beyond those of its loop."""
        state = self.execution.state
        return [each for each in self.execution.steps[state.row_end or state.index + 1 :] if each.may_write]
