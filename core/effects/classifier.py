"""Classification of a step as `read`, `write` or `unknown`. An unknown step is treated as a write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from core.conditions.types import (
    Condition,
    ElementIs,
    ElementPresent,
    ElementValue,
    PageIs,
    TextShown,
    UrlMatches,
)
from core.documents import Document, Words
from core.effects.recorded import StepEffects
from core.messages import say
from core.resolver import suggests_write
from core.screen.effects import Effect
from core.screen.elements import FIELD_ROLES, Element
from core.screen.events import ENTRIES, GESTURES, MOVES, EventType
from core.screen.targets import Target
from core.screen.urls import has_masked_parameter

Access = Literal["read", "write", "unknown"]

# Keys that only move the focus or close something.
_MOVING_KEYS = frozenset({"Escape", "Tab", "Shift+Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"})
_CHOOSING_ROLES = frozenset({"tab", "option", "treeitem", "checkbox", "radio", *FIELD_ROLES})
_CLICKS = ("click", "double_click")

ACCESS_LABELS: dict[str, str] = {
    "read": say("Only reads"),
    "write": say("Changes data"),
    "unknown": say("May change data"),
}


class Classification(Document):
    access: Access
    evidence: Words
    """The reason for the classification, as one sentence for an editor."""

    @property
    def may_write(self) -> bool:
        return self.access != "read"


@dataclass(frozen=True)
class StepFacts:
    action: EventType
    control: Element | None = None
    value: str = ""
    """The key that is pressed, or the option that is chosen."""
    effects: StepEffects = StepEffects()  # noqa: RUF009 (it is frozen)
    success: Sequence[Condition] = ()
    editor_override: Access | None = None
    control_varies: bool = False
    """An input chooses the control, so the recorded control is no evidence."""
    is_named_by_input: bool = False
    """The control's label is a record's name, which an input supplies."""

    @property
    def names_a_record(self) -> bool:
        control = self.control or Element()
        return self.is_named_by_input or (control.is_link and control.label == control.row)

    @property
    def requests(self) -> list[Effect]:
        return [each for each in self.effects.requests or () if each.trigger != "idle"]

    @property
    def submits(self) -> bool:
        """Whether the step submits its control's form."""
        control = self.control or Element()
        if control.role in FIELD_ROLES:
            return self.action == "key" and self.value == "Enter"
        return self.action in (*_CLICKS, "submit") and bool(control.attr("form-method"))

    @property
    def reveals(self) -> bool:
        """Whether the step leads to a page, opens something or fills in a field."""
        kinds = (ElementPresent, ElementIs, ElementValue, PageIs, UrlMatches)
        return any(isinstance(each, kinds) for each in self.success)


def classify(step: StepFacts) -> Classification:
    found = next(filter(None, (rule(step) for rule in _RULES)), None)
    return found or _unknown(say("Nothing shows that it only reads."))


def _by_editor(step: StepFacts) -> Classification | None:
    if step.editor_override:
        return Classification(access=step.editor_override, evidence=say("An editor has said so."))
    return _unknown(say("An input says which control it uses.")) if step.control_varies else None


def _by_requests(step: StepFacts) -> Classification | None:
    if any(each.is_direct and each.is_unsafe for each in step.requests):
        return _write(say("It sent data to the app."))
    if not any(each.is_direct for each in step.requests):
        return None
    if any(each.writes for each in step.requests):
        return _write(say("Its request carried a one-time token."))
    if step.effects.asks_first:
        return _write(say("Its request followed a confirmation."))
    return _write(say("It removed its own row.")) if step.effects.removes_row else None


def _by_form(step: StepFacts) -> Classification | None:
    control = step.control or Element()
    if step.submits and control.attr("form-method") == "post":
        return _write(say("It sends a form that changes data."))
    if step.action in _CLICKS and has_masked_parameter(control.attr("href")) and not step.effects.is_observed:
        return _write(say("Its link carries a one-time token."))
    return None


