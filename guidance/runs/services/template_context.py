"""A run's data, under the paths that `procedures.template_data` offers."""

from collections.abc import Iterator

from django.conf import settings
from django.utils import timezone

from core.screen.bindings import inputs_by_step
from guidance.engine.state import State
from guidance.runs.models import Execution
from procedures import template_data
from procedures.models import Step

OUTCOMES = {"verified": "verified", "skipped": "skipped", "omitted": "left out"}


def context_of(execution: Execution, state: State, step: Step | None = None) -> dict[str, object]:
    """Return the template data up to `state`. A step of an included procedure sees that one's names."""
    includers = step.includers if step else ()
    own = [(at, each) for at, each in enumerate(execution.steps) if list(each.includers) == list(includers)]
    version, started = (step.version if step else execution.version), timezone.localtime(execution.created_at)
    done = [
        each.bound.filled(each.instruction, state.known_plain)
        for each, outcome in zip(execution.steps, state.outcomes, strict=False)
        if each.allows_conditions and outcome in ("verified", "unchecked")
    ]
    general: dict[str, object] = {
        "user.name": str(execution.user),
        "user.email": execution.user.email,
        "procedure.title": version.title,
        "procedure.description": version.description,
        "procedure.url": settings.OWN_URL + version.procedure.get_absolute_url(),
        "run.id": str(execution.pk),
        "run.url": settings.OWN_URL + execution.get_absolute_url(),
        "run.files": f"{settings.OWN_URL}{execution.get_absolute_url()}#files",
        "run.date": f"{started:%Y-%m-%d}",
        "run.time": f"{started:%H:%M}",
        "run.steps_done": "\n".join(done),
    }
    return template_data.build_context(general | dict(_values(state, own, step.scope if step else "")))


def _values(state: State, steps: list[tuple[int, Step]], scope: str) -> Iterator[tuple[str, object]]:
    bindings = [step.bound for _, step in steps]
    to_come = (slot for at, step in steps if at >= state.index for slot in step.bound.uses)
    known = {each.key: each.default for each in to_come if each.default} | state.known
    variables = [slot for _, step in steps for slot in (*step.writes, *step.bound.variables)]
    roots = {slot.key: "vars" for slot in variables}
    inputs = [
        slot.key for slots in inputs_by_step(bindings).values() for slot in slots if slot.kind == "text"
    ]
    for key, root in (*roots.items(), *((each, "inputs") for each in inputs)):
        if key in known:
            yield f"{root}.{key.removeprefix(scope)}", known[key]
    for at, step in steps:
        if (slot := step.bound.sets) and (table := (state.tables or {}).get(at)):
            path = f"vars.{slot.key.removeprefix(scope)}"
            yield f"{path}.lines", "\n".join(" · ".join(filter(None, row)) for row in table.rows)
            yield f"{path}.count", len(table.rows)
        if at < state.index:
            path = f"steps.{template_data.step_name(step)}"
            yield f"{path}.instruction", step.bound.filled(step.instruction, state.known_plain)
            yield f"{path}.outcome", OUTCOMES.get(state.outcomes[at], "done")
            yield from [(f"{path}.answer", step.options[state.answers[at]])] if at in state.answers else []
