"""Turns stored steps into what the engine needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import TypeVar, cast

from core.effects.classifier import Access
from core.protocol.run_view import StepKind
from core.screen.events import EventType
from guidance.engine.state import StepSpec
from guidance.engine.step_plans import StepPlan
from guidance.runs.models import Execution
from procedures.models import Step

_Value = TypeVar("_Value")


def cached_with_steps(compute: Callable[[Execution], _Value]) -> Callable[[Execution], _Value]:
    """Decorate a function whose result depends only on the run's steps, to compute it once."""

    @wraps(compute)
    def cached(execution: Execution) -> _Value:
        if compute not in execution.from_steps:
            execution.from_steps[compute] = compute(execution)
        return cast(_Value, execution.from_steps[compute])

    return cached


def plan_of(step: Step) -> StepPlan:
    return StepPlan(
        action=cast(EventType, step.action),
        target=step.parsed_target if step.kind == Step.Kind.ACTION else None,
        preconditions=step.before,
        success=step.after,
        origins=step.site.origins if step.site else (),
        value=step.value,
        example=step.example,
        destination=step.drop_target,
        is_optional=step.is_optional,
        binding=step.bound,
        kind=kind_of(step),
        instruction=step.instruction,
        is_a_warning=step.kind == Step.Kind.WARNING,
        effects=step.recorded,
        access=cast(Access, step.access) or None,
        url=step.url,
        option=step.option,
        labels=step.labels,
    )


def build_plans(steps: Sequence[Step]) -> list[StepPlan]:
    """Return each step's plan, including the fields that depend on later steps."""
    plans = list(map(plan_of, steps))
    needed = [at for at, each in enumerate(plans) if each.kind == "action" and not each.is_optional]
    last = max((at for at in needed if not steps[at].depends_on), default=0)
    return [
        replace(
            plan,
            leads_to_a_write=bool(then and plan.action == then.action == "click" and then.may_write),
            is_last=at >= last,
        )
        for at, (plan, then) in enumerate(zip(plans, [*plans[1:], None], strict=True))
    ]


@cached_with_steps
def plans_of(execution: Execution) -> list[StepPlan]:
    typed = {step.bound.enters.key: step.example for step in execution.steps if step.bound.enters}
    return [
        replace(
            plan,
            origins=execution.origins_for(step),
            search=typed.get(step.bound.record.slot.key, "") if step.bound.record else "",
        )
        for step, plan in zip(execution.steps, build_plans(execution.steps), strict=True)
    ]


def kind_of(step: Step) -> StepKind:
    """Return the engine's kind for a step. An included procedure that is gone becomes a manual step."""
    if step.is_informational:
        return "note"
    if step.composition:
        return "compose"
    return "manual" if step.kind == Step.Kind.PROCEDURE else cast(StepKind, str(step.kind))


def specs_of(steps: Sequence[Step]) -> list[StepSpec]:
    specs, questions = [], dict[tuple[object, ...], int]()
    for index, (step, plan) in enumerate(zip(steps, build_plans(steps), strict=True)):
        path, only_if = [*step.includers, step], []
        for depth, each in enumerate(path):
            if each.depends_on:
                question = questions[*(outer.pk for outer in path[:depth]), each.depends_on]
                only_if.append((question, steps[question].options.index(each.on_answer)))
        questions[*(outer.pk for outer in step.includers), step.key] = index
        reads = bool(step.composed and any(each.startswith("inputs") for _, each in step.composed.references))
        specs.append(plan.spec.replace(options=len(step.options), only_if=only_if, reads_inputs=reads))
    return specs


@cached_with_steps
def origins_of(execution: Execution) -> list[str]:
    return list(dict.fromkeys(origin for step in execution.steps for origin in execution.origins_for(step)))


@cached_with_steps
def apps_of(execution: Execution) -> list[str]:
    return list(dict.fromkeys(filter(None, (step.app for step in execution.steps))))
