"""The part of perception that verifies a step beyond its conditions: by its effects and result page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.conditions.evaluation import Verdict, validate_precondition
from core.conditions.page_types import page_type
from core.conditions.screen_diff import compare_screens, new_errors
from core.conditions.types import (
    Condition,
    ElementIs,
    ElementPresent,
    ElementValue,
    PageChanged,
    TextShown,
    page_says,
)
from core.effects.classifier import classify
from core.effects.outcomes import WriteProblem, find_write_problem, is_conclusive
from core.effects.recorded import generalise_effects
from core.language.text import matches_text
from core.messages import say, sentences
from core.resolver import find_element
from core.screen.effects import Effect
from core.screen.elements import FIELD_ROLES, MESSAGE_ROLES, Element, Screen
from core.screen.events import ENTRIES
from guidance.engine import read_back
from guidance.engine.rejections import marked_fields
from guidance.engine.state import Attempt, State
from guidance.engine.step_plans import StepPlan
from guidance.engine.write_state import EffectsVerdict

LOST = say("What the app answered was lost.")


def without_false_alerts(step: StepPlan, screen: Screen) -> Screen:
    """Turn into plain messages the alerts that the recording showed after its write had worked."""
    if not (usual := step.effects.alerts):
        return screen
    is_translated = step.is_translated(screen)

    def is_usual(alert: Element) -> bool:
        alike = (each for each in usual if each.attr("class") == alert.attr("class"))
        return any(is_translated or matches_text(each.label, alert.label) for each in alike)

    elements = [
        each.replace(role="status", state=None) if each.role == "alert" and is_usual(each) else each
        for each in screen.elements
    ]
    return screen.replace(elements=elements)


def judge_effects(state: State, step: StepPlan, before: Screen, after: Screen) -> EffectsVerdict | None:
    """Compare the current step's live effects with its recorded ones. Return None until they have come."""
    attempt, answer = state.attempt, state.attempt.answer
    if answer is None or answer.is_pending:
        return None
    is_a_write = step.may_write or attempt.autopilot.commits
    if answer.effects is None:
        lost = WriteProblem(outcome="unknown", reason=LOST) if is_a_write else None
        return EffectsVerdict(failure=lost, may_have_written=is_a_write)
    live = generalise_effects(answer.effects, state.known.values())
    has_written = step.access != "read" and any(each.writes for each in live)
    if not has_written and (not answer.cause or _held_it_already(state, step)):
        return EffectsVerdict()
    recorded = step.effects.in_any_language if step.is_translated(before) else step.effects
    failure = find_write_problem(recorded, live)
    if not (is_a_write or has_written or step.effects.expected or any(each.has_failed for each in live)):
        failure = None  # The conditions alone decide whether a read step led to the right page.
    if failure and _was_refused(failure, step, live, before, after):
        failure = WriteProblem(outcome="refused", reason=failure.reason)
    if failure and (errors := new_errors(before, after)):
        failure = failure.replace(reason=sentences(failure.reason, page_says(errors[0])))
    released = state.observed.get(state.index, [])
    live_facts = replace(step.facts, effects=step.effects.replace(requests=[*live, *released]))
    return EffectsVerdict(
        failure=failure,
        is_conclusive=failure is None and is_conclusive(step.effects, live),
        may_have_written=has_written or classify(live_facts).may_write,
    )


def judge_late(step: StepPlan, effects: Sequence[Effect], values: Iterable[str]) -> EffectsVerdict:
    """Judge the effects of a step that has already ended, without the help of a screen."""
    live = generalise_effects(effects, values)
    if step.access == "read":
        return EffectsVerdict()
    if not (step.effects.expected or any(each.writes for each in live)):
        live_facts = replace(step.facts, effects=step.effects.replace(requests=live))
        return EffectsVerdict(may_have_written=step.may_write and classify(live_facts).may_write)
    failure = find_write_problem(step.effects, live)
    is_answered = failure is None and is_conclusive(step.effects, live)
    return EffectsVerdict(failure=failure, is_conclusive=is_answered, may_have_written=True)


def conditions_for(
    step: StepPlan, attempt: Attempt, verdict: EffectsVerdict | None, screen: Screen
) -> Sequence[Condition]:
    """Return the success conditions. Nobody watches an act, so one that has none must show some change."""
    is_answered = verdict is not None and verdict.is_conclusive
    if is_answered and step.is_translated(screen):
        return [each for each in step.success if not isinstance(each, TextShown)]
    if step.success or not attempt.autopilot.is_done:
        return step.success
    if step.action == "check":
        return [ElementIs(state="checked", expected=step.value != "false")]
    if step.action in ("input", "paste", "select"):
        return [ElementValue(equals=None if step.binding.enters else step.value)]
    return [] if is_answered else [PageChanged()]


