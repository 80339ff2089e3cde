"""Adapting steps to a page that is in another language than their recording."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.conditions.types import (
    Condition,
    ElementIs,
    ElementPresent,
    ElementValue,
    PageChanged,
    PageIs,
    TextShown,
)
from core.language.text import fold
from core.resolver.sameness import refers_to
from core.resolver.translation import language_key, with_label
from core.screen.elements import DIALOG_ROLES, Screen
from guidance.engine.step_plans import StepPlan


def for_screen(
    steps: Sequence[StepPlan], index: int, known: Mapping[str, str], screen: Screen
) -> Sequence[StepPlan]:
    """Return the steps without the conditions and values that hold only in the recorded language."""
    if not steps[index].is_translated(screen):
        return steps
    plain = (_without_words(step, steps[at + 1 :], known) for at, step in enumerate(steps))
    return [_with_learnt_label(step, screen) for step in plain]


def _with_learnt_label(step: StepPlan, screen: Screen) -> StepPlan:
    if not ((target := step.target) and (label := step.labels.get(language_key(target, screen)))):
        return step
    alternatives = [*(target.alternatives or ()), with_label(target, label, screen)]
    return replace(step, target=target.replace(alternatives=alternatives))


def _without_words(step: StepPlan, later: Sequence[StepPlan], known: Mapping[str, str]) -> StepPlan:
    slot = step.binding.enters
    is_as_recorded = slot is None or fold(known.get(slot.key, "")) == fold(step.example)
    option = step.option if step.action == "select" and is_as_recorded else ""
    success = [_condition(each, step, later, option) for each in step.success]
    binding = step.binding
    if (record := binding.record) and record.is_a_value and known.get(record.slot.key) == step.example:
        binding = binding.replace(record=None)  # The recorded item may have another label here.
    # A step is classified by the conditions that it was recorded with.
    return replace(step, binding=binding, success=success, chooses=option, recorded_facts=step.facts)


def _condition(condition: Condition, step: StepPlan, later: Sequence[StepPlan], option: str) -> Condition:
    match condition:
        case ElementValue(target=None) if option:
            return ElementValue(equals=option)
        case ElementPresent(target=named) if named and not named.dom:
            if named.control.role in DIALOG_ROLES:
                return PageIs(page_type="dialog")
            targets = (each.target for each in later if each.target and refers_to(named, each.target))
            return ElementPresent(target=whole) if (whole := next(targets, None)) else PageChanged()
        case ElementValue(target=named) | ElementIs(target=named) if named and not named.dom:
            return PageChanged()
        case TextShown() if not step.may_write:
            return PageChanged()
    return condition