def _by_doubtful_effects(step: StepFacts) -> Classification | None:
    effects = step.effects
    if effects.asks_first:
        return _unknown(say("The app asked for a confirmation."))
    if step.action in (*MOVES, *GESTURES):
        return None
    if any(each.is_unsafe and each.trigger == "load" for each in step.requests):
        return _unknown(say("The page that it opened sent data to the app."))
    if effects.removes_row and step.requests:
        return _unknown(say("It removed its own row."))
    if any(each.is_direct and _leads_elsewhere(each) for each in step.requests):
        return _unknown(say("The app answered by sending the browser to another address."))
    if any(each.is_direct and each.has_token for each in step.requests) and not step.reveals:
        return _unknown(say("Its request carried a one-time token."))
    is_confirmed = any(isinstance(each, TextShown) for each in step.success)
    is_a_silent_entry = step.action in ENTRIES and effects.is_observed and not step.requests
    if is_confirmed and step.control and not (is_a_silent_entry or _is_a_search(step)):
        return _unknown(say("The app confirmed it with a message."))
    return None


def _by_label(step: StepFacts) -> Classification | None:
    """Doubt a step whose label suggests a write, unless its effects show that it only opens something."""
    only_opens = step.effects.is_observed and not step.requests and step.reveals
    if only_opens or step.names_a_record or step.action not in (*_CLICKS, "select", "check"):
        return None
    if step.action == "select" and step.effects.is_observed:
        return None
    named = Element(name=step.value) if step.action == "select" else step.control
    is_a_box = step.action == "check" or (named is not None and named.role in ("checkbox", "radio"))
    if named is None or (is_a_box and step.effects.is_observed) or not suggests_write(Target(dom=named)):
        return None
    return _unknown(say("Its label suggests that it changes data."))


def _by_structure(step: StepFacts) -> Classification | None:
    control = step.control or Element()
    if step.action in (*MOVES, *GESTURES, "right_click"):
        return _read(say("It only navigates or shows something."))
    if _is_a_search(step):
        return _read(say("It sends a form that only searches."))
    if control.role == "switch" or step.submits:
        return None
    if step.action in ENTRIES:
        return _read(say("It only fills in a field."))
    if step.action == "key":
        return (
            _read(say("Its key only moves the focus or closes something."))
            if step.value in _MOVING_KEYS
            else None
        )
    if step.action not in _CLICKS:
        return None
    if control.is_link:
        return _read(say("It is a plain link."))
    opens = control.role in _CHOOSING_ROLES or control.now.expanded is not None
    return _read(say("It only chooses or opens something.")) if opens else None


def _by_absence_of_writes(step: StepFacts) -> Classification | None:
    """Classify a step with no unsafe request as a read, unless a socket or storage may hide a write."""
    requests = step.requests
    if not step.effects.is_observed or any(each.is_unsafe or not each.is_request for each in requests):
        return None
    if step.action in ("drag", "submit", "gap", "other") or (step.submits and not step.reveals):
        return None
    if not requests:
        return (
            None if step.submits and step.effects.closes_form else _read(say("It sent nothing to the app."))
        )
    is_a_download = any(each.content == "file" for each in requests)
    return _read(say("It only fetched something to show.")) if step.reveals or is_a_download else None


_RULES: tuple[Callable[[StepFacts], Classification | None], ...] = (
    _by_editor,
    _by_requests,
    _by_form,
    _by_doubtful_effects,
    _by_label,
    _by_structure,
    _by_absence_of_writes,
)


def _is_a_search(step: StepFacts) -> bool:
    control = step.control or Element()
    is_marked = control.role == "searchbox" or control.landmark == "search"
    return step.submits and (control.attr("form-method") == "get" or is_marked)


def _leads_elsewhere(request: Effect) -> bool:
    """Whether the request was redirected, other than to a subpage such as a project's overview."""
    if request.redirect is None or request.content == "file":
        return False
    return not f"{request.redirect}/".startswith(f"{request.pattern.rstrip('/')}/")


def _read(evidence: str) -> Classification:
    return Classification(access="read", evidence=evidence)


def _write(evidence: str) -> Classification:
    return Classification(access="write", evidence=evidence)


def _unknown(evidence: str) -> Classification:
    return Classification(access="unknown", evidence=evidence)
