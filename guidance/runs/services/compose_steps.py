"""Performs a run's compose steps, and lists the texts that they wrote."""

from collections.abc import Sequence
from functools import lru_cache, partial

from django.conf import settings

from composer.text import paths
from composer.text.conversion import as_html, as_plain
from composer.text.rendering import Missing, render
from core.errors import Invalid
from core.messages import say, sentences
from core.protocol.run_view import OutputView
from guidance.engine.observations import Written
from guidance.engine.screen_observation import Value
from guidance.runs.models import Execution
from guidance.runs.services.template_context import context_of
from infra.jobs.models import Queue
from infra.jobs.services import JobKind
from infra.languages import active_language
from infra.llm import gateway
from procedures import template_data
from procedures.models import Step
from teams.languages import speaking_to

ASK = JobKind("runs.ask_model", Queue.LIVE)
NO_MODEL = say(
    "No model is set on this server, so this step cannot be done. Whoever runs Stepmark can set one."
)


def compose(execution: Execution) -> Written:
    """Perform the open compose step. If it prompts a model, queue a job and return a pending result."""
    at = execution.state.index
    try:
        if (composed := execution.steps[at].composed) and composed.outputs:
            context = context_of(execution, execution.state, execution.steps[at])
            texts = render(composed.outputs, context, _language_of(execution))
            return written_texts(execution, list(texts.values()))
        prompt_of(execution)
    except Missing as error:
        advice = say("Open the page that shows it, go back, or skip this step.")
        return Written(step=at, problem=sentences(_describe_missing(error, execution.steps[at]), advice))
    except Invalid as error:
        return Written(step=at, problem=error.message)
    execution.defer(partial(ASK.enqueue, execution))
    return Written(step=at, is_pending=True)


def _language_of(execution: Execution) -> str:
    """Return the language of the run's person, whoever's request has made the step due."""
    if execution.is_unwatched:
        return settings.LANGUAGE_CODE
    with speaking_to(execution.user):
        return active_language()


def _describe_missing(error: Missing, step: Step) -> str:
    offered = template_data.list_available(list(step.version.steps.all()), step.position)
    label = next((each.label for each in offered if each.path in (error.path, f"vars.{error.path}")), None)
    if not label:
        return error.message
    return say(
        "“{output}” needs “{label}” ({path}), which has no value.",
        output=error.output.label,
        label=label,
        path=error.path,
    )


def prompt_of(execution: Execution) -> str:
    if not gateway.is_configured():
        raise Invalid(NO_MODEL)
    step = execution.steps[execution.state.index]
    path = step.composed.prompt if step.composed else None
    value = paths.follow(paths.parse(path), context_of(execution, execution.state, step)) if path else None
    if value is None:
        raise Invalid(say("The prompt is {path}, which has no value.", path=path))
    return paths.format_value(value)


def written_texts(execution: Execution, texts: Sequence[str]) -> Written:
    at = execution.state.index
    pairs = zip(execution.steps[at].writes, texts, strict=True)
    values = [Value(key=slot.key, value=each, text=as_plain(each)) for slot, each in pairs]
    return Written(step=at, values=values)


def variables_of(execution: Execution) -> dict[str, dict[str, str]]:
    """Return the composed texts, keyed by the NAME and KEY of their paths, `vars.NAME.KEY`."""
    found: dict[str, dict[str, str]] = {}
    for output in outputs_of(execution):
        _, name, key = output.path.split(".")
        found.setdefault(name, {})[key] = output.markdown
    return found


def outputs_of(execution: Execution) -> list[OutputView]:
    outputs = []
    values = {each.key: each for each in execution.state.values if each.text is not None}
    for number, step in enumerate(execution.steps if values else (), 1):
        for slot in step.writes:
            if value := values.get(slot.key):
                forms = {"markdown": value.value, "text": value.text or "", "html": _html(value.value)}
                outputs.append(OutputView(step=number, path=slot.path, label=slot.label, **forms))
    return outputs


# Cached, because every view of a run includes all of its texts.
_html = lru_cache(maxsize=64)(as_html)
