"""Detection of a form that the app or the browser did not accept, and of the fields to correct."""

from core.conditions.screen_diff import new_errors
from core.language.text import mentions
from core.resolver import find_element
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.events import ENTRIES, MOVES
from core.screen.geometry import Provenance, gap
from guidance.engine.screen_observation import Rejection
from guidance.engine.state import Attempt
from guidance.engine.step_plans import StepPlan

# In CSS pixels. An error that is this near a field is about that field.
INLINE_GAP = 24


def find_rejection(step: StepPlan, attempt: Attempt, before: Screen, screen: Screen) -> Rejection | None:
    """Return the page's complaint about the step's form. Call it only while the step has not worked."""
    if step.action in ENTRIES | MOVES or not (attempt.acted or attempt.rejection):
        return None
    # A form that is drawn again may make the same complaint as before.
    earlier = before if screen.document == before.document else Screen()
    words = new_errors(earlier, screen)
    has_answered = bool(words or attempt.rejection or (attempt.answer and not attempt.answer.is_pending))
    known = set() if has_answered else {each.ref for each in marked_fields(earlier)}
    fields = [each for each in marked_fields(screen) if each.ref not in known] if step.may_write else []
    errors = [each for each in screen.with_role("alert") if each.label in words]
    fields = fields or [field for each in errors for field in _fields_named_by(each, screen)]
    refs = list(dict.fromkeys(each.ref for each in fields if each.ref))
    return Rejection(words=next(iter(words), ""), fields=refs) if words or refs else None


def is_form_drawn_again(step: StepPlan, attempt: Attempt, screen: Screen) -> bool:
    """Whether the step's form has come back with errors, as it does at the address that it was sent to."""
    if not ((attempt.tries or attempt.autopilot.is_done) and step.target and step.facts.submits):
        return False
    has_errors = marked_fields(screen) or new_errors(Screen(), screen)
    return bool(has_errors) and find_element(step.target, screen, careful=True).status == "found"


def marked_fields(screen: Screen) -> list[Element]:
    return [each for each in _fields(screen) if each.now.invalid or each.now.flagged]


def _fields(screen: Screen) -> list[Element]:
    return screen.with_role(*FIELD_ROLES, "checkbox", "radio")


def _fields_named_by(error: Element, screen: Screen) -> list[Element]:
    """Return the fields whose labels an error mentions, or else the one that it stands beside."""
    fields = [each for each in _fields(screen) if each.dialog == error.dialog and not each.occluded]
    named = [each for each in fields if each.label and mentions(error.label, each.label)]
    if named or not (place := error.rect_px):
        return sorted(named, key=lambda each: -len(each.label))
    reach = INLINE_GAP * (screen.provenance or Provenance()).pixel_ratio
    # An error stands under or beside its field. One above the form is about all of it.
    near = [
        (distance, each)
        for each in fields
        if each.rect_px and each.rect_px[1] < place[1] + place[3] / 2
        if (distance := gap(each.rect_px, place)) <= reach
    ]
    return [min(near, key=lambda each: each[0])[1]] if near else []
