"""When to ask the recovery adviser, and which advisers' answers to keep. Advice moves nothing by itself."""

from core import limits
from guidance.engine.observations import Advised, Briefed
from guidance.engine.state import Attempt, ScreenObservation, State


def on_sight(attempt: Attempt, seen: ScreenObservation) -> Attempt:
    """Advice is about one page. Someone who is still lost on the next gets new advice."""
    if seen.page == attempt.page:
        return attempt
    attempt = attempt.replace(page=seen.page, advice=None, briefing=None)
    is_still_lost = (
        attempt.is_stuck and not attempt.acted and not (seen.is_on_page and seen.target == "found")
    )
    return ask(attempt) if is_still_lost else attempt.replace(is_stuck=False)


def ask(attempt: Attempt) -> Attempt:
    if attempt.effort.may_have_written and (attempt.acted or attempt.effort.is_unknown):
        return attempt  # Any way back would lead to doing it twice.
    if attempt.acted and attempt.answer and any(each.writes for each in attempt.answer.effects or ()):
        return attempt
    return attempt.replace(is_stuck=True, consulted=min(attempt.consulted + 1, limits.ADVICE_A_STEP))


def on_answer(state: State, advised: Advised) -> Attempt:
    attempt, advice = state.attempt, advised.advice
    is_current = attempt.is_stuck and (advised.page, advised.question) == (attempt.page, attempt.consulted)
    steps = {"go_back": range(state.index), "skip_ahead": range(state.index + 1, len(state.rules))}
    is_possible = advice.step in steps.get(advice.move, [None])
    is_possible = is_possible and (advice.step is None or state.applies(advice.step))
    return attempt.replace(advice=advice) if is_current and is_possible else attempt


def on_briefing(attempt: Attempt, briefed: Briefed) -> Attempt:
    is_current = attempt.has_hesitated and attempt.phase == "ready" and briefed.page == attempt.page
    return attempt.replace(briefing=briefed.briefing) if is_current else attempt


def withdrawn(attempt: Attempt) -> Attempt:
    return attempt.replace(is_stuck=False, advice=None)
