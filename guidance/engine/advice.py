"""When to ask the recovery adviser, and which advisers' answers to keep. Advice never moves a run."""

from core import limits
from guidance.engine.observations import Advised, Briefed
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Attempt, State


def on_screen(attempt: Attempt, observed: ScreenObservation) -> Attempt:
    """Drop the advice when the page changes, and ask again if the person is still lost."""
    if observed.page == attempt.page:
        return attempt
    attempt = attempt.replace(page=observed.page, advice=None, briefing=None)
    is_found = observed.is_on_page and observed.target == "found"
    is_still_lost = attempt.is_stuck and not attempt.acted and not is_found
    return ask(attempt) if is_still_lost else attempt.replace(is_stuck=False)


def ask(attempt: Attempt) -> Attempt:
    if attempt.autopilot.may_have_written and (attempt.acted or attempt.autopilot.is_unknown):
        return attempt  # Any advice to go back would repeat the write.
    if attempt.acted and attempt.answer and any(each.writes for each in attempt.answer.effects or ()):
        return attempt
    return attempt.replace(is_stuck=True, consulted=min(attempt.consulted + 1, limits.ADVICE_A_STEP))


def on_answer(state: State, advised: Advised) -> Attempt:
    attempt, advice = state.attempt, advised.advice
    is_current = attempt.is_stuck and (advised.page, advised.question) == (attempt.page, attempt.consulted)
    steps = {"go_back": range(state.index), "skip_ahead": range(state.index + 1, len(state.specs))}
    is_possible = advice.step in steps.get(advice.move, [None])
    is_possible = is_possible and (advice.step is None or state.applies(advice.step))
    return attempt.replace(advice=advice) if is_current and is_possible else attempt


def on_briefing(attempt: Attempt, briefed: Briefed) -> Attempt:
    is_current = attempt.has_hesitated and attempt.phase == "ready" and briefed.page == attempt.page
    return attempt.replace(briefing=briefed.briefing) if is_current else attempt


def withdraw(attempt: Attempt) -> Attempt:
    return attempt.replace(is_stuck=False, advice=None)
