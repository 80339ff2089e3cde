"""A stored procedure as the engine needs it, and a stored run as a client needs it."""

from typing import cast

from core.protocol.messages import RunView, StepView
from core.screen.elements import Element
from core.screen.events import MOVES, EventType
from core.screen.targets import Target
from core.screen.text import shorten
from core.screen.urls import openable, origin_of, with_origin
from guidance.engine.perception import StepPlan
from guidance.models import Execution
from procedures.models import Step
from recorder.perception import ocr


def plan_of(step: Step) -> StepPlan:
    return StepPlan(
        action=cast(EventType, step.action),
        target=step.bundle,
        preconditions=step.before,
        success=step.after,
        origins=step.site.origins if step.site else (),
        value=step.value,
        destination=step.drop_bundle,
    )


def origins_of(execution: Execution) -> list[str]:
    return list(
        dict.fromkeys(origin for step in execution.steps if step.site for origin in step.site.origins)
    )


def view_of(execution: Execution, reply_to: str | None = None, *, takes_screenshots: bool = False) -> RunView:
    state = execution.state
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
        seek=_unmarked_targets(execution),
        step=_step_view(execution, takes_screenshots) if state.status == "running" else None,
    )


def _step_view(execution: Execution, takes_screenshots: bool) -> StepView:
    state = execution.state
    step, attempt, rule = execution.steps[state.index], state.attempt, state.rules[state.index]
    target = step.bundle or Target()
    way_back = execution.step_url or _address(execution, execution.steps[0])
    go_to = _address(execution, step) if step.action in MOVES else way_back
    view = StepView(
        number=state.index + 1,
        instruction=step.instruction,
        example=shorten(step.example, 80) or None,
        action=rule.action,
        key=rule.key,
        phase=attempt.phase,
        highlight=attempt.ref,
        area=attempt.area,
        destination=attempt.drop.ref if attempt.drop else None,
        look_in=target.container if attempt.phase == "lost" else None,
        hint=attempt.hint,
        go_to=go_to and openable(go_to),
    )
    if not (target.ocr and (target.element is None or attempt.phase == "lost" or attempt.area)):
        return view
    if takes_screenshots and ocr.is_available():
        return view.but(wants_screenshot=True)
    if attempt.phase == "looking":
        return view.but(phase="lost", hint="Only its text can find this control, and OCR is not available.")
    return view


def _unmarked_targets(execution: Execution) -> list[Element]:
    targets = [target for step in execution.steps for target in (step.bundle, step.drop_bundle) if target]
    plain = [target.dom for target in targets if target.dom and target.dom.role is None]
    return [Element(tag=each.tag, name=each.name, selector=each.selector) for each in plain]


def _address(execution: Execution, step: Step) -> str | None:
    """The recorded address, on the origin that this run works on."""
    if step.site is None or not origin_of(step.url):
        return None
    origins = [execution.origin] if step.site.covers(execution.origin) else step.site.exact_origins
    return openable(with_origin(step.url, origins[0]) if origins else step.url)
