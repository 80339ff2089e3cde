"""Which steps use which values, and keeping them in step when a value is renamed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from core.errors import Conflict
from core.screen.bindings import Slot
from procedures import template_data
from procedures.models import Step, Version

_QUOTE = re.compile(r"\{vars\.(\w+\.\w+)\}")


class Use(NamedTuple):
    step: Step
    place: str
    path: str


def uses_in(steps: Sequence[Step]) -> Iterator[Use]:
    for step in steps:
        if step.composed:
            yield from (
                Use(step, f"“{label}”", path) for label, path in dict.fromkeys(step.composed.references)
            )
        if (slot := step.bound.enters) and slot.is_composed:
            yield Use(step, "Its field", slot.path)
        yield from (Use(step, "Its instruction", each.path) for each in step.bound.quotes or ())


def faults_in(version: Version) -> Iterator[tuple[Step, str]]:
    steps, known = list(version.steps.all()), dict[int, list[template_data.Datum]]()
    secrets = {f"inputs.{slot.key}" for each in steps for slot in each.bound.uses if slot.kind == "secret"}
    names: set[str] = set()
    for step in steps:
        if step.composed and (name := step.composed.key) in names | variables_in(steps):
            yield step, f"Another step or variable is also called {name}."
        names |= {step.composed.key} if step.composed else set()
    for step, place, path in uses_in(steps):
        if step.position not in known:
            known[step.position] = template_data.available(steps, step.position)
        if path in secrets:
            yield step, f"{place} refers to {path}, which is a secret."
        elif not template_data.is_among(path, known[step.position]):
            yield step, f"{place} refers to {path}, which cannot exist by this step."


def require_possible(version: Version) -> None:
    for step, fault in faults_in(version):
        raise Conflict(f"Step {step.position + 1}: {fault}")


def variables_in(steps: Sequence[Step]) -> set[str]:
    return {capture.slot.key for each in steps for capture in each.bound.reads}


def names_in(steps: Sequence[Step]) -> set[str]:
    """Those that a new step or variable cannot have."""
    return {
        *template_data.ROOTS,
        *variables_in(steps),
        *(each.composed.key for each in steps if each.composed),
    }


def texts_in(version: Version) -> dict[str, Slot]:
    return {slot.key: slot for step in version.steps.exclude(composition=None) for slot in step.writes}


def note_quotes(step: Step) -> None:
    """Call when its instruction has changed. One that names no text is kept, for publishing to refuse."""
    keys = list(dict.fromkeys(_QUOTE.findall(step.instruction)))
    if keys or step.bound.quotes:
        texts = texts_in(step.version)
        step.bound = step.bound.replace(
            quotes=[texts.get(key) or Slot(key=key, label=key) for key in keys] or None
        )
        step.binding = step.bound.as_json()


def rename(version: Version, slots: Mapping[str, Slot]) -> None:
    """Gives every use of a text its new key and label. `slots` are by their old keys."""
    paths = {f"{root}{old}": slot.path for old, slot in slots.items() for root in ("vars.", "")}
    paths |= {f"vars.{old.partition('.')[0]}": each.path.rpartition(".")[0] for old, each in slots.items()}
    for step in version.steps.all():
        before = step.content
        if (own := step.bound.enters) and own.key in slots:
            step.bound = step.bound.replace(enters=slots[own.key].replace(form=own.form))
            step.binding = step.bound.as_json()
        if step.bound.quotes:
            step.instruction = _QUOTE.sub(
                lambda each: f"{{{paths.get(each[1], each[0][1:-1])}}}", step.instruction
            )
            note_quotes(step)
        step.composition = _with_paths(step.composition, paths)
        if step.content != before:
            step.save()


def _with_paths(node: Any, paths: Mapping[str, str]) -> Any:
    if isinstance(node, list):
        return [_with_paths(each, paths) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        name: paths.get(each, each) if name in ("path", "prompt") else _with_paths(each, paths)
        for name, each in node.items()
    }
