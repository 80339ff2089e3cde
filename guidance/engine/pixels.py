"""
Observing a step from screenshots alone, for a client that reports no addresses and no actions.

A step looks done when its result is visible. It is verified only if all of its conditions can be read.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.fuzz import partial_ratio, ratio

from core.conditions.evaluation import Verdict, validate_on_element
from core.conditions.types import Condition, ElementIs, ElementValue, PageChanged, TextShown, page_says
from core.language.text import fold
from core.messages import say
from core.resolver import target_name
from core.screen.elements import Element, ElementState
from core.screen.events import ENTRIES
from core.screen.geometry import Rect, centre, contains, gap, grown
from core.screen.targets import Target
from guidance.engine import values
from guidance.engine.optional_steps import states_ahead
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.screenshot_search import View, box_of, find_control, place_of, wording_of
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan

# The share of the recorded lines that identifies a page: with the step's control visible, and without.
LIKE, VERY_LIKE = 0.3, 0.6
# The share of the next page's new lines that is needed if the next step's control is not visible.
NEARLY_ALL = 0.85
NEIGHBOURS = 10
TYPING = ENTRIES - {"check"}
# More than a caret adds to the start of a field, and less than a tick or a few dots do.
INK = 0.04
# In CSS pixels: how far off an area may be, and how much of a field its first characters take.
SLACK, FIRST_CHARACTERS = 5, (60, 30)
_CONFIRMING = re.compile(
    r"success|thank|\b(saved|added|created|deleted|removed|updated|changed|sent|published|submitted)\b"
    r"|erfolgreich|gespeichert|成功|已保存|بنجاح",
    re.IGNORECASE,
)
# How alike two readings of the same words are at least, in percent.
SAME_WORDS = 88


@dataclass(frozen=True)
class RecordedScreenshot:
    """A step's recorded screenshot, from just before its action."""

    view: View
    ink_in: Callable[[Rect], float] | None = None
    """Gives the share of an area that is not background."""


