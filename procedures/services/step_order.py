"""Adding, moving, duplicating, merging and deleting a draft's steps."""

import math
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from composer.examples import Example
from composer.models import Template
from composer.text.documents import Paragraph, Text, TextDocument
from composer.text.plain import map_texts, with_lead
from core.conditions.types import AboutElement
from core.errors import Conflict, Invalid
from core.messages import say
from core.resolver.sameness import refers_to
from core.screen.bindings import Binding
from procedures import loops, rich_text
from procedures.models import Procedure, Step
from procedures.services import branching, compose_steps, drafts, references
from procedures.services.editing import set_instruction
from procedures.services.merged_screenshots import merge_screenshots
from teams.models import Membership


@contextmanager
def locked_step_list(
    member: Membership, procedure: Procedure, key: uuid.UUID | None, label: str
) -> Iterator[tuple[list[Step], int]]:
    """Yield the locked draft's steps and the index of `key` (-1 for None), then save the list as one edit."""
    with drafts.locked_update(member, procedure, label) as draft:
        steps = list(draft.steps.all())
        yield steps, drafts.get_step(draft, key).position if key else -1
        drafts.set_steps(draft, steps)


def add_step(
    member: Membership,
    procedure: Procedure,
    *,
    kind: str,
    after: uuid.UUID | None = None,
    instruction: str = "",
    rich_instruction: object = None,
    options: Sequence[str] = (),
    included: Procedure | None = None,
    template: Template | Example | None = None,
    prompt: str = "",
) -> Step:
    """Add a written step after the step `after`, or at the start."""
    with locked_step_list(member, procedure, after, say("adding a step")) as (steps, at):
        step = Step(version=procedure.latest, kind=kind, action="other")
        if kind == Step.Kind.PROCEDURE:
            if included is None or not included.is_in_use:
                raise Invalid(say("Choose a published procedure."), field="included")
            step.included, instruction = (
                included,
                instruction.strip() or say("Do “{included}”.", included=included),
            )
        if kind == Step.Kind.QUESTION:
            branching.set_options(step, options)
        if kind in (Step.Kind.COMPOSE, Step.Kind.ASK):
            compose_steps.init_composition(step, steps, template=template, prompt=prompt)
            instruction = instruction.strip() or _composing_sentence(kind, template)
        set_instruction(step, instruction, rich_instruction)
        steps.insert(at + 1, step)
        loops.place(step, steps)
    return drafts.get_step(procedure.latest, step.key)


def _composing_sentence(kind: str, template: Template | Example | None) -> str:
    if kind == Step.Kind.ASK:
        return say("Stepmark asks the model.")
    return (
        say("Stepmark writes “{name}”.", name=template.name) if template else say("Stepmark writes the text.")
    )


def move_step(member: Membership, procedure: Procedure, key: uuid.UUID, to: int) -> None:
    """Move a step to the index `to`, counting from 0."""
    with locked_step_list(member, procedure, key, say("moving a step")) as (steps, at):
        if (to := min(max(to, 0), len(steps) - 1)) != at:
            steps.insert(to, step := _pop_step(steps, at))
            loops.place(step, steps)
            if not step._state.adding:
                step.save(update_fields=["depends_on", "on_answer"])


def renumber(member: Membership, procedure: Procedure, numbers: Mapping[uuid.UUID, float | None]) -> None:
    """Move steps to these numbers, counting from 1. The others keep their order."""
    with locked_step_list(member, procedure, None, say("reordering the steps")) as (steps, _):
        moved = [(numbers[each.key] or len(steps), each.key) for each in steps if each.key in numbers]
        taken = {key: _pop_step(steps, [each.key for each in steps].index(key)) for _, key in moved}
        for number, key in sorted(moved):
            steps.insert(min(max(math.ceil(number) - 1, 0), len(steps)), taken[key])


def duplicate_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    with locked_step_list(member, procedure, key, say("duplicating a step")) as (steps, at):
        copy = Step(**steps[at].content | {"key": uuid.uuid4(), "heading": ""})
        if copy.bound.sets:
            raise Conflict(say("Add another step of this kind instead, so that it has a name of its own."))
        if composed := copy.composed:
            name = compose_steps.make_step_key(composed.key, steps)
            copy.composition = composed.replace(key=name).as_json()
        steps.insert(at + 1, copy)
    return drafts.get_step(procedure.latest, copy.key)