def extra_verdicts(
    state: State, steps: Sequence[StepPlan], verdict: EffectsVerdict | None, before: Screen, after: Screen
) -> Iterator[Verdict]:
    """Yield verdicts on the app's answer and on a write's result page, whatever the step's conditions."""
    step, attempt = steps[state.index], state.attempt
    if verdict and verdict.is_conclusive:
        yield Verdict(holds=True, confidence=1, reason=say("The app answered as it did in the recording."))
    if (attempt.acted or attempt.autopilot.has_begun) and _is_still_on_the_old_page(step, before, after):
        yield Verdict(holds=False, confidence=0.9, reason=say("The next page has not loaded."))
    if not (attempt.autopilot.may_have_written or (verdict and step.may_write)):
        return
    own = _page_problems(step, attempt, before, after, is_answered=bool(verdict and verdict.is_conclusive))
    for reason in (*own, *read_back.find_problems(state, steps, after)):
        yield Verdict(holds=False, confidence=0.9, reason=reason)


def _is_still_on_the_old_page(step: StepPlan, before: Screen, after: Screen) -> bool:
    """Whether the step has yet to load its page, and seems done only because the old page passes too."""
    loads = any(each.kind == "page" and each.is_direct for each in step.effects.requests or ())
    is_the_same = after.document is not None and (after.document, after.url) == (before.document, before.url)
    if not (loads and is_the_same and step.success) or (step.target and step.target.control.frame_path):
        return False
    return all(
        isinstance(each, ElementPresent) and validate_precondition(each, before, step.target).holds
        for each in step.success
    )


def _page_problems(
    step: StepPlan, attempt: Attempt, before: Screen, after: Screen, *, is_answered: bool
) -> Iterator[str]:
    yield from map(page_says, new_errors(before, after)[:1])
    yield from (
        say("The app has marked “{label}” as wrong.", label=each)
        for each in _newly_invalid(before, after)[:1]
    )
    used = after.element_with(attempt.used.ref) if attempt.used else None
    if step.effects.closes_form and used and step.target and used.label == step.target.label:
        yield say("The form is still there, though it went in the recording.")
    old = {(each.ref, each.label) for each in before.elements}
    new = after.replace(elements=[each for each in after.elements if (each.ref, each.label) not in old])
    for each in (each for each in step.success if isinstance(each, TextShown)):
        if validate_precondition(each, after).holds:
            if attempt.autopilot.has_begun and not (is_answered or validate_precondition(each, new).holds):
                yield say("The page said the same before.")
        elif step.is_translated(after) and not _has_a_new_message(before, after):
            yield say("The page shows no confirmation.")


def _was_refused(
    failure: WriteProblem, step: StepPlan, live: Sequence[Effect], before: Screen, after: Screen
) -> bool:
    """Whether the page shows that a write of unknown outcome was refused."""
    pages = [each for each in live if each.writes and each.kind == "page"]
    if len(pages) == 1 and pages[0].redirect and not pages[0].has_failed:
        is_as_recorded = find_write_problem(step.effects, pages) is None
        return not is_as_recorded and page_type(after) == "login" and page_type(before) != "login"
    if not failure.may_be_a_refusal:
        return False
    # An app that redirects after saving draws the form again when it does not save.
    is_drawn_again = pages and after.document != before.document and step.findable
    is_back = is_drawn_again and step.target and find_element(step.target, after).status == "found"
    is_unsent = marked_fields(after) and not any(each.writes for each in live)
    return bool(is_back or is_unsent or new_errors(before, after) or _newly_invalid(before, after))


def _held_it_already(state: State, step: StepPlan) -> bool:
    """Whether the field already had the value, in which case an autosaving field sends nothing."""
    order = state.attempt.autopilot.order
    return step.action in ENTRIES and order is not None and bool(order.changes_nothing)


def _newly_invalid(before: Screen, after: Screen) -> list[str]:
    old = {each.label for each in before.with_role(*FIELD_ROLES) if each.now.invalid}
    invalid = (each.label for each in after.with_role(*FIELD_ROLES) if each.now.invalid)
    return [label for label in invalid if label not in old]


def _has_a_new_message(before: Screen, after: Screen) -> bool:
    appeared = compare_screens(before, after).appeared
    return any(each.role in MESSAGE_ROLES and each.label and not each.now.invalid for each in appeared)