@dataclass(frozen=True)
class ScreenshotObserver:
    steps: Sequence[StepPlan]
    recorded: Callable[[int], RecordedScreenshot]
    before: View
    now: View
    ink_in: Callable[[Rect], float]

    def observe(self, state: State) -> ScreenObservation:
        return self._observe(state).replace(ahead=list(map(self._observe, states_ahead(state))))

    def _observe(self, state: State) -> ScreenObservation:
        step, control = self.steps[state.index], self._control(state.index, self.now)
        if step.kind != "action":
            success = _all_or_none([self._verdict(each, None) for each in step.success])
            return ScreenObservation(step=state.index, success=success)
        is_on_page = self._is_its_page(state.index)
        reason = (
            say("It looks like the recorded page.")
            if is_on_page
            else say("It does not look like the recorded page.")
        )
        precondition = Verdict(holds=is_on_page, confidence=0.6, reason=reason)
        observed = ScreenObservation(step=state.index, preconditions=[precondition])
        if self._target(state.index):
            lost = observed.replace(
                target="missing", reason=say("I don’t see {name}.", name=target_name(step.target))
            )
            found = observed.replace(target="found", area=control.rect_px) if control else lost
            observed = found if is_on_page else lost
        is_entry = is_on_page and step.action in ENTRIES
        field = self._filled_field(state.index, control) if control and is_entry else None
        conditions = values.with_expected_value(step.success, step.binding.enters, state.known)
        verdicts = [self._verdict(each, field, step.target) for each in conditions]
        is_shown = field is not None if is_entry else self._shows_result(state)
        is_refuted = any(each and not each.holds for each in verdicts)
        success = _all_or_none(verdicts) if is_shown else []
        return observed.replace(success=success, looks_done=is_shown and not is_refuted)

    def _target(self, index: int) -> Target | None:
        """Return the target, unless it varies by record: the recorded record must never be highlighted."""
        step = self.steps[index]
        return None if step.binding.record else step.findable

    def _control(self, index: int, view: View) -> Element | None:
        target = self._target(index)
        return find_control(target, self.recorded(index).view, view) if target else None

    def _is_its_page(self, index: int) -> bool:
        wordings = self.recorded(index).view.wordings
        if not (wordings and self.now.lines):
            return True
        step, target = self.steps[index], self._target(index)
        if target and not self._control(index, self.now):
            return self.now.share_of(wordings) >= VERY_LIKE and self._has_its_neighbours(index)
        # Every form of an app has the same menu and a Save. A wrong one costs more than a wrong link.
        is_costly = step.action in ENTRIES or step.may_write
        return self.now.share_of(wordings) >= LIKE and (not is_costly or self._has_its_neighbours(index))

    def _has_its_neighbours(self, index: int) -> bool:
        """Whether most recorded lines near the control are visible, ignoring text typed into fields."""
        target = self.steps[index].target
        if not (target and (place := place_of(target))):
            return True
        typed = [each.target for each in self.steps[: index + 1] if each.target and each.action in TYPING]
        fields = list(filter(None, map(place_of, typed)))
        worded = filter(wording_of, self.recorded(index).view.lines)
        lines = [each for each in worded if not any(contains(box, centre(box_of(each))) for box in fields)]
        nearest = sorted(lines, key=lambda each: gap(box_of(each), place))[:NEIGHBOURS]
        return not nearest or self.now.share_of(set(map(wording_of, nearest))) > 0.5

    def _filled_field(self, index: int, control: Element) -> Element | None:
        """Return the field with as much of its state as is readable, or None if nothing was entered."""
        step, recorded, area = self.steps[index], self.recorded(index), box_of(control)
        target = step.target or Target()
        place, ink = place_of(target), 0.0
        if place and target.element and recorded.ink_in:
            ink = self.ink_in(_entry_area(step, area)) - recorded.ink_in(_entry_area(step, place))
        if step.action == "check":
            is_as_wanted = control.role and bool(control.now.checked) == (step.value != "false")
            return control if is_as_wanted or (not control.role and abs(ink) > 2 * INK) else None
        text, earlier = self.now.text_in(area), self._control(index, self.before)
        placeholder = target.element.attr("placeholder") if target.element else ""
        unused = recorded.view.text_in(place) if place else ""
        text = "" if _are_alike(text, placeholder) else text
        is_entered = (
            (text and _are_alike(text, step.value))
            or (text and earlier and not _are_alike(text, self.before.text_in(box_of(earlier))))
            or (control.now.filled and earlier and not earlier.now.filled)
            # The dots of a password are no text.
            or (not (unused or text) and ink > INK)
        )
        return control.replace(state=ElementState(filled=True, value=text or None)) if is_entered else None

    def _shows_result(self, state: State) -> bool:
        """Whether the app has confirmed the step, or shows what it showed next in the recording."""
        index = state.index
        due = filter(state.applies, range(index, len(self.steps)))
        rest = [at for at in due if self.steps[at].kind == "action"]
        # A form that was filled in and sent between two screenshots has only its confirmation to show.
        sent = next((at for at in rest if self.steps[at].action not in ENTRIES), index)
        if patterns := [each.pattern for each in self.steps[sent].success if isinstance(each, TextShown)]:
            return any(_has_text(self.now, each) and not _has_text(self.before, each) for each in patterns)
        if sent != index:
            return False
        is_used = state.attempt.was_on_page and self._has_changed()
        if not rest[1:]:
            # Walking away changes the page as well.
            shown = self.now.lines or self.now.controls
            new_texts = (each.label for each in shown if wording_of(each) not in self.before.wordings)
            is_confirmed = any(map(_CONFIRMING.search, new_texts))
            return is_used and (is_confirmed or self.steps[index].spec.proof == "arrival")
        is_visible = self._control(rest[1], self.now) is not None or not self._target(rest[1])
        then, following = self.recorded(index).view.wordings, self.recorded(rest[1]).view.wordings
        if then and following and self.now.lines and len(then ^ following) > 1:
            new, old = self.now.share_of(following - then), self.now.share_of(then - following)
            is_closer = new > old and new >= LIKE if following - then else old < 1 - VERY_LIKE
            return is_closer and (is_visible or new >= NEARLY_ALL) and self._is_its_page(rest[1])
        return is_used and is_visible and self._is_its_page(rest[1])

    def _has_changed(self) -> bool:
        return self.now.wordings != self.before.wordings

    def _verdict(
        self, condition: Condition, field: Element | None, target: Target | None = None
    ) -> Verdict | None:
        """Evaluate a condition, or return None if a screenshot cannot decide it."""
        match condition:
            case TextShown(pattern=pattern):
                holds, words = _has_text(self.now, pattern), pattern.replace("*", "…")
                reason = page_says(words) if holds else say("The page does not say: {text}", text=words)
                return Verdict(holds=holds, confidence=0.8, reason=reason)
            case PageChanged() if self._has_changed():
                return Verdict(holds=True, confidence=0.7, reason=say("The text on the page changed."))
            case ElementValue(target=None, equals=equals) if (
                field and target and (field.now.value or not equals)
            ):
                value = equals if equals and _are_alike(field.now.value or "", equals) else field.now.value
                return validate_on_element(
                    condition, field.replace(state=field.now.replace(value=value)), target
                )
            case ElementIs(target=None, state="checked") if field and target and field.role:
                return validate_on_element(condition, field, target)
        return None


def _entry_area(step: StepPlan, area: Rect) -> Rect:
    """Return the area in which an entry shows: all of a checkbox, or a field's start inside its border."""
    if step.action == "check":
        return grown(area, SLACK)
    x, y, width, height = grown(area, -SLACK)
    return x, y, min(width, FIRST_CHARACTERS[0]), min(height, FIRST_CHARACTERS[1])


def _all_or_none(verdicts: Sequence[Verdict | None]) -> list[Verdict]:
    return [each for each in verdicts if each] if all(verdicts) else []


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def _are_alike(one: str, other: str) -> bool:
    return ratio(_letters(one), _letters(other)) >= SAME_WORDS


def _has_text(view: View, pattern: str) -> bool:
    """Whether the text is visible, allowing for OCR's dropped spaces, misread letters and wrapped lines."""
    texts = [_letters(each.label) for each in view.lines]
    passages = [*map("".join, pairwise([*texts, ""])), *(_letters(each.label) for each in view.controls)]
    pieces = list(filter(None, map(_letters, pattern.split("*"))))
    return any(
        all(len(passage) >= len(piece) and partial_ratio(piece, passage) >= 95 for piece in pieces)
        for passage in passages
    )
