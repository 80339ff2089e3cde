"""What a task costs the team, and what the autopilot could save of that."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.db.models.functions import TruncDate

from core import limits
from recorder.models import RawWorkflow, RefinedWorkflow
from teams.models import Membership


@dataclass(frozen=True)
class Worth:
    workflow: RefinedWorkflow
    all_seconds: float
    """The time of all of the team's tasks."""
    days: int
    """The days on which the team has recorded tasks."""
    seconds_a_day: float
    """The sum, for those who do the task, of its time on their average recorded day."""

    @property
    def percent_of_all(self) -> int:
        return round(100 * self.workflow.total_seconds / (self.all_seconds or 1))

    @property
    def percent_automatable(self) -> int | None:
        return None if self.workflow.automatable is None else round(100 * self.workflow.automatable)

    @property
    def seconds_saved(self) -> float:
        """In a month whose working days are like those that were recorded."""
        return self.seconds_a_day * limits.WORKING_DAYS * (self.workflow.automatable or 0)


def worth_of(member: Membership, workflows: Sequence[RefinedWorkflow]) -> list[Worth]:
    timed = RawWorkflow.objects.filter(team=member.team_id, seconds__gt=0).exclude(workflow=None)
    days, person = Count(TruncDate("started_at"), distinct=True), ("recording__author", "performer")
    found = timed.aggregate(total=Sum("seconds"), days=days)
    days_of = {tuple(who): count for *who, count in timed.values_list(*person).annotate(days=days)}
    a_day = defaultdict[object, float](float)
    shares = timed.filter(workflow__in=list(workflows)).values_list("workflow", *person)
    for workflow, *who, seconds in shares.annotate(total=Sum("seconds")):
        a_day[workflow] += seconds / days_of[tuple(who)]
    return [Worth(each, found["total"] or 0, found["days"], a_day[each.pk]) for each in workflows]
