"""What it takes to believe that an act has worked, beyond the step's own checks."""

from collections.abc import Iterator, Sequence

from core.screen.checks import Verdict, validate_precondition
from core.screen.conditions import Condition, ElementIs, ElementValue, PageChanged, TextShown
from core.screen.elements import Screen
from guidance.engine.pilot import Effort
from guidance.engine.plans import StepPlan


def checks_for(step: StepPlan, effort: Effort) -> Sequence[Condition]:
    """Nobody watches an act, so one with no checks has to show at least some effect."""
    if step.success or not effort.is_done:
        return step.success
    if step.action == "check":
        return [ElementIs(state="checked", expected=step.value != "false")]
    is_typed = step.action in ("input", "paste", "select")
    return [ElementValue(equals=None if step.binding.enters else step.value) if is_typed else PageChanged()]


def objections(
    step: StepPlan, effort: Effort, errors: list[str], before: Screen, after: Screen
) -> Iterator[Verdict]:
    """A write has not worked if the app complains, or if its confirmation is that of an earlier one."""
    if not (effort.commits and (effort.is_done or effort.is_unknown)):
        return
    if errors:
        yield Verdict(holds=False, confidence=0.9, reason=f"The page says: {errors[0]}")
    old = {(each.ref, each.label) for each in before.elements}
    news = after.but(elements=[each for each in after.elements if (each.ref, each.label) not in old])
    for each in (each for each in step.success if isinstance(each, TextShown)):
        if validate_precondition(each, after).holds and not validate_precondition(each, news).holds:
            yield Verdict(holds=False, confidence=0.9, reason="The page said the same before.")
