"""What a task costs the team, and what the autopilot could save of that."""

from collections.abc import Iterable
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

    @property
    def percent_of_all(self) -> int:
        return round(100 * self.workflow.total_seconds / (self.all_seconds or 1))

    @property
    def percent_automatable(self) -> int | None:
        return None if self.workflow.automatable is None else round(100 * self.workflow.automatable)

    @property
    def seconds_saved(self) -> float:
        """In a month whose working days are like those that were recorded."""
        a_day = self.workflow.total_seconds / (self.days or 1)
        return a_day * limits.WORKING_DAYS * (self.workflow.automatable or 0)


def worth_of(member: Membership, workflows: Iterable[RefinedWorkflow]) -> list[Worth]:
    timed = RawWorkflow.objects.filter(team=member.team_id, seconds__gt=0).exclude(workflow=None)
    found = timed.aggregate(total=Sum("seconds"), days=Count(TruncDate("started_at"), distinct=True))
    return [Worth(each, found["total"] or 0, found["days"]) for each in workflows]
