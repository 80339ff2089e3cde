"""What the resolver and the checks make of a screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import TypeGuard

from core import limits
from core.protocol.messages import CandidateView
from core.screen.checks import Verdict, validate_on, validate_precondition, validate_success_condition
from core.screen.comparison import compare_screens
from core.screen.conditions import (
    AboutElement,
    Condition,
    ElementAbsent,
    ElementIs,
    ElementValue,
    TextShown,
    UrlMatches,
)
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.events import ENTRIES, MOVES, EventType
from core.screen.geometry import Provenance, Rect, centre, grown, to_document
from core.screen.looks import names
from core.screen.resolver import Resolution, called, find_element
from core.screen.targets import PADDING, Target
from core.screen.text import fold, shorten
from core.screen.urls import origin_matches, origin_of, url_matches
from guidance.engine.picks import follow
from guidance.engine.state import Attempt, Drop, Proof, Rule, Seen

# A candidate with less than this share of the best one's confidence is not worth a person's reading.
RIVAL = 0.25
CANDIDATE_CHARS = 60


@dataclass(frozen=True)
class StepPlan:
    action: EventType
    target: Target | None = None
    preconditions: Sequence[Condition] = ()
    success: Sequence[Condition] = ()
    origins: Sequence[str] = ()
    """Where the step is performed, or for a move, where it leads."""
    value: str = ""
    destination: Target | None = None

    @property
    def findable(self) -> Target | None:
        """The target, unless it is only a position, which says nothing about another screen."""
        return self.target if self.target and (self.target.element or self.target.ocr) else None

    @property
    def changes_data(self) -> bool:
        """It sent a form, or the app confirmed it. What its label says is for the resolver to read."""
        element = self.target.element if self.target else None
        submits = element is not None and element.attr("type").lower() == "submit"
        is_confirmed = any(isinstance(condition, TextShown) for condition in self.success)
        return submits or (is_confirmed and element is not None)

    @property
    def rule(self) -> Rule:
        key = self.value if self.action == "key" else None
        return Rule(
            action=self.action,
            proof=self._proof(),
            has_checks=bool(self.success),
            has_target=self.findable is not None,
            key=key,
        )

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


def observe(index: int, steps: Sequence[StepPlan], before: Screen, screen: Screen, attempt: Attempt) -> Seen:
    """`before` is the screen on which the person last acted, or on which the step began."""
    step = steps[index]
    seen = Seen(
        step=index, undone=_first_undone(steps[:index], screen), errors=compare_screens(before, screen).errors
    )
    if step.findable:
        others = [each.findable for each in steps if each.findable and each is not step][
            : limits.OTHER_TARGETS
        ]
        find = partial(find_element, others=others, careful=step.changes_data)
        seen = _with_pick(seen, attempt, screen) or _with_target(seen, step.findable, screen, find)
    preconditions = list(_preconditions(step, seen, _under_first_address(steps[: index + 1], screen)))
    success = [
        _on_own_control(each, step, seen, attempt, screen)
        or validate_success_condition(each, before, screen, step.target)
        for each in step.success
    ]
    if step.origins and not any(origin_matches(origin, screen.url) for origin in step.origins):
        elsewhere = Verdict(holds=False, confidence=1, reason=f"{origin_of(screen.url)} is another site.")
        (success if step.action in MOVES else preconditions).append(elsewhere)
    if step.destination and step.destination.element:
        seen = seen.but(drop=_drop(step.destination, screen))
    return seen.but(preconditions=preconditions, success=success)


def _under_first_address(steps: Sequence[StepPlan], screen: Screen) -> Screen:
    """A form that saves itself changes its address. It is the same form while it holds what was typed."""
    addresses = [each for each in steps[-1].preconditions if isinstance(each, UrlMatches)]
    if screen.first_url is None or all(url_matches(each.pattern, screen.url) for each in addresses):
        return screen
    on_this_form = takewhile(
        lambda step: all(each in step.preconditions for each in addresses), reversed(steps)
    )
    entries = [step for step in on_this_form if step.action in ENTRIES and step.success]
    is_kept = any(
        all(validate_precondition(each, screen, step.target).holds for each in step.success)
        for step in entries
    )
    return screen.but(url=screen.first_url) if is_kept else screen


def _preconditions(step: StepPlan, seen: Seen, screen: Screen) -> Iterator[Verdict]:
    """That the step's own control cannot be found does not make this another page."""
    for each in step.preconditions:
        if not (step.findable and _is_about_own_control(each, step)) or isinstance(each, ElementAbsent):
            yield validate_precondition(each, screen, step.target)
        elif element := screen.element_with(seen.ref):
            yield validate_on(each, element, step.findable)


def _on_own_control(
    condition: Condition, step: StepPlan, seen: Seen, attempt: Attempt, screen: Screen
) -> Verdict | None:
    """A check is about the control that is highlighted, which a second search might not find."""
    if not (step.findable and _is_about_own_control(condition, step)):
        return None
    if attempt.pick and seen.way == attempt.pick.way:
        return validate_on(condition, screen.element_with(seen.ref), attempt.pick.target)
    element = screen.element_with(seen.ref)
    if isinstance(condition, ElementAbsent) and not element and _has_gone(attempt, step.findable, screen):
        return validate_on(condition, None, step.findable)
    return validate_on(condition, element, step.findable) if element and condition.target is None else None


