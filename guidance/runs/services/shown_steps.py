"""A run's steps as its reader gets them: in their language, and with the labels that the app shows."""

import copy

from core.messages import with_value
from core.resolver.translation import is_translated
from core.screen.targets import Target
from guidance.runs.models import Execution
from infra.languages import active_language
from procedures.localising import local_title, localise_for_a_run
from procedures.models import Step
from recorder.mining.wording import clean_label, quotable


def languages_of(execution: Execution) -> tuple[str, str]:
    """Return the reader's language and the app's."""
    return active_language(), ((execution.screen and execution.screen.screen.language) or "").lower()


def shown_steps(execution: Execution) -> list[Step]:
    own, app_language = languages_of(execution)
    if (key := (shown_steps, own, app_language)) not in execution.from_steps:
        execution.from_steps[key] = localise_for_a_run(execution.steps, app_language)
    return list(execution.from_steps[key])


def shown_title(execution: Execution) -> str:
    if (key := (shown_title, active_language())) not in execution.from_steps:
        execution.from_steps[key] = local_title(execution.version)
    return str(execution.from_steps[key])


def open_step(execution: Execution) -> Step:
    """Return the open step. On a page in another language, a generated sentence takes the live label."""
    step, screen = shown_steps(execution)[execution.state.index], execution.screen and execution.screen.screen
    if not (screen and step.parsed_target and step.kind == Step.Kind.ACTION and not step.bound.record):
        return step
    control = screen.element_with(execution.state.attempt.ref)
    if control and control.label and is_translated(step.parsed_target, screen):
        step = copy.copy(step)
        step.instruction = with_value(step.sentence, "label", quotable(clean_label(Target(dom=control))))
    return step
