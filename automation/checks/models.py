from collections import Counter

from django.db import models
from django.db.models import Q
from django.urls import reverse

from guidance.runs.models import FORMAT, Execution
from infra.models import TeamOwned
from procedures.models import Procedure
from teams.models import EditorsQuerySet

# The outcomes of the steps that a check has not done.
UNDONE = ("found", "broken", "unreached")


class Verdict(models.TextChoices):
    """The verdicts on a procedure, most severe first."""

    BROKEN = "broken", "Broken"
    UNCHECKED = "unchecked", "Could not check"
    DRIFTING = "drifting", "Drifting"
    PASSED = "passed", "Passed"
    SKIPPED = "skipped", "Nothing to check"
    PENDING = "pending", "Waiting"


class Check(TeamOwned):
    """One test of several procedures, started by a schedule or by the command."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FINISHED = "finished"
        STOPPED = "stopped"

    OPEN = ("waiting", "running")

    schedule = models.ForeignKey(
        "schedules.Schedule", models.CASCADE, null=True, blank=True, related_name="checks"
    )
    origin = models.CharField(max_length=300, blank=True, help_text="With none, each site's first.")
    goes_through = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    problem = models.TextField(blank=True, help_text="Why it was stopped.")
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = EditorsQuerySet.as_manager()

    class Meta:
        db_table = "guidance_check"
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["schedule"], condition=Q(finished_at=None), name="one_open_check_a_schedule"
            )
        ]

    def __str__(self) -> str:
        return f"Check of {self.origin}" if self.origin else "Check"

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
    part_of = models.ForeignKey(Check, models.CASCADE, related_name="results")
    position = models.PositiveIntegerField()
    procedure = models.ForeignKey(Procedure, models.CASCADE, related_name="+")
    execution = models.ForeignKey(Execution, models.SET_NULL, null=True, blank=True, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.PENDING)
    reason = models.TextField(blank=True)
    format = models.PositiveSmallIntegerField(default=FORMAT, editable=False)
    steps = models.JSONField(default=list, help_text="Each one's number, text and outcome.")
    kept_back = models.TextField(blank=True, help_text="What the app tried to send, one request a line.")
    seconds = models.FloatField(default=0)
    is_news = models.BooleanField(default=False, help_text="It fails, and the like check before did not.")

    objects = EditorsQuerySet.as_manager()

    class Meta:
        db_table = "guidance_checkresult"
        ordering = ["position"]

    def __str__(self) -> str:
        return self.summary

    @property
    def summary(self) -> str:
        """The verdict with how far the check got. Every report and page shows these words."""
        label, done, total = self.get_verdict_display(), self.steps_done, len(self.steps)
        broken = [each["number"] for each in self.steps if each["outcome"] == "broken"]
        changed = [each["number"] for each in self.steps if each["has_changed"]]
        reach = f"up to step {done} of {total}" if done else f"before step 1 of {total}"
        if self.verdict == Verdict.BROKEN and broken:
            return f"{label} at step {broken[0]}"
        if self.verdict == Verdict.DRIFTING and changed:
            others = len(changed) - 1
            label += f" at step {changed[0]}" + (f" and {others} other{'s' * (others > 1)}" if others else "")
            return f"{label}, {'checked' if done else 'stopped'} {reach}" if self.is_partial else label
        if self.verdict == Verdict.UNCHECKED and 0 < done < total:
            return f"{label} beyond step {done} of {total}"
        if self.is_partial:
            return f"{label} {reach}" if done else f"{label}, but stopped {reach}"
        return label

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
        return self.kept_back.splitlines()

    @property
    def unreached(self) -> list[int]:
        return [each["number"] for each in self.steps if each["outcome"] == "unreached"]
