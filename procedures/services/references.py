"""References from steps to values: finding, validating and renaming them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from core.errors import Conflict
from core.messages import say
from core.screen.bindings import Slot
from procedures import loops, template_data
from procedures.models import Step, Version

_QUOTE = re.compile(r"\{vars\.(\w+\.\w+)\}")


FIELD, INSTRUCTION = say("Its field"), say("Its instruction")


class Use(NamedTuple):
    step: Step
    place: str
    path: str


def find_uses(steps: Sequence[Step]) -> Iterator[Use]:
    for step in steps:
        if step.composed:
            references = dict.fromkeys(step.composed.references)
            yield from (Use(step, say("“{label}”", label=label), path) for label, path in references)
        if (slot := step.bound.enters) and slot.is_composed:
            yield Use(step, FIELD, slot.path)
        yield from (Use(step, INSTRUCTION, each.path) for each in step.bound.quotes or ())


def find_errors(version: Version) -> Iterator[tuple[Step, str]]:
    steps, known = list(version.steps.all()), dict[int, list[template_data.Datum]]()
    secrets = {f"inputs.{slot.key}" for each in steps for slot in each.bound.uses if slot.kind == "secret"}
    names: set[str] = set()
    yield from loops.find_faults(steps)
    for step in steps:
        if step.is_about_a_control and not step.target:
            yield step, say("Point at the control that it looks for.")
        if (
            step.is_about_a_list
            and step.kind != Step.Kind.REPEAT
            and not (step.parsed_target and step.parsed_target.in_list)
        ):
            yield step, say("Point at the list that it looks at.")
        if step.composed and (name := step.composed.key) in names | variables_in(steps):
            yield step, say("Another step or variable is also called {name}.", name=name)
        names |= {step.composed.key} if step.composed else set()
    for step, place, path in find_uses(steps):
        if step.position not in known:
            known[step.position] = template_data.list_available(steps, step.position)
        if path in secrets:
            yield step, _secret_fault(place, path)
        elif not template_data.is_among(path, known[step.position]):
            yield step, _missing_fault(place, path)


def _secret_fault(place: str, path: str) -> str:
    if place is FIELD:
        return say("Its field refers to {path}, which is a secret.", path=path)
    if place is INSTRUCTION:
        return say("Its instruction refers to {path}, which is a secret.", path=path)
    return say("{output} refers to {path}, which is a secret.", output=place, path=path)


def _missing_fault(place: str, path: str) -> str:
    if place is FIELD:
        return say("Its field refers to {path}, which cannot exist by this step.", path=path)
    if place is INSTRUCTION:
        return say("Its instruction refers to {path}, which cannot exist by this step.", path=path)
    return say("{output} refers to {path}, which cannot exist by this step.", output=place, path=path)


def require_valid(version: Version) -> None:
    for step, fault in find_errors(version):
        raise Conflict(say("Step {position}: {fault}", position=step.position + 1, fault=fault))


def variables_in(steps: Sequence[Step]) -> set[str]:
    return {slot.key for each in steps for slot in each.bound.variables}


def taken_names(steps: Sequence[Step]) -> set[str]:
    """Return the names that a new step or variable cannot have."""
    composed = (each.composed.key for each in steps if each.composed)
    return {*template_data.ROOTS, *variables_in(steps), *composed}


def texts_in(version: Version) -> dict[str, Slot]:
    return {slot.key: slot for step in version.steps.exclude(composition=None) for slot in step.writes}


def update_quotes(step: Step) -> None:
    """Store the texts that a changed instruction quotes. An unknown one is kept, for publishing to refuse."""
    keys = list(dict.fromkeys(_QUOTE.findall(step.instruction)))
    if keys or step.bound.quotes:
        texts = texts_in(step.version)
        quotes = [texts.get(key) or Slot(key=key, label=key) for key in keys]
        step.bound = step.bound.replace(quotes=quotes or None)
        step.binding = step.bound.as_json()


def rename(version: Version, slots: Mapping[str, Slot]) -> None:
    """Update every reference to renamed texts. `slots` maps old keys to new slots."""
    paths = {f"{root}{old}": slot.path for old, slot in slots.items() for root in ("vars.", "")}
    paths |= {f"vars.{old.partition('.')[0]}": each.path.rpartition(".")[0] for old, each in slots.items()}
    for step in version.steps.all():
        before = step.content
        if (own := step.bound.enters) and own.key in slots:
            step.bound = step.bound.replace(enters=slots[own.key].replace(form=own.form))
            step.binding = step.bound.as_json()
        if step.bound.quotes:
            step.reword(_QUOTE.sub(lambda each: f"{{{paths.get(each[1], each[0][1:-1])}}}", step.instruction))
            update_quotes(step)
        step.composition = replace_paths(step.composition, paths)
        if step.content != before:
            step.save()


def replace_paths(node: Any, paths: Mapping[str, str]) -> Any:
    if isinstance(node, list):
        return [replace_paths(each, paths) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        name: paths.get(each, each) if name in ("path", "prompt") else replace_paths(each, paths)
        for name, each in node.items()
    }