def delete_step(member: Membership, procedure: Procedure, key: uuid.UUID) -> None:
    with locked_step_list(member, procedure, key, say("deleting a step")) as (steps, at):
        if (step := steps[at]).kind == Step.Kind.REPEAT:
            own = step.version.steps.filter(depends_on=key)
            own.update(depends_on=step.depends_on, on_answer=step.on_answer)
            steps[:] = step.version.steps.all()
        branching.require_unused(step, step.options)
        if len(steps) == 1:
            raise Conflict(say("A procedure needs at least one step. Delete the procedure instead."))
        _pop_step(steps, at)


def merge_steps(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    """Merge a step with the next. A step has one target, so two actions become a manual step."""
    with locked_step_list(member, procedure, key, say("merging two steps")) as (steps, at):
        if at + 1 == len(steps):
            raise Conflict(say("There is no step below this one."), field="step")
        steps[at : at + 2] = [merged := _merge(*steps[at : at + 2])]
        merged.version = procedure.latest
        references.update_quotes(merged)
    return drafts.get_step(procedure.latest, merged.key)


def _pop_step(steps: list[Step], at: int) -> Step:
    """Remove a step from the list. Its heading passes to the next step of its section."""
    step = steps.pop(at)
    if step.heading and at < len(steps) and not steps[at].heading:
        steps[at] = Step(**steps[at].content | {"heading": step.heading})
        return Step(**step.content | {"heading": ""})
    return step


def _merge(first: Step, second: Step) -> Step:
    if not all(each.allows_conditions or each.is_informational for each in (first, second)):
        raise Conflict(
            say("A question, another procedure or a step that writes cannot be merged."), field="step"
        )
    if first.only_if != second.only_if:
        raise Conflict(say("These steps are done after different answers."), field="step")
    candidates = [second] if _only_prepares(first, second) else [first, second]
    done = [each for each in candidates if not each.is_informational]
    main = second if done[-1:] == [second] else first
    merged = Step(**main.content | {"heading": first.heading or second.heading})
    if len(done) == 2:
        if any(each.bound.enters and each.bound.enters.is_composed for each in done):
            raise Conflict(
                say("One of these steps enters a text, which a merged step could not."), field="step"
            )
        merged.kind, merged.action = Step.Kind.MANUAL, "other"
        merged.binding, merged.value, merged.option, merged.example, merged.destination = {}, "", "", "", None
        merged.effects, merged.access = None, ""
        merged.preconditions, merged.is_optional = [], first.is_optional and second.is_optional
        of_the_page = (each for each in second.after if not isinstance(each, AboutElement) or each.target)
        merged.success_conditions = [each.as_json() for each in of_the_page]
    if noted := [each for step in (first, second) for each in step.bound.captures if each.is_own]:
        binding = Binding.read(merged.binding)
        learnt = [each for each in binding.captures if not each.is_own]
        merged.binding = binding.replace(captures=[*learnt, *noted]).as_json()
    merge_screenshots(merged, first, second, is_for_second=main is second)
    merged.alt_text = " ".join(dict.fromkeys(filter(None, [first.alt_text, second.alt_text])))
    merged.instruction, merged.rich_instruction = _join_texts(
        *(
            each.document if each is main and len(done) < 2 else _without_inputs(each, bool(done))
            for each in (first, second)
        )
    )
    return merged


def _without_inputs(step: Step, has_lead: bool) -> TextDocument:
    binding = step.bound.replace(quotes=None)
    document = map_texts(step.document, lambda text: binding.filled(text, {}))
    return with_lead(document, [Text(text=step.lead)] if step.lead and has_lead else [])


def _join_texts(first: TextDocument, second: TextDocument) -> rich_text.Stored:
    *blocks, last = first.blocks
    if isinstance(last, Paragraph):
        blocks += with_lead(second, [*last.children, Text(text=" ")]).blocks
    else:
        blocks += [last, *second.blocks]
    return rich_text.to_stored(rich_text.read_document(TextDocument.of(blocks), "instruction"))


def _only_prepares(first: Step, second: Step) -> bool:
    """Whether the first step only scrolls, or clicks into the field that the second fills."""
    is_same = (
        first.parsed_target and second.parsed_target and refers_to(first.parsed_target, second.parsed_target)
    )
    return first.action == "scroll" or bool(is_same and (first.action, second.action) == ("click", "input"))
