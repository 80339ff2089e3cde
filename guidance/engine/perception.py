"""What the resolver and the checks make of a screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.screen.checks import Verdict, validate_precondition, validate_success_condition
from core.screen.comparison import compare_screens
from core.screen.conditions import Condition, ElementIs, ElementValue, TextShown, UrlMatches
from core.screen.elements import Screen
from core.screen.events import ENTRIES, MOVES, EventType
from core.screen.resolver import find_element
from core.screen.targets import Target
from core.screen.urls import origin_matches, origin_of
from guidance.engine.state import Proof, Rule, Seen


@dataclass(frozen=True)
class StepPlan:
    action: EventType
    target: Target | None = None
    preconditions: Sequence[Condition] = ()
    success: Sequence[Condition] = ()
    origins: Sequence[str] = ()
    """Where the step is performed, or for a move, where it leads."""
    value: str = ""

    @property
    def rule(self) -> Rule:
        key = self.value if self.action == "key" else None
        return Rule(action=self.action, proof=self._proof(), has_checks=bool(self.success), key=key)

    def _proof(self) -> Proof:
        element = self.target.element if self.target else None
        kinds = {type(condition) for condition in self.success}
        only_leads_on = element is None or (element.is_link and self.action == "click")
        if self.action in MOVES or (only_leads_on and kinds == {UrlMatches}):
            return "arrival"
        if self.success and all(map(_names_a_state, self.success)):
            return "state"
        return (
            "outcome" if TextShown in kinds or (element is None and self.action not in ENTRIES) else "action"
        )


def observe(index: int, step: StepPlan, before: Screen, screen: Screen) -> Seen:
    """`before` is the screen on which the person last acted, or on which the step began."""
    preconditions = [validate_precondition(each, screen, step.target) for each in step.preconditions]
    success = [validate_success_condition(each, before, screen, step.target) for each in step.success]
    if step.origins and not any(origin_matches(origin, screen.url) for origin in step.origins):
        elsewhere = Verdict(holds=False, confidence=1, reason=f"{origin_of(screen.url)} is another site.")
        (success if step.action in MOVES else preconditions).append(elsewhere)
    seen = Seen(
        step=index,
        preconditions=preconditions,
        success=success,
        errors=compare_screens(before, screen).errors,
    )
    if step.target is None or not (step.target.element or step.target.ocr):
        return seen
    found = find_element(step.target, screen)
    ref = None if found.index is None else screen.elements[found.index].ref
    return seen.but(target=found.status, ref=ref, confidence=found.confidence, reason=found.reason)


def _names_a_state(condition: Condition) -> bool:
    """Being filled in does not: a form for an existing record is filled in before anyone touches it."""
    return isinstance(condition, ElementIs) or (
        isinstance(condition, ElementValue) and condition.equals is not None
    )
