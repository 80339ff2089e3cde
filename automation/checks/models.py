from collections import Counter
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext, pgettext_lazy

from automation.runner.kept_back import describe_request
from core.messages import from_json, say, say_count, series
from guidance.runs.models import FORMAT, Execution
from infra.languages import MessageField, words
from infra.models import TeamOwned
from procedures.models import Procedure, unrunnable_by
from teams.models import EditorsQuerySet, Membership

# The outcomes of the steps that a check has not done.
UNDONE = ("found", "broken", "unreached")


class Verdict(models.TextChoices):
    """The verdicts on a procedure, most severe first."""

    BROKEN = "broken", _("Broken")
    UNCHECKED = "unchecked", _("Could not check")
    DRIFTING = "drifting", _("Drifting")
    PASSED = "passed", _("Passed")
    SKIPPED = "skipped", _("Nothing to check")
    PENDING = "pending", _("Waiting")


# The labels follow the active language, and these stay English in reports and the API.
VERDICT_MESSAGES: dict[str, str] = {
    Verdict.BROKEN: say("Broken"),
    Verdict.UNCHECKED: say("Could not check"),
    Verdict.DRIFTING: say("Drifting"),
    Verdict.PASSED: say("Passed"),
    Verdict.SKIPPED: say("Nothing to check"),
    Verdict.PENDING: say("Waiting"),
}


class CheckQuerySet(EditorsQuerySet["Check"]):
    def visible_to(self, member: Membership) -> Self:
        """Return the checks, each with only the results that the member may see."""
        results = CheckResult.objects.visible_to(member).select_related(
            "procedure__published", "procedure__site"
        )
        return super().visible_to(member).prefetch_related(models.Prefetch("results", results))


class CheckResultQuerySet(EditorsQuerySet["CheckResult"]):
    def visible_to(self, member: Membership) -> Self:
        return super().visible_to(member).exclude(procedure__in=unrunnable_by(member, ever=True))


class Check(TeamOwned):
    """One test of several procedures, started by a schedule or by the command."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        FINISHED = "finished", _("Finished")
        STOPPED = "stopped", _("Stopped")

    OPEN = ("waiting", "running")

    schedule = models.ForeignKey(
        "schedules.Schedule",
        models.CASCADE,
        verbose_name=pgettext_lazy("noun", "schedule"),
        null=True,
        blank=True,
        related_name="checks",
    )
    origin = models.CharField(
        _("origin"), max_length=300, blank=True, help_text=_("With none, each site's first.")
    )
    goes_through = models.BooleanField(_("goes through"), default=False)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    problem = MessageField(_("problem"), blank=True, help_text=_("Why it was stopped."))
    finished_at = models.DateTimeField(_("finished at"), null=True, blank=True)

    objects = CheckQuerySet.as_manager()

    class Meta:
        db_table = "guidance_check"
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["schedule"], condition=Q(finished_at=None), name="one_open_check_a_schedule"
            )
        ]
        verbose_name = pgettext_lazy("noun", "check")
        verbose_name_plural = _("checks")

    def __str__(self) -> str:
        return _("Check of {name}").format(name=self.origin) if self.origin else pgettext("noun", "Check")

    def get_absolute_url(self) -> str:
        return reverse("checks:check", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def tally(self) -> list[tuple[Verdict, int]]:
        counts = Counter(each.verdict for each in self.results.all())
        return [(verdict, counts[verdict]) for verdict in Verdict if counts[verdict]]

    @property
    def partial(self) -> int:
        """The number of procedures that passed or drift, but were not checked to their end."""
        return sum(each.is_partial for each in self.results.all())

    @property
    def token_name(self) -> str:
        """The name of its browser's token, by which one left by a killed process is found and deleted."""
        return f"A check, {self.pk}"


class CheckResult(TeamOwned):
    # A model cannot have a field called `check`.
    part_of = models.ForeignKey(Check, models.CASCADE, verbose_name=_("part of"), related_name="results")
    position = models.PositiveIntegerField(_("position"))
    procedure = models.ForeignKey(Procedure, models.CASCADE, verbose_name=_("procedure"), related_name="+")
    execution = models.ForeignKey(
        Execution, models.SET_NULL, verbose_name=_("execution"), null=True, blank=True, related_name="+"
    )
    verdict = models.CharField(_("verdict"), max_length=10, choices=Verdict, default=Verdict.PENDING)
    reason = MessageField(_("reason"), blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    steps = models.JSONField(_("steps"), default=list, help_text=_("Each one's number, text and outcome."))
    kept_back = models.TextField(
        _("kept back"), blank=True, help_text=_("What the app tried to send, one request a line.")
    )
    seconds = models.FloatField(_("seconds"), default=0)
    is_news = models.BooleanField(
        _("is news"), default=False, help_text=_("It fails, and the like check before did not.")
    )

    objects = CheckResultQuerySet.as_manager()

    class Meta:
        db_table = "guidance_checkresult"
        ordering = ["position"]
        verbose_name = _("check result")
        verbose_name_plural = _("check results")

    def __str__(self) -> str:
        return words(self.summary)

    @property
    def summary(self) -> str:
        """The verdict with how far the check got. Every report and page shows these words."""
        done, total = self.steps_done, len(self.steps)
        broken = [each["number"] for each in self.steps if each["outcome"] == "broken"]
        changed = [each["number"] for each in self.steps if each["has_changed"]]
        if self.verdict == Verdict.BROKEN and broken:
            return say("Broken at step {step}", step=broken[0])
        if self.verdict == Verdict.UNCHECKED and 0 < done < total:
            return say("Could not check beyond step {done} of {total}", done=done, total=total)
        if self.verdict == Verdict.DRIFTING and changed:
            return (
                _with_reach(_drifting_at(changed), done, total) if self.is_partial else _drifting_at(changed)
            )
        verdict = VERDICT_MESSAGES[self.verdict]
        if not self.is_partial:
            return verdict
        if not done:
            return say("{verdict}, but stopped before step 1 of {total}", verdict=verdict, total=total)
        if self.verdict == Verdict.DRIFTING:
            return say("Drifting up to step {done} of {total}", done=done, total=total)
        return say("Passed up to step {done} of {total}", done=done, total=total)

    @property
    def parsed_steps(self) -> list[dict[str, Any]]:
        return [each | {"text": from_json(each["text"])} for each in self.steps]

    @property
    def steps_done(self) -> int:
        """The number of steps before the one at which the check ended."""
        undone = (at for at, each in enumerate(self.steps) if each["outcome"] in UNDONE)
        return next(undone, len(self.steps))

    @property
    def is_partial(self) -> bool:
        return self.verdict in (Verdict.PASSED, Verdict.DRIFTING) and self.steps_done < len(self.steps)

    @property
    def requests(self) -> list[str]:
        return list(map(describe_request, self.kept_back.splitlines()))

    @property
    def requests_summary(self) -> str:
        return series(self.requests)

    @property
    def unreached(self) -> list[int]:
        return [each["number"] for each in self.steps if each["outcome"] == "unreached"]


def _drifting_at(steps: list[int]) -> str:
    first, *others = steps
    if not others:
        return say("Drifting at step {step}", step=first)
    return say_count(
        "Drifting at step {step} and {count} other",
        "Drifting at step {step} and {count} others",
        len(others),
        step=first,
    )


def _with_reach(verdict: str, done: int, total: int) -> str:
    if done:
        return say("{verdict}, checked up to step {done} of {total}", verdict=verdict, done=done, total=total)
    return say("{verdict}, stopped before step 1 of {total}", verdict=verdict, total=total)
