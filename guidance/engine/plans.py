"""A step as the engine needs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.protocol.messages import StepKind
from core.screen.bindings import Binding
from core.screen.conditions import Condition, ElementIs, ElementValue, TextShown, UrlMatches, app_in
from core.screen.events import ENTRIES, MOVES, EventType
from core.screen.targets import Target
from guidance.engine.state import Proof, Rule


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

    @property
    def changes_data(self) -> bool:
        """It sent a form, or the app confirmed it. What its label says is for the resolver to read."""
        element = self.target.element if self.target else None
        submits = element is not None and element.attr("type").lower() == "submit"
        is_confirmed = any(isinstance(condition, TextShown) for condition in self.success)
        # An input may call for "Delete", whatever was recorded.
        is_open = self.binding.record is not None and self.binding.record.is_open_to_any_command
        return submits or is_open or (is_confirmed and element is not None)

    @property
    def rule(self) -> Rule:
        key = self.value if self.action == "key" else None
        return Rule(
            kind=self.kind,
            action=self.action,
            proof=self._proof(),
            has_checks=bool(self.success),
            has_target=self.findable is not None,
            key=key,
            is_optional=self.is_optional,
            record=self.binding.record.slot.key if self.binding.record else None,
        )

    def _proof(self) -> Proof:
        if self.kind != "action":
            return "action"
        if self.binding.record:
            # Every record's page looks like the right one.
            return "action"
        element = self.target.element if self.target else None
        kinds = {type(condition) for condition in self.success}
        only_leads_on = element is None or (element.is_link and self.action == "click")
        if self.action in MOVES or (only_leads_on and kinds == {UrlMatches}):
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
