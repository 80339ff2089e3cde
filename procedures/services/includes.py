"""Steps that include another procedure, in whichever version is published when a run begins."""

from collections.abc import Iterator, Sequence
from itertools import islice
from uuid import UUID

from django.db.models import F, Q, QuerySet

from core import limits
from core.errors import Conflict, Forbidden
from core.messages import say, say_count
from infra.prepared import prepared
from procedures.models import Procedure, Step, Version
from teams.models import Membership


def expand_steps(version: Version) -> list[Step]:
    """Return a run's steps, with included procedures expanded. Refuse a cycle, or too many steps."""
    steps = list(islice(_walk_steps(version, ()), limits.RUN_STEPS + 1))
    if len(steps) > limits.RUN_STEPS:
        raise Conflict(
            say_count(
                "With the procedures that it includes, it has more than {count:,} step.",
                "With the procedures that it includes, it has more than {count:,} steps.",
                limits.RUN_STEPS,
            )
        )
    return steps


def expand_for(member: Membership, version: Version) -> list[Step]:
    """Return a run's steps, and refuse if some are of a procedure that the member may not read."""
    steps = expand_steps(version)
    included = {each.included_id for step in steps for each in (*step.includers, step) if each.included_id}
    if included and Procedure.objects.hidden_from(member).filter(pk__in=included).exists():
        raise Forbidden(
            say("It includes a procedure that is limited to groups that you are not in."), field="procedure"
        )
    return steps


def require_includes_in_use(version: Version) -> None:
    for step in version.steps.filter(kind=Step.Kind.PROCEDURE).select_related("included"):
        if not (step.included and step.included.is_in_use):
            raise Conflict(
                say(
                    "Step {position} is a procedure that has been archived or deleted. Bring that back, or "
                    "delete the step.",
                    position=step.position + 1,
                )
            )


def require_not_included(member: Membership, procedure: Procedure) -> None:
    is_in_use = Q(version=F("version__procedure__published")) | Q(version=F("version__procedure__draft"))
    steps = Step.objects.filter(version__procedure__deleted_at=None, version__procedure__archived_at=None)
    if step := steps.filter(is_in_use, included=procedure).first():
        if not Procedure.objects.visible_to(member).filter(pk=step.version.procedure_id).exists():
            raise Conflict(say("This is a step of a procedure in a limited folder. Ask an owner."))
        raise Conflict(
            say(
                "This is a step of “{title}”. Take it out there and publish that first.",
                title=step.version.title,
            )
        )


@prepared
def _steps_of(version_id: UUID) -> QuerySet[Step]:
    return Step.objects.filter(version=version_id).select_related("site")


def _walk_steps(version: Version, includers: Sequence[Step]) -> Iterator[Step]:
    for step in _steps_of(version.pk):
        step.version = version
        if step.included_id in [each.version.procedure_id for each in (*includers, step)]:
            raise Conflict(
                say("“{included}” would include itself.", included=step.included), field="included"
            )
        other = step.included
        if other and other.published and (other.is_in_use or other.staged_in_id):
            yield from _walk_steps(other.published, (*includers, step))
        else:
            yield step.within(includers) if includers else step
