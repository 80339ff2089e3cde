"""A step as perception needs it: its target, conditions and effects, with no database row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.conditions.types import Condition, ElementIs, ElementValue, TextShown, UrlMatches, required_app
from core.effects.classifier import Access, StepFacts, classify
from core.effects.recorded import StepEffects
from core.logic import VALUE_TESTS, Logic
from core.protocol.run_view import StepKind
from core.resolver import StepContext
from core.resolver.translation import is_translated
from core.screen.bindings import Binding
from core.screen.elements import Screen
from core.screen.events import ENTRIES, GESTURES, MOVES, EventType
from core.screen.targets import Target
from core.screen.urls import url_pattern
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
    """What was typed in the recording to find that record."""
    destination: Target | None = None
    is_optional: bool = False
    binding: Binding = field(default_factory=Binding)
    kind: StepKind = "action"
    instruction: str = ""
    is_a_warning: bool = False
    effects: StepEffects = field(default_factory=StepEffects)
    access: Access | None = None
    """Whether the step reads or writes, if an editor has said so."""
    leads_to_a_write: bool = False
    """Whether this is a click that the next step only confirms, as “Delete” is before “Yes”."""
    is_last: bool = False
    """Whether no action has to follow this step."""
    url: str = ""
    """The address at which the step was recorded."""
    option: str = ""
    """The app's own value for the option that was chosen in the recording."""
    chooses: str = ""
    """The value of the option to choose, where the page's language has changed its label."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The control's label in the other languages in which a run has verified the step."""
    logic: Logic | None = None
    rows_from: "StepPlan | None" = None
    """For a loop over a page's rows: the step that uses each row's control."""
    loop_end: int | None = None
    recorded_facts: StepFacts | None = None
    """The facts of the step as it is stored, once this plan has been adapted to a page."""

    @property
    def findable(self) -> Target | None:
        """The target, unless it is only a position, which says nothing about another screen."""
        return self.target if self.target and (self.target.element or self.target.ocr) else None

    @property
    def app(self) -> str | None:
        return required_app(self.preconditions)

    def applies_to_app(self, app: str | None) -> bool:
        """Whether events in this desktop app, or in the browser if it is None, bear on the step."""
        return app == self.app or not (self.kind == "action" or self.app or self.origins)

    def is_translated(self, screen: Screen) -> bool:
        """Whether the page is in another language than it was recorded in."""
        return self.target is not None and is_translated(self.target, screen)

    @cached_property
    def facts(self) -> StepFacts:
        target, record = self.target, self.binding.record
        control = target.control if target else None
        varies = record is not None and record.is_open_to_any_command
        is_named = record is not None and record.is_only_a_name
        return self.recorded_facts or StepFacts(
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
    def spec(self) -> StepSpec:
        is_an_action = self.kind == "action"
        return StepSpec(
            kind=self.kind,
            action=self.action,
            proof=self._proof(),
            has_checks=bool(self.success),
            has_target=self.findable is not None,
            key=self.value if self.action == "key" else None,
            is_optional=self.is_optional,
            access=classify(self.facts).access if is_an_action else None,
            awaits_effects=is_an_action and self._awaits_effects,
            learns=is_an_action and not self.effects.is_observed,
            record=self.binding.record.slot.key if self.binding.record else None,
            logic=self.logic,
            needs_page=self._needs_page if self.logic else None,
            loop_end=self.loop_end,
            item=self.binding.sets.key if self.binding.sets and self.loop_end else None,
            items=self.binding.operands[0].key if self.binding.operands and self.loop_end else None,
        )

    @property
    def _needs_page(self) -> bool:
        if self.logic and self.logic.test in VALUE_TESTS:
            return bool(self.binding.reads)
        return self.kind not in ("webhook", "end")

    @property
    def _awaits_effects(self) -> bool:
        """Whether to wait for the app's answer. Not after a field or plain button, where people hurry on."""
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
        has_own_outcome = TextShown in kinds or (element is None and self.action not in ENTRIES)
        return "outcome" if has_own_outcome else "action"


def context_of(steps: Sequence[StepPlan], index: int) -> StepContext:
    """Return what helps to find a step's control after a rewrite: its effects, and the steps around it."""
    step = steps[index]

    def nearest(others: Sequence[StepPlan]) -> Target | None:
        other = next((each for each in others if each.kind == "action"), None)
        return other.findable if other and url_pattern(other.url) == url_pattern(step.url) else None

    pages = [each.pattern for each in step.success if isinstance(each, UrlMatches)]
    return StepContext(
        leads_to=pages[0] if pages and step.action == "click" and not step.is_careful else None,
        sends=step.effects.expected if step.action == "click" else (),
        previous=nearest(steps[:index][::-1]),
        following=nearest(steps[index + 1 :]),
    )


def _names_a_state(condition: Condition) -> bool:
    """Whether it names an exact state. “Filled in” does not: an existing record's form starts that way."""
    names_a_value = isinstance(condition, ElementValue) and condition.equals is not None
    return names_a_value or isinstance(condition, ElementIs)
