"""A step may be another procedure, in whichever version is published when a run begins."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import F, Q

from core import limits
from core.errors import Conflict
from procedures.models import Procedure, Step, Version


def laid_out(version: Version) -> list[Step]:
    """The steps of a run. Refuses a version that no run could get through."""
    steps = list(islice(_steps_of(version, ()), limits.RUN_STEPS + 1))
    if len(steps) > limits.RUN_STEPS:
        raise Conflict(f"With the procedures that it includes, it has more than {limits.RUN_STEPS:,} steps.")
    return steps


def require_includes_in_use(version: Version) -> None:
    for step in version.steps.filter(kind=Step.Kind.PROCEDURE).select_related("included"):
        if not (step.included and step.included.is_in_use):
            raise Conflict(
                f"Step {step.position + 1} is a procedure that has been archived or deleted. "
                "Bring that back, or delete the step."
            )


def require_not_included(procedure: Procedure) -> None:
    is_in_use = Q(version=F("version__procedure__published")) | Q(version=F("version__procedure__draft"))
    steps = Step.objects.filter(version__procedure__deleted_at=None, version__procedure__archived_at=None)
    if step := steps.filter(is_in_use, included=procedure).first():
        raise Conflict(f"This is a step of “{step.version.title}”. Take it out there and publish that first.")


def _steps_of(version: Version, includers: Sequence[Step]) -> Iterator[Step]:
    for step in version.steps.select_related("site", "included__published"):
        if step.included_id in [each.version.procedure_id for each in (*includers, step)]:
            raise Conflict(f"“{step.included}” would include itself.", field="included")
        if (
            step.included
            and step.included.published
            and (step.included.is_in_use or step.included.staged_in_id)
        ):
            yield from _steps_of(step.included.published, (*includers, step))
        else:
            yield step.within(includers) if includers else step
