"""A step as the engine needs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.conditions.types import Condition, ElementIs, ElementValue, TextShown, UrlMatches, app_in
from core.effects.classifier import Access, StepFacts, classify
from core.effects.recorded import StepEffects
from core.protocol.messages import StepKind
from core.screen.bindings import Binding
from core.screen.elements import Screen
from core.screen.events import ENTRIES, GESTURES, MOVES, EventType
from core.screen.targets import Target
from guidance.engine.state import Proof, StepSpec


@dataclass(frozen=True)
class StepPlan:
    action: EventType
    target: Target | None = None
    preconditions: Sequence[Condition] = ()
    success: Sequence[Condition] = ()
    origins: Sequence[str] = ()
    """Where the step is performed, or for a move, where it leads."""
    value: str = ""
    example: str = ""
    """The record that was used in the recording."""
    search: str = ""
    """What was typed there to find it."""
    destination: Target | None = None
    is_optional: bool = False
    binding: Binding = field(default_factory=Binding)
    kind: StepKind = "action"
    instruction: str = ""
    is_a_warning: bool = False
    effects: StepEffects = field(default_factory=StepEffects)
    access: Access | None = None
    """An editor's word."""
    leads_to_a_write: bool = False
    """It is a click that the next step only confirms, as “Delete” is before “Yes”."""
    is_last: bool = False
    """No action has to follow it."""
    url: str = ""
    """Where it was recorded."""

    @property
    def findable(self) -> Target | None:
        """The target, unless it is only a position, which says nothing about another screen."""
        return self.target if self.target and (self.target.element or self.target.ocr) else None

    @property
    def app(self) -> str | None:
        return app_in(self.preconditions)

    def concerns(self, app: str | None) -> bool:
        """Whether what happens in this desktop app, or with none in a page, has any bearing on it."""
        return app == self.app or not (self.kind == "action" or self.app or self.origins)

    def is_translated(self, screen: Screen) -> bool:
        """Whether the page is in another language than it was recorded in."""
        then, now = self.target.language if self.target else None, screen.language
        return bool(then and now) and (then or "")[:2].lower() != (now or "")[:2].lower()

    @cached_property
    def facts(self) -> StepFacts:
        target, record = self.target, self.binding.record
        control = target.control if target else None
        varies = record is not None and record.is_open_to_any_command
        is_named = record is not None and record.is_only_a_name
        return StepFacts(
            self.action, control, self.value, self.effects, self.success, self.access, varies, is_named
        )

    @cached_property
    def may_write(self) -> bool:
        return self.kind == "action" and classify(self.facts).may_write

    @property
    def is_careful(self) -> bool:
        """Whether a mistake about its control could lead to a wrong write."""
        return self.may_write or self.leads_to_a_write

    @property
    def rule(self) -> StepSpec:
        key = self.value if self.action == "key" else None
        is_an_action = self.kind == "action"
        return StepSpec(
            kind=self.kind,
            action=self.action,
            proof=self._proof(),
            has_checks=bool(self.success),
            has_target=self.findable is not None,
            key=key,
            is_optional=self.is_optional,
            access=classify(self.facts).access if is_an_action else None,
            awaits_effects=is_an_action and self._awaits_effects,
            learns=is_an_action and not self.effects.is_observed,
            record=self.binding.record.slot.key if self.binding.record else None,
        )

    @property
    def _awaits_effects(self) -> bool:
        """A person goes on from a field or a mere button at once, and must not be held up there."""
        is_confirmed = self.may_write and any(isinstance(each, TextShown) for each in self.success)
        is_sent = self.effects.expected or is_confirmed or classify(self.facts).access == "write"
        return self.action not in GESTURES and bool(self.is_last or (is_sent and self.action not in ENTRIES))

    @property
    def _is_a_writing_link(self) -> bool:
        access = classify(self.facts).access if self.target and self.target.element else "read"
        return access == "write" or (access == "unknown" and self.effects.is_observed)

    def _proof(self) -> Proof:
        if self.kind != "action":
            return "action"
        if self.binding.record:
            # Every record's page looks like the right one.
            return "action"
        element = self.target.element if self.target else None
        kinds = {type(condition) for condition in self.success}
        only_leads_on = element is None or (element.is_link and self.action == "click")
        if self.action in MOVES or (only_leads_on and kinds == {UrlMatches} and not self._is_a_writing_link):
            return "arrival"
        if self.success and all(map(_names_a_state, self.success)):
            return "state"
        if self.app:
            return "action"  # A window has no address, so any click may look like any other's outcome.
        return (
            "outcome" if TextShown in kinds or (element is None and self.action not in ENTRIES) else "action"
        )


def _names_a_state(condition: Condition) -> bool:
    """Being filled in does not: a form for an existing record is filled in before anyone touches it."""
    return isinstance(condition, ElementIs) or (
        isinstance(condition, ElementValue) and condition.equals is not None
    )
