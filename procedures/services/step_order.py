"""Changes to which steps a draft has, and in which order."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from composer.examples import Example
from composer.models import Template
from core import limits
from core.conditions.types import AboutElement
from core.errors import Conflict, Invalid
from core.resolver.sameness import names
from core.screen.bindings import Binding
from procedures.models import Procedure, Step
from procedures.services import branching, compose_steps, drafts, references
from procedures.services.editing import required
from procedures.services.merged_screenshots import keep_both_pictures
from teams.models import Membership


@contextmanager
def arranging(
    member: Membership, procedure: Procedure, key: uuid.UUID | None, label: str
) -> Iterator[tuple[list[Step], int]]:
    """The steps, as a list to change, and the place of one of them. With no key, that is before the first."""
    with drafts.locked_update(member, procedure, label) as draft:
        steps = list(draft.steps.all())
        yield steps, drafts.step_of(draft, key).position if key else -1
        drafts.arrange(draft, steps)


def add_step(
    member: Membership,
    procedure: Procedure,
    *,
    kind: str,
    after: uuid.UUID | None = None,
    instruction: str = "",
    options: Sequence[str] = (),
    included: Procedure | None = None,
    template: Template | Example | None = None,
    prompt: str = "",
) -> Step:
    """One that is written rather than recorded. It goes first, unless it is to go `after` another."""
    with arranging(member, procedure, after, "adding a step") as (steps, at):
        step = Step(version=procedure.latest, kind=kind, action="other")
        if kind == Step.Kind.PROCEDURE:
            if included is None or not included.is_in_use:
                raise Invalid("Choose a published procedure.", field="included")
            step.included, instruction = included, instruction.strip() or f"Do “{included}”."
        if kind == Step.Kind.QUESTION:
            branching.set_options(step, options)
        if kind in (Step.Kind.COMPOSE, Step.Kind.ASK):
            compose_steps.begin(step, steps, template=template, prompt=prompt)
            name = f"“{template.name}”" if template else "the text"
            instruction = instruction.strip() or (
                "Stepmark asks the model." if kind == Step.Kind.ASK else f"Stepmark writes {name}."
            )
        step.instruction = required(instruction, "instruction", limits.INSTRUCTION_CHARS)
        references.note_quotes(step)
        steps.insert(at + 1, step)
    return drafts.step_of(procedure.latest, step.key)


def move_step(member: Membership, procedure: Procedure, key: uuid.UUID, to: int) -> None:
    """`to` counts from 0."""
    with arranging(member, procedure, key, "moving a step") as (steps, at):
        if (to := min(max(to, 0), len(steps) - 1)) != at:
            steps.insert(to, _taken_out(steps, at))


def duplicate_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    with arranging(member, procedure, key, "duplicating a step") as (steps, at):
        copy = Step(**steps[at].content | {"key": uuid.uuid4(), "heading": ""})
        if composed := copy.composed:
            copy.composition = composed.replace(key=compose_steps.free_key(composed.key, steps)).as_json()
        steps.insert(at + 1, copy)
    return drafts.step_of(procedure.latest, copy.key)


def delete_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> None:
    with arranging(member, procedure, key, "deleting a step") as (steps, at):
        branching.require_unused(steps[at], steps[at].options)
        _taken_out(steps, at)


def merge_steps(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    """With the next one. A step has one control, so two actions become one that the person confirms."""
    with arranging(member, procedure, key, "merging two steps") as (steps, at):
        if at + 1 == len(steps):
            raise Conflict("There is no step below this one.", field="step")
        steps[at : at + 2] = [merged := _merged(*steps[at : at + 2])]
        merged.version = procedure.latest
        references.note_quotes(merged)
    return drafts.step_of(procedure.latest, merged.key)


def _taken_out(steps: list[Step], at: int) -> Step:
    """Its section keeps its heading."""
    step = steps.pop(at)
    if step.heading and at < len(steps) and not steps[at].heading:
        steps[at] = Step(**steps[at].content | {"heading": step.heading})
        return Step(**step.content | {"heading": ""})
    return step


def _merged(first: Step, second: Step) -> Step:
    if not all(each.takes_checks or each.is_only_read for each in (first, second)):
        raise Conflict("A question, another procedure or a step that writes cannot be merged.", field="step")
    if first.only_if != second.only_if:
        raise Conflict("These steps are done after different answers.", field="step")
    done = [
        each
        for each in (first, second)
        if not each.is_only_read and not (each is first and _only_reaches(first, second))
    ]
    main = second if done[-1:] == [second] else first
    merged = Step(**main.content | {"heading": first.heading or second.heading})
    if len(done) == 2:
        if any(each.bound.enters and each.bound.enters.is_composed for each in done):
            raise Conflict("One of these steps enters a text, which a merged step could not.", field="step")
        merged.kind, merged.action = Step.Kind.MANUAL, "other"
        merged.binding, merged.value, merged.option, merged.example, merged.destination = {}, "", "", "", None
        merged.effects, merged.access = None, ""
        merged.preconditions, merged.is_optional = [], first.is_optional and second.is_optional
        of_the_page = (each for each in second.after if not isinstance(each, AboutElement) or each.target)
        merged.success_conditions = [each.as_json() for each in of_the_page]
    if noted := [each for step in (first, second) for each in step.bound.captures if each.is_own]:
        binding = Binding.read(merged.binding)
        merged.binding = binding.replace(
            captures=[*(each for each in binding.captures if not each.is_own), *noted]
        ).as_json()
    keep_both_pictures(merged, first, second, is_for_second=main is second)
    sentences = [
        each.instruction
        if each is main and len(done) < 2
        else each.lead * bool(done) + each.bound.replace(quotes=None).filled(each.instruction, {})
        for each in (first, second)
    ]
    merged.instruction = required(" ".join(sentences), "instruction", limits.INSTRUCTION_CHARS)
    return merged


def _only_reaches(first: Step, second: Step) -> bool:
    """It scrolls, or clicks into the field that the next one fills."""
    is_same = first.bundle and second.bundle and names(first.bundle, second.bundle)
    return first.action == "scroll" or bool(is_same and (first.action, second.action) == ("click", "input"))
