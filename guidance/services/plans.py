"""A stored procedure as the engine needs it, and a stored run as a client needs it."""

from typing import cast

from core.protocol.messages import RunView, StepView
from core.screen.events import MOVES, EventType
from core.screen.text import shorten
from core.screen.urls import origin_of, with_origin
from guidance.engine.perception import StepPlan
from guidance.models import Execution
from procedures.models import Step


def plan_of(step: Step) -> StepPlan:
    return StepPlan(
        action=cast(EventType, step.action),
        target=step.bundle,
        preconditions=step.before,
        success=step.after,
        origins=step.site.origins if step.site else (),
        value=step.value,
    )


def origins_of(execution: Execution) -> list[str]:
    return list(
        dict.fromkeys(origin for step in execution.steps if step.site for origin in step.site.origins)
    )


def view_of(execution: Execution, reply_to: str | None = None) -> RunView:
    state, step_view = execution.state, None
    if state.status == "running":
        step, attempt = execution.steps[state.index], state.attempt
        way_back = execution.step_url or _address(execution, execution.steps[0])
        step_view = StepView(
            number=state.index + 1,
            instruction=step.instruction,
            example=shorten(step.example, 80) or None,
            phase=attempt.phase,
            highlight=attempt.ref,
            hint=attempt.hint,
            go_to=_address(execution, step) if step.action in MOVES else way_back,
        )
    return RunView(
        type="run.view",
        reply_to=reply_to,
        execution=execution.pk,
        revision=execution.revision,
        status=state.status,
        title=execution.version.title,
        total=len(state.rules),
        skipped=state.outcomes.count("skipped"),
        start_url=_address(execution, execution.steps[0]),
        origins=origins_of(execution),
        step=step_view,
    )


def _address(execution: Execution, step: Step) -> str | None:
    """The recorded address, on the origin that this run works on."""
    if step.site is None or not origin_of(step.url):
        return None
    origins = [execution.origin] if step.site.covers(execution.origin) else step.site.exact_origins
    return with_origin(step.url, origins[0]) if origins else step.url
