"""Lists a run's steps for the panel, a line each."""

from collections.abc import Mapping

from core.language.sentences import glued
from core.language.text import shorten
from core.protocol.run_view import StepSummary
from guidance.engine.state import State
from guidance.runs.models import Execution
from guidance.runs.services.shown_steps import languages_of, shown_steps
from infra.languages import words
from procedures.models import Step

SUMMARY_CHARS = 120


def step_summaries(execution: Execution) -> list[StepSummary]:
    state, known = execution.state, execution.state.known_plain
    statuses = ["done" if each in ("verified", "unchecked") else "passed" for each in state.outcomes]
    statuses += ["open"] * (state.status == "running") + ["later"] * len(state.specs)
    fixed = _fixed_summaries(execution)
    return [
        StepSummary(
            number=at + 1,
            instruction=fixed[at] or _summary(step, known),
            status=statuses[at],
        )
        for at, step in enumerate(shown_steps(execution))
        if state.applies(at) or _may_come(state, at)
    ]


def _fixed_summaries(execution: Execution) -> list[str | None]:
    """Return the summaries that no value changes. Every view lists all steps, so they are worded once."""
    if (key := (_fixed_summaries, *languages_of(execution))) not in execution.from_steps:
        execution.from_steps[key] = [
            None if each.bound.placeholders else _summary(each, {}) for each in shown_steps(execution)
        ]
    return list(execution.from_steps[key])


def _summary(step: Step, values: Mapping[str, str]) -> str:
    return shorten(words(filled_instruction(step, values)), SUMMARY_CHARS)


def filled_instruction(step: Step, values: Mapping[str, str]) -> str:
    filled = step.bound.filled(step.instruction, values)
    return glued([step.lead, filled]) if step.lead else filled


def _may_come(state: State, step: int) -> bool:
    """Whether the step is in a loop that has yet to begin."""
    return (
        all(at >= state.index and state.specs[at].kind == "repeat" for at, _ in state.specs[step].only_if)
        and step > state.index
    )
