"""Turns stored steps into what the engine needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import TypeVar, cast

from core.effects.classifier import Access
from core.errors import Conflict
from core.messages import say
from core.protocol.run_view import StepKind
from core.screen.events import EventType
from guidance.engine.state import StepSpec
from guidance.engine.step_plans import StepPlan
from guidance.runs.models import Execution
from guidance.runs.services.inputs import optional_keys
from procedures.loops import row_step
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
        target=step.parsed_target if step.kind == Step.Kind.ACTION or step.parsed_logic else None,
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
        logic=step.parsed_logic,
    )


def build_plans(steps: Sequence[Step]) -> list[StepPlan]:
    """Return each step's plan, including the fields that depend on later steps."""
    plans, branches = list(map(plan_of, steps)), _branches_of(steps)
    ends = {at: _loop_end(at, steps, branches) for at, each in enumerate(plans) if each.kind == "repeat"}
    needed = [at for at, each in enumerate(plans) if each.kind == "action" and not each.is_optional]
    last = max((at for at in needed if not steps[at].depends_on), default=0)

    def is_last(at: int) -> bool:
        """Whether a step with logic, a loop's next row or the run's end may come before another action."""
        for later in range(at + 1, len(plans)):
            if plans[later].logic or later in ends.values():
                return True
            if later in needed_at and set(branches[later]) <= set(branches[at]):
                return False
        return True

    needed_at, has_logic = set(needed), any(each.logic for each in plans)
    return [
        replace(
            plan,
            leads_to_a_write=bool(then and plan.action == then.action == "click" and then.may_write),
            is_last=is_last(at) if has_logic else at >= last,
            loop_end=ends.get(at),
        )
        for at, (plan, then) in enumerate(zip(plans, [*plans[1:], None], strict=True))
    ]


@cached_with_steps
def plans_of(execution: Execution) -> list[StepPlan]:
    steps = execution.steps
    typed = {step.bound.enters.key: step.example for step in steps if step.bound.enters}
    plans = [
        replace(
            plan,
            origins=execution.origins_for(step),
            search=typed.get(step.bound.record.slot.key, "") if step.bound.record else "",
        )
        for step, plan in zip(steps, build_plans(steps), strict=True)
    ]
    for at, plan in enumerate(plans):
        if plan.loop_end and steps[at].is_about_a_list:
            body = steps[at + 1 : plan.loop_end]
            own = row_step(steps[at], body)
            plans[at] = replace(plan, rows_from=plans[at + 1 + body.index(own)] if own else None)
    return plans


def _branches_of(steps: Sequence[Step]) -> list[list[tuple[int, int]]]:
    """Return the (question index, answer) pairs that each step depends on, directly or by being included."""
    branches, questions = [], dict[tuple[object, ...], int]()
    for index, step in enumerate(steps):
        path, own = [*step.includers, step], []
        for depth, each in enumerate(path):
            question = questions.get((*(outer.pk for outer in path[:depth]), each.depends_on))
            if question is not None:
                own.append((question, steps[question].options.index(each.on_answer)))
        questions[*(outer.pk for outer in step.includers), step.key] = index
        branches.append(own)
    return branches


def _loop_end(loop: int, steps: Sequence[Step], branches: Sequence[Sequence[tuple[int, int]]]) -> int:
    inside = {loop}
    for at in range(loop + 1, len(steps)):
        if any(question in inside for question, _ in branches[at]):
            inside.add(at)
    if len(inside) < 2 or max(inside) - loop >= len(inside):
        raise Conflict(say("Step {step} has to be followed by the steps that it repeats.", step=loop + 1))
    if any(steps[at].kind == Step.Kind.REPEAT for at in inside - {loop}):
        raise Conflict(
            say("The loop of step {step} has another inside it, which no run can do.", step=loop + 1)
        )
    return max(inside) + 1


def kind_of(step: Step) -> StepKind:
    """Return the engine's kind for a step. An included procedure that is gone becomes a manual step."""
    if step.is_informational:
        return "note"
    if step.composition:
        return "compose"
    return "manual" if step.kind == Step.Kind.PROCEDURE else cast(StepKind, str(step.kind))


def specs_of(steps: Sequence[Step]) -> list[StepSpec]:
    specs, optional = [], optional_keys(steps)
    for step, plan, only_if in zip(steps, build_plans(steps), _branches_of(steps), strict=True):
        reads = bool(step.composed and any(each.startswith("inputs") for _, each in step.composed.references))
        key = next((each.key for each in step.bound.uses if step.is_optional and each.key in optional), None)
        facts = {"options": len(step.options), "only_if": only_if, "reads_inputs": reads}
        specs.append(plan.spec.replace(**facts, optional_input=key))
    return specs


@cached_with_steps
def origins_of(execution: Execution) -> list[str]:
    return list(dict.fromkeys(origin for step in execution.steps for origin in execution.origins_for(step)))


@cached_with_steps
def apps_of(execution: Execution) -> list[str]:
    return list(dict.fromkeys(filter(None, (step.app for step in execution.steps))))