def _has_gone(attempt: Attempt, target: Target, screen: Screen) -> bool:
    """The control that was used, with no namesake left. A faint likeness elsewhere is no matter."""
    if not (attempt.used and attempt.used.ref and target.label) or screen.element_with(attempt.used.ref):
        return False
    return all(fold(each.label) != fold(target.label) for each in screen.elements)


def _is_about_own_control(condition: object, step: StepPlan) -> TypeGuard[AboutElement]:
    return isinstance(condition, AboutElement) and (
        condition.target is None or names(condition.target, step.target or Target())
    )


def _with_pick(seen: Seen, attempt: Attempt, screen: Screen) -> Seen | None:
    """None if the resolver has the word: nothing is picked, or it went before it was used."""
    if (pick := attempt.pick) is None:
        return None
    is_used = attempt.used is not None and attempt.used.way == pick.way
    if element := follow(pick, screen, is_used=is_used):
        return seen.but(target="found", way=pick.way, ref=element.ref)
    gone = seen.but(target="missing", way=pick.way, reason=f"I no longer see {called(pick.target)}.")
    return gone if is_used else None


def _first_undone(earlier: Sequence[StepPlan], screen: Screen) -> int | None:
    """Someone who leaves a form and comes back finds it empty."""
    undone = None
    for index, step in reversed(list(enumerate(earlier))):
        if step.action not in ENTRIES:
            break
        values = [each for each in step.success if isinstance(each, ElementIs | ElementValue)]
        is_lost = not all(validate_precondition(each, screen, step.target).holds for each in values)
        if is_lost and step.target and find_element(step.target, screen).status == "found":
            undone = index
    return undone


def _with_target(
    seen: Seen, target: Target, screen: Screen, find: Callable[[Target, Screen], Resolution]
) -> Seen:
    if target.surface:
        # A button beside the canvas may have the same words as the one drawn on it.
        screen = screen.but(elements=[each for each in screen.elements if each.tag == READ_TEXT])
    found = find(target, screen)
    seen = seen.but(target=found.status, confidence=found.confidence, reason=found.reason)
    if found.index is None:
        if target.element is None and not screen.text_read:
            return seen.but(target="unread")
        return seen.but(candidates=_candidates(found, screen)) if found.status == "ambiguous" else seen
    seen = seen.but(way="found" if found.changes else "exact", changes=found.changes)
    element = screen.elements[found.index]
    is_itself = found.method != "ocr" or target.anchor_is_label
    if is_itself and element.ref:
        return seen.but(ref=element.ref)
    area = _in_document(element.rect_px or (0, 0, 0, 0), screen.provenance)
    return seen.but(area=area if is_itself else _beside(area, target))


def _candidates(found: Resolution, screen: Screen) -> list[CandidateView]:
    """Likeliest first, and numbered in the page's order."""
    least = RIVAL * max((each.confidence for each in found.candidates), default=0)
    rivals = [each.index for each in found.candidates if each.confidence >= least]
    shortlist = [index for index in rivals if screen.elements[index].ref][: limits.CANDIDATES]
    return [
        CandidateView(
            number=sorted(shortlist).index(index) + 1,
            ref=(element := screen.elements[index]).ref or "",
            label=shorten(element.label, CANDIDATE_CHARS),
            nearby=shorten(_setting_of(element), CANDIDATE_CHARS),
        )
        for index in shortlist
    ]


def _setting_of(element: Element) -> str:
    nearby = (element.nearby or "").removesuffix(f" {element.label}")
    return next(
        (each for each in (element.row, nearby, element.dialog) if each and each != element.label), ""
    )


def _beside(anchor: Rect, target: Target) -> Rect:
    """Where the control is, if it stands to its anchor as it did in the recording."""
    if not (target.place and target.ocr and target.ocr.rect_px):
        return anchor
    place, then = (_in_document(rect, target.provenance) for rect in (target.place, target.ocr.rect_px))
    (now_x, now_y), (then_x, then_y) = centre(anchor), centre(then)
    area = (place[0] + now_x - then_x, place[1] + now_y - then_y, place[2], place[3])
    return area if target.element else grown(area, PADDING)


def _drop(destination: Target, screen: Screen) -> Drop | None:
    found = find_element(destination, screen)
    ref = None if found.index is None else screen.elements[found.index].ref
    return (
        Drop(ref=ref, area=_in_document(found.rect_px, screen.provenance)) if ref and found.rect_px else None
    )


def _in_document(rect: Rect, provenance: Provenance | None) -> Rect:
    return to_document(rect, provenance or Provenance())


def _names_a_state(condition: Condition) -> bool:
    """Being filled in does not: a form for an existing record is filled in before anyone touches it."""
    return isinstance(condition, ElementIs) or (
        isinstance(condition, ElementValue) and condition.equals is not None
    )
