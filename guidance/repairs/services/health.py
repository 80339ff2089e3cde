"""A procedure's health, computed from its runs and their issues."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from core import limits
from core.messages import say, say_count
from guidance.engine.state import Issue
from guidance.repairs.models import A_CHECK, StepIssue
from guidance.runs.models import Execution
from infra.prepared import prepared
from procedures.models import Procedure, Step
from procedures.services.publishing import webhook_payload
from teams.notifications.models import Event
from teams.notifications.services import webhooks

Status = Literal["unverified", "verified", "drifting", "broken"]


@dataclass
class Health:
    has_run: bool = False
    verified_at: datetime | None = None
    """When a run last reached the end without skipping."""
    is_changed: bool = False
    """Whether the steps have changed since the last such run."""
    issues: dict[int, StepIssue] = field(default_factory=dict)
    """The issues, by step number in the published version. The API uses this name."""

    @property
    def summary(self) -> str:
        """The health in words, as every page shows it."""
        others = self.others
        if self.status == "broken" and others:
            return say_count(
                "Broken at step {step}, and {count} more with issues",
                "Broken at step {step}, and {count} more with issues",
                others,
                step=self.step,
            )
        if self.status == "broken":
            return say("Broken at step {step}", step=self.step)
        if self.status == "drifting" and others:
            return say_count(
                "Drifting at step {step} and {count} other",
                "Drifting at step {step} and {count} others",
                others,
                step=self.step,
            )
        if self.status == "drifting":
            return say("Drifting at step {step}", step=self.step)
        if self.status == "verified":
            return say("Verified")
        if self.is_changed:
            return say("Changed, not yet verified")
        return say("Not yet verified") if self.has_run else say("Not yet run")

    @property
    def status(self) -> Status:
        if self.step is not None:
            return "broken" if self.issues[self.step].is_broken else "drifting"
        return "verified" if self.verified_at and not self.is_changed else "unverified"

    @property
    def step(self) -> int | None:
        """The number of the first step with the most severe issue."""
        return max(sorted(self.issues), key=lambda step: self.issues[step].severity, default=None)

    @property
    def others(self) -> int:
        """The number of other steps that have an issue."""
        return max(len(self.issues) - 1, 0)


def health_of(procedures: Iterable[Procedure]) -> dict[UUID, Health]:
    """Return each procedure's health by its id, in a fixed number of queries."""
    published = {procedure.pk: procedure.published_id for procedure in procedures}
    health = {pk: Health() for pk in published}
    runs = Execution.objects.filter(version__procedure__in=published, version__is_trial=False)
    verified, is_current = Q(is_verified=True), Q(version__number__gte=F("version__procedure__changed_in"))
    for pk, last, since in runs.values_list("version__procedure").annotate(
        last=Max("finished_at", filter=verified), since=Max("finished_at", filter=verified & is_current)
    ):
        health[pk] = Health(has_run=True, verified_at=last, is_changed=bool(last and not since))
    issues = list(StepIssue.objects.filter(procedure__in=published).select_related("step"))
    steps = Step.objects.filter(version__in=published.values(), key__in=[each.key for each in issues])
    current = {(step.version_id, step.key): step for step in steps}
    for issue in issues:
        version = published[issue.procedure_id]
        if version and (step := current.get((version, issue.key))) and step.works_like(issue.step):
            health[issue.procedure_id].issues[step.position + 1] = issue
    return health


def filter_by_status(procedures: QuerySet[Procedure], status: Status) -> QuerySet[Procedure]:
    """Filter procedures by their health's status. Only those with issues need their health computed."""
    published = procedures.exclude(published=None)
    with_issues = health_of(published.filter(issues__isnull=False).distinct().prefetch_related(None))
    if status in ("drifting", "broken"):
        return procedures.filter(pk__in=[pk for pk, each in with_issues.items() if each.status == status])
    runs = Execution.objects.filter(version__procedure=OuterRef("pk"), is_verified=True)
    is_verified = Exists(runs.filter(version__number__gte=OuterRef("changed_in")))
    healthy = published.exclude(pk__in=[pk for pk, each in with_issues.items() if each.issues])
    return healthy.filter(is_verified if status == "verified" else ~is_verified)


def flag(execution: Execution, step: Step, issue: Issue) -> None:
    procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
    was_broken = health_of([procedure])[procedure.pk].status == "broken"
    row = _store_issue(procedure, step, issue, execution.user_id)
    if row and row.is_broken and not was_broken:
        facts = webhook_payload(procedure.current) | {"step": str(step.key), "trouble": row.kind}
        webhooks.queue_event(Event.BROKEN, procedure, facts)


def mark_broken(step: Step, issue: Issue) -> None:
    """Mark a step as broken for a check, which has ruled out other causes and notifies the team itself."""
    procedure = Procedure.objects.select_for_update().get(pk=step.version.procedure_id)
    _store_issue(procedure, step, issue, A_CHECK)


def note_found(execution: Execution, step: Step, drift: Issue | None) -> None:
    """Record that a control was found but not used. An issue about the result of using it stays."""
    issues = StepIssue.objects.filter(procedure=step.version.procedure_id, key=step.key)
    if any(step.works_like(each.step) for each in issues.filter(kind=StepIssue.Kind.UNCONFIRMED)):
        return
    if drift:
        flag(execution, step, drift)
    else:
        clear(step)


def _store_issue(procedure: Procedure, step: Step, issue: Issue, user_id: int | str) -> StepIssue | None:
    if not _is_current(procedure, step):
        return None
    row, _ = procedure.issues.get_or_create(team_id=step.team_id, key=step.key, defaults={"step": step})
    # A run that completes the step resets the failures, and so does a change to the step.
    earlier = row.failed_for if step.works_like(row.step) else []
    row.step, row.kind, row.reason, row.seen_at = step, issue.kind, issue.reason, timezone.now()
    row.failed_for = [] if row.was_overcome else [*earlier, user_id][-limits.BROKEN_RUNS :]
    row.save()
    return row


def clear(step: Step) -> None:
    procedure_id = step.version.procedure_id
    has_an_issue = (step.key,) in _steps_with_issues(procedure_id)
    if has_an_issue and _is_current(Procedure.objects.get(pk=procedure_id), step):
        StepIssue.objects.filter(procedure=procedure_id, key=step.key).delete()


@prepared
def _steps_with_issues(procedure_id: UUID) -> QuerySet[StepIssue, tuple[UUID]]:
    return StepIssue.objects.filter(procedure=procedure_id).values_list("key")


def _is_current(procedure: Procedure, step: Step) -> bool:
    """Whether the published step still works like this one, which may be from a run's older version."""
    published = procedure.published_step(step.key)
    return published is not None and published.works_like(step)
