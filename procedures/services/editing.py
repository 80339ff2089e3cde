"""Changes to a draft's words, and to one step at a time."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from core import limits
from core.conditions.types import Condition, read_conditions
from core.errors import Conflict, Invalid
from core.screen.framing import Markup
from procedures.models import Answer, Procedure, Step, Version
from procedures.services import branching, drafts, references
from teams.models import Membership

Checks = Literal["preconditions", "success_conditions"]


def edit_details(
    member: Membership,
    procedure: Procedure,
    *,
    title: str | None = None,
    description: str | None = None,
    phrases: str | None = None,
) -> Version:
    with drafts.locked_update(member, procedure, "rewording the title or description") as draft:
        if title is not None:
            draft.title = required(" ".join(title.split()), "title", 200)
        if description is not None:
            draft.description = _with_plain_lines(description)
        if phrases is not None:
            draft.phrases = "\n".join(filter(None, map(str.strip, phrases.splitlines())))
        draft.save()
    return draft


@contextmanager
def changing_step(member: Membership, procedure: Procedure, key: uuid.UUID, label: str) -> Iterator[Step]:
    with drafts.locked_update(member, procedure, label) as draft:
        yield (step := drafts.step_of(draft, key))
        step.save()


def edit_step(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    kind: str | None = None,
    heading: str | None = None,
    instruction: str | None = None,
    example: str | None = None,
    is_optional: bool | None = None,
    options: Sequence[str] | None = None,
    only_if: Answer | None = None,
    markup: Markup | None = None,
    access: str | None = None,
    **checks: object,
) -> Step:
    """`checks` are `preconditions` and `success_conditions`, each replacing the whole list."""
    label = "marking up a screenshot" if markup else "rewording a step"
    if access is not None and instruction is None:
        label = "saying whether a step changes data"
    with changing_step(member, procedure, key, label) as step:
        if heading is not None:
            step.heading = heading.strip() and required(" ".join(heading.split()), "heading", 200)
        if instruction is not None:
            step.instruction = required(instruction, "instruction", limits.INSTRUCTION_CHARS)
            references.note_quotes(step)
        if example is not None:
            step.example = _with_plain_lines(example)
        if is_optional is not None:
            if is_optional and not step.takes_checks:
                raise Invalid("Only a step in which something is done can be optional.", field="is_optional")
            step.is_optional = is_optional
        if options is not None:
            branching.set_options(step, options)
        if only_if is not None:
            branching.make_dependent(step, only_if)
        if markup is not None:
            _set_markup(step, markup)
        if access is not None:
            if access and step.kind != Step.Kind.ACTION:
                raise Invalid("Only an action in the app can read or change data.", field="access")
            step.access = access
        for field, conditions in checks.items():
            _set_checks(step, field, conditions)
        if kind not in (None, step.kind):
            _set_kind(step, str(kind))
    return step


def add_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, to: Checks, new: Condition
) -> None:
    with changing_step(member, procedure, key, "adding a check") as step:
        _set_checks(step, to, [*(each for each in getattr(step, to) if each != new.as_json()), new.as_json()])


def remove_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, of: Checks, old: object
) -> None:
    """By value, since a position would be another condition once a colleague has edited the list."""
    with changing_step(member, procedure, key, "removing a check") as step:
        _set_checks(step, of, [each for each in getattr(step, of) if each != old])


def required(text: str, field: str, length: int) -> str:
    if not 0 < len(text := _with_plain_lines(text)) <= length:
        raise Invalid(f"Write between 1 and {length} characters.", field=field)
    return text


def _with_plain_lines(text: str) -> str:
    """A browser sends a text area's lines with carriage returns."""
    return text.strip().replace("\r\n", "\n")


def _set_kind(step: Step, kind: str) -> None:
    if not (step.is_only_words and Step(kind=kind).is_only_words):
        raise Invalid("Only notes, tips, warnings and manual steps can become one another.", field="kind")
    step.kind = kind
    if not step.takes_checks:
        step.is_optional, step.preconditions, step.success_conditions = False, [], []


def _set_checks(step: Step, field: str, conditions: object) -> None:
    if conditions and not step.takes_checks:
        raise Invalid("Only a step in which something is done can have checks.", field=field)
    setattr(step, field, [each.as_json() for each in read_conditions(conditions, field=field)])


def _set_markup(step: Step, markup: Markup) -> None:
    markup = markup.replace(target_top=step.target_top or None)
    if markup == Markup():
        step.markup = {}
    elif step.screenshot is None:
        raise Conflict("This step has no screenshot.", field="markup")
    else:
        size = step.screenshot.width, step.screenshot.height
        points = [each.at for each in markup.captions]
        points += [end for arrow in markup.arrows for end in (arrow[:2], arrow[2:])]
        if any(x > size[0] or y > size[1] for x, y in points):
            raise Invalid(f"Keep within the screenshot’s {size[0]} by {size[1]} pixels.", field="markup")
        step.markup = markup.as_json()
