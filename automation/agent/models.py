"""Tasks that the agent is given, their steps, and what a team lets it spend."""

from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from automation.agent.engine.state import State, Step
from core.language.text import shorten
from core.messages import say_count
from core.protocol.run_view import RunStatus
from core.screen.elements import Screen
from guidance.runs.models import Execution
from infra.languages import words
from infra.models import TeamOwned
from procedures.models import Procedure, unrunnable_by
from recorder.models import Screenshot
from teams.models import Membership, OwnersQuerySet, Site, TeamQuerySet

# The version of the JSON in this app's rows. A state carries its own.
FORMAT = 1
STATUSES: dict[RunStatus, Any] = {
    "running": _("Running"),
    "completed": _("Completed"),
    "stopped": _("Stopped"),
}


class TaskQuerySet(TeamQuerySet["Task"]):
    def visible_to(self, member: Membership) -> Self:
        """Leave out the tasks that ran a limited procedure, and others' tasks that were saved as one."""
        limited = unrunnable_by(member, ever=True)
        ran = TaskStep.objects.filter(run__version__procedure__in=limited).values("task")
        rows = super().visible_to(member).exclude(pk__in=ran).exclude(run__version__procedure__in=limited)
        rows = rows.filter(models.Q(user=member.user_id) | ~models.Q(draft__in=limited))
        return rows if member.can_edit else rows.filter(user=member.user_id)


class TaskPartQuerySet(TeamQuerySet[Any]):
    def visible_to(self, member: Membership) -> Self:
        return self.filter(task__in=Task.objects.visible_to(member))


class Task(TeamOwned):
    """A goal that one person has given the agent, on one site."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, verbose_name=_("user"), related_name="+"
    )
    request_id = models.CharField(max_length=200, editable=False, help_text="Makes a resent start harmless.")
    site = models.ForeignKey(Site, models.CASCADE, verbose_name=_("site"), related_name="+")
    origin = models.CharField(
        _("origin"), max_length=300, help_text=_("The one of the site's that it began on.")
    )
    goal = models.TextField(_("goal"))
    browser = models.CharField(max_length=200, editable=False, help_text="The one that acts in it.")
    capabilities = models.TextField(editable=False, help_text="Of that client, between spaces.")
    status = models.CharField(_("status"), max_length=20, choices=STATUSES, default="running")
    snapshot = models.JSONField(default=dict, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    screen_data = models.JSONField(null=True, editable=False, help_text="The last that was reported.")
    screen_message = models.CharField(max_length=200, blank=True, editable=False)
    run = models.ForeignKey(
        Execution,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="One under way for it.",
    )
    draft = models.ForeignKey(Procedure, models.SET_NULL, null=True, editable=False, related_name="+")
    finished_at = models.DateTimeField(_("finished at"), null=True, blank=True)

    objects = TaskQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["team", "user", "request_id"], name="one_task_a_request")
        ]
        verbose_name = _("task")
        verbose_name_plural = _("tasks")

    def __str__(self) -> str:
        return shorten(self.goal, 120)

    def get_absolute_url(self) -> str:
        return reverse("agent:task", args=[self.pk])

    @cached_property
    def state(self) -> State:
        """The parsed snapshot. Assign to it only within `tasks.locked_update`, which stores it."""
        return State.read(self.snapshot)

    @cached_property
    def screen(self) -> Screen | None:
        return Screen.read(self.screen_data) if self.screen_data is not None else None

    @property
    def shown_revision(self) -> int:
        """The revision that clients see, which includes that of a delegated run."""
        return self.revision + (self.run.revision if self.run else 0)

    @property
    def member(self) -> Membership | None:
        return Membership.objects.filter(team=self.team_id, user=self.user_id, user__is_active=True).first()

    @property
    def can_be_saved(self) -> bool:
        return self.status == "completed" and self.steps.filter(is_a_deed=True).exists()


class TaskStep(TeamOwned):
    task = models.ForeignKey(Task, models.CASCADE, verbose_name=_("task"), related_name="steps")
    number = models.PositiveIntegerField(_("number"))
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    data = models.JSONField(_("data"))
    screen_data = models.JSONField(null=True, editable=False, help_text="The one that it was taken on.")
    is_a_deed = models.BooleanField(
        _("is a deed"), help_text=_("Something was done in the app, or may have been.")
    )
    is_a_write = models.BooleanField(_("is a write"))
    run = models.ForeignKey(Execution, models.SET_NULL, null=True, editable=False, related_name="+")

    objects = TaskPartQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_step_a_number")]
        verbose_name = _("task step")
        verbose_name_plural = _("task steps")

    def __str__(self) -> str:
        return words(self.step.words)

    @cached_property
    def step(self) -> Step:
        return Step.read(self.data)

    @cached_property
    def screen(self) -> Screen | None:
        return Screen.read(self.screen_data) if self.screen_data is not None else None


class TaskPicture(TeamOwned):
    """The page just before one of a task's steps, for the procedure that may be saved from it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="pictures")
    number = models.PositiveIntegerField(help_text="The step's.")
    screenshot = models.ForeignKey(Screenshot, models.RESTRICT, null=True, related_name="+")
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    geometry = models.JSONField(help_text="A target with only the control's place in the picture.")

    objects = TaskPartQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_picture_a_number")]

    def __str__(self) -> str:
        return _("Picture of step {number}").format(number=self.number)


class Budget(TeamOwned):
    """A team's monthly token limit for the agent. A team without a row has the default."""

    tokens = models.PositiveBigIntegerField(help_text="In one calendar month.")

    objects = OwnersQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team"], name="one_budget_a_team")]

    def __str__(self) -> str:
        return words(say_count("{count:,} tokens a month", "{count:,} tokens a month", self.tokens))
