"""A procedure's health together with its last check, as pages and the API show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from automation.checks.models import Check, CheckResult, Verdict
from guidance.repairs.services.health import Health, health_of
from guidance.runs.models import Execution
from procedures.models import Procedure


@dataclass
class CheckedHealth(Health):
    check: CheckResult | None = None
    """The published version's last check, unless a later run has outdated it."""

    @property
    def uses_check(self) -> bool:
        """Whether the check's verdict is shown as the health. It never hides an issue that runs have met."""
        if self.check is None:
            return False
        return self.step is None or self.check.verdict in (self.status, Verdict.BROKEN)

    @property
    def verdict(self) -> str:
        return self.check.verdict if self.check and self.uses_check else self.status

    @property
    def summary(self) -> str:
        return self.check.summary if self.check and self.uses_check else super().summary


def checked_health_of(procedures: Iterable[Procedure]) -> dict[UUID, CheckedHealth]:
    health = health_of(procedures)
    checks = {each.procedure_id: each for each in _last_checks(list(health))}
    return {pk: CheckedHealth(**vars(each), check=checks.get(pk)) for pk, each in health.items()}


def _last_checks(procedures: Iterable[UUID]) -> QuerySet[CheckResult]:
    """Return the current results. A verified run outdates any, and any run a broken or drifting one."""
    results = CheckResult.objects.filter(procedure=OuterRef("pk")).order_by("-created_at")
    results = results.filter(created_at__gte=OuterRef("published__published_at"))
    results = results.exclude(verdict__in=[Verdict.PENDING, Verdict.SKIPPED])
    results = results.exclude(verdict=Verdict.UNCHECKED, part_of__status=Check.Status.STOPPED)
    last = Procedure.objects.filter(pk__in=procedures).annotate(last=Subquery(results.values("pk")[:1]))
    since = Execution.objects.filter(
        version=OuterRef("procedure__published"), finished_at__gt=OuterRef("created_at")
    ).exclude(starter=Execution.Starter.CHECK)
    has_issue = Q(verdict__in=[Verdict.BROKEN, Verdict.DRIFTING])
    return CheckResult.objects.filter(
        ~Exists(since.filter(is_verified=True)), ~has_issue | ~Exists(since), pk__in=last.values("last")
    )
