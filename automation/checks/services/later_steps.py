"""Looks for the controls of later steps on the screen where a check stopped.

Only controls that must already be there count. One that an undone step would reveal raises no alarm.
"""

from collections.abc import Iterator, Sequence

from django.db.models import Q

from core.conditions.types import UrlMatches
from core.resolver import find_element
from core.screen.elements import Element, Screen
from core.screen.urls import url_matches
from guidance.engine.perception import observe
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, State
from guidance.engine.step_plans import StepPlan
from procedures.models import Step
from recorder.models import RecordedEvent

_TYPING = ("input", "paste")
_ENTERING = (*_TYPING, "select", "check", "upload")
# Typing opens a list of these.
_SUGGESTED_ROLES = ("option", "listbox", "menuitem")


def observe_later_steps(
    state: State, plans: Sequence[StepPlan], screen: Screen, stop: int, recorded: Screen | None
) -> list[ScreenObservation]:
    """Observe each step after `stop` whose control belongs on this screen, as found or missing.

    `recorded` is the same screen in the recording, if that still exists.
    """
    observed = (_observe_step(at, state, plans, screen) for at in _expected_steps(stop, plans, recorded))
    return [each for each in observed if each.is_on_page and _is_conclusive(each, plans[each.step])]


def recorded_screen(steps: Sequence[Step], index: int) -> Screen | None:
    """Return the recorded screen on which this step began. For a written step, use the last action's."""
    if event := _event_of(steps[index]):
        return event.screen_before.screen
    earlier = next((each for each in reversed(steps[:index]) if each.kind == Step.Kind.ACTION), None)
    event = _event_of(earlier) if earlier and steps[index].kind != Step.Kind.ACTION else None
    return event.screen_after.screen if event and event.screen_after else None


def _event_of(step: Step) -> RecordedEvent | None:
    if step.parsed_target is None or (own := step.parsed_target.element) is None:
        return None
    sources = Q(pk__in=[])
    if step.screenshot:
        # An imported guide has a copy of the recording's picture.
        sources |= Q(screenshot__digest=step.screenshot.digest)
    if workflow := step.version.procedure.source_id:
        sources |= Q(raw_workflows__workflow=workflow)
    events = RecordedEvent.objects.filter(sources, team=step.team_id, data__type=step.action)
    same = [each for each in events if _identity(each.event.element) == _identity(own)]
    same.sort(key=lambda each: (each.screenshot_id != step.screenshot_id, each.occurred_at))
    return next(iter(same), None)


def _identity(element: Element | None) -> tuple[object, ...] | None:
    return (element.role, element.label, element.xpath, element.dialog) if element else None


def _expected_steps(index: int, plans: Sequence[StepPlan], recorded: Screen | None) -> Iterator[int]:
    for at in range(index + 1, len(plans)):
        step, target = plans[at], plans[at].findable
        # A drawn control, or a row of a list that draws only what is in view, is on no plain screen.
        if not (target and target.element) or target.surface or target.container or step.is_optional:
            continue
        if _was_on_screen(step, recorded) if recorded else _needs_nothing_opened(step, plans[index:at]):
            yield at


def _was_on_screen(step: StepPlan, recorded: Screen) -> bool:
    pages = (each.pattern for each in step.preconditions if isinstance(each, UrlMatches))
    if not (step.findable and all(url_matches(each, recorded.url) for each in pages)):
        return False
    found = find_element(step.findable, recorded, careful=True)
    return found.status == "found" and not found.changes


def _needs_nothing_opened(step: StepPlan, undone: Sequence[StepPlan]) -> bool:
    """Guess without a recording whether the control is shown: a choice may reveal fields, but not Submit."""
    control = step.facts.control or Element()
    actions = [each for each in undone if each.kind not in ("note", "compose")]
    sends_the_form = step.facts.submits or control.attr("type") == "submit"
    if not sends_the_form and (step.action not in _ENTERING or control.role in _SUGGESTED_ROLES):
        return False
    return all(
        each.kind == "action"
        and each.action in (_ENTERING if sends_the_form else _TYPING)
        and each.preconditions == step.preconditions
        for each in actions
    )


def _observe_step(at: int, state: State, plans: Sequence[StepPlan], screen: Screen) -> ScreenObservation:
    outcomes = [*state.outcomes, *["omitted"] * (at - state.index)][:at]
    return observe(state.replace(outcomes=outcomes, attempt=Attempt(), pilot=None), plans, screen, screen)


def _is_conclusive(observed: ScreenObservation, step: StepPlan) -> bool:
    """Whether it is found or truly missing. A later record may not exist yet, and a dialog may hide it."""
    is_missing = observed.target == "missing" and not (step.binding.record or observed.blocker)
    return observed.target == "found" or is_missing
