"""How a procedure is doing, by what its runs have met."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from core import limits
from guidance.engine.state import Issue
from guidance.repairs.models import A_CHECK, StepIssue
from guidance.runs.models import Execution
from procedures.models import Procedure, Step
from procedures.services.publishing import facts_of
from teams.notifications.models import Event
from teams.notifications.services import webhooks

Status = Literal["unverified", "verified", "drifting", "broken"]


@dataclass
class Health:
    has_run: bool = False
    verified_at: datetime | None = None
    """When a run last reached the end without skipping."""
    is_changed: bool = False
    """No such run has tried the steps as they are now."""
    troubles: dict[int, StepIssue] = field(default_factory=dict)
    """By the number of the step in the published version."""

    @property
    def summary(self) -> str:
        """The words for it on every page."""
        others = self.others
        if self.status == "broken":
            return f"Broken at step {self.step}" + (f", and {others} more in trouble" if others else "")
        if self.status == "drifting":
            return f"Drifting at step {self.step}" + (
                f" and {others} other{'s' * (others > 1)}" if others else ""
            )
        if self.status == "verified":
            return "Verified"
        return (
            "Changed, not yet verified"
            if self.is_changed
            else f"Not yet {'verified' if self.has_run else 'run'}"
        )

    @property
    def status(self) -> Status:
        if self.step is not None:
            return "broken" if self.troubles[self.step].is_broken else "drifting"
        return "verified" if self.verified_at and not self.is_changed else "unverified"

    @property
    def step(self) -> int | None:
        """The first of those in the most serious trouble."""
        return max(sorted(self.troubles), key=lambda step: self.troubles[step].seriousness, default=None)

    @property
    def others(self) -> int:
        """How many more steps are in trouble."""
        return max(len(self.troubles) - 1, 0)


def health_of(procedures: Iterable[Procedure]) -> dict[UUID, Health]:
    """In the same few queries for any number of procedures."""
    published = {procedure.pk: procedure.published_id for procedure in procedures}
    health = {pk: Health() for pk in published}
    runs = Execution.objects.filter(version__procedure__in=published, version__is_trial=False)
    verified, is_current = Q(is_verified=True), Q(version__number__gte=F("version__procedure__changed_in"))
    for pk, last, since in runs.values_list("version__procedure").annotate(
        last=Max("finished_at", filter=verified), since=Max("finished_at", filter=verified & is_current)
    ):
        health[pk] = Health(has_run=True, verified_at=last, is_changed=bool(last and not since))
    troubles = list(StepIssue.objects.filter(procedure__in=published).select_related("step"))
    steps = Step.objects.filter(version__in=published.values(), key__in=[each.key for each in troubles])
    current = {(step.version_id, step.key): step for step in steps}
    for trouble in troubles:
        version = published[trouble.procedure_id]
        if version and (step := current.get((version, trouble.key))) and step.works_like(trouble.step):
            health[trouble.procedure_id].troubles[step.position + 1] = trouble
    return health


def having(procedures: QuerySet[Procedure], status: Status) -> QuerySet[Procedure]:
    """Only the few that have met trouble need a closer look."""
    published = procedures.exclude(published=None)
    troubled = health_of(published.filter(troubles__isnull=False).distinct().prefetch_related(None))
    if status in ("drifting", "broken"):
        return procedures.filter(pk__in=[pk for pk, each in troubled.items() if each.status == status])
    runs = Execution.objects.filter(version__procedure=OuterRef("pk"), is_verified=True)
    is_verified = Exists(runs.filter(version__number__gte=OuterRef("changed_in")))
    untroubled = published.exclude(pk__in=[pk for pk, each in troubled.items() if each.troubles])
    return untroubled.filter(is_verified if status == "verified" else ~is_verified)


def flag(execution: Execution, step: Step, trouble: Issue) -> None:
    procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
    was_broken = health_of([procedure])[procedure.pk].status == "broken"
    row = _note(procedure, step, trouble, execution.user_id)
    if row and row.is_broken and not was_broken:
        facts = facts_of(procedure.current) | {"step": str(step.key), "trouble": row.kind}
        webhooks.announce(Event.BROKEN, procedure, facts)


def condemn(step: Step, trouble: Issue) -> None:
    """For a check, which has ruled out what excuses one person's failure, and tells the team itself."""
    _note(Procedure.objects.select_for_update().get(pk=step.version.procedure_id), step, trouble, A_CHECK)


def note_found(execution: Execution, step: Step, drift: Issue | None) -> None:
    """The control is there, and was not used. That says nothing of what comes of using it."""
    troubles = StepIssue.objects.filter(procedure=step.version.procedure_id, key=step.key)
    if any(step.works_like(each.step) for each in troubles.filter(kind=StepIssue.Kind.UNCONFIRMED)):
        return
    if drift:
        flag(execution, step, drift)
    else:
        clear(step)


def _note(procedure: Procedure, step: Step, trouble: Issue, whose: int | str) -> StepIssue | None:
    if not _is_current(procedure, step):
        return None
    row, _ = procedure.troubles.get_or_create(team_id=step.team_id, key=step.key, defaults={"step": step})
    # A run that got through ends the row of failures, and so does a change to the step.
    earlier = row.failed_for if step.works_like(row.step) else []
    row.step, row.kind, row.reason, row.seen_at = step, trouble.kind, trouble.reason, timezone.now()
    row.failed_for = [] if row.was_overcome else [*earlier, whose][-limits.BROKEN_RUNS :]
    row.save()
    return row


def clear(step: Step) -> None:
    troubles = StepIssue.objects.filter(procedure=step.version.procedure_id, key=step.key)
    if troubles.exists() and _is_current(Procedure.objects.get(pk=step.version.procedure_id), step):
        troubles.delete()


def _is_current(procedure: Procedure, step: Step) -> bool:
    """A run keeps its version, and says nothing about a step that has been changed since."""
    published = procedure.published_step(step.key)
    return published is not None and published.works_like(step)
