"""Edits to a draft's details, and to one step at a time."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from core import limits
from core.conditions.types import Condition, read_conditions
from core.errors import Conflict, Invalid
from core.messages import Message, say, say_count
from core.screen.framing import Markup
from infra.languages import words
from procedures import rich_text
from procedures.models import Answer, Procedure, Step, Version
from procedures.services import branching, drafts, references
from teams.models import Membership

ConditionField = Literal["preconditions", "success_conditions"]


def edit_details(
    member: Membership,
    procedure: Procedure,
    *,
    title: str | None = None,
    description: str | None = None,
    rich_description: object = None,
    phrases: str | None = None,
) -> Version:
    with drafts.locked_update(member, procedure, drafts.REWORDING_DETAILS) as draft:
        if title is not None:
            draft.title = require_text(" ".join(title.split()), "title", 200)
        old = draft.description, draft.rich_description
        draft.description, draft.rich_description = rich_text.edited(
            old, description, rich_description, "rich_description"
        )
        if phrases is not None:
            draft.phrases = "\n".join(filter(None, map(str.strip, phrases.splitlines())))
        draft.save()
    return draft


@contextmanager
def locked_step(member: Membership, procedure: Procedure, key: uuid.UUID, label: str) -> Iterator[Step]:
    """Yield a step of the locked draft and then save it, as one edit that can be undone."""
    with drafts.locked_update(member, procedure, label) as draft:
        yield (step := drafts.get_step(draft, key))
        step.save()


def edit_step(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    kind: str | None = None,
    heading: str | None = None,
    instruction: str | None = None,
    rich_instruction: object = None,
    alt_text: str | None = None,
    example: str | None = None,
    is_optional: bool | None = None,
    options: Sequence[str] | None = None,
    only_if: Answer | None = None,
    markup: Markup | None = None,
    access: str | None = None,
    **condition_lists: object,
) -> Step:
    """Change the given fields. `preconditions` and `success_conditions` each replace the whole list."""
    label = say("marking up a screenshot") if markup else drafts.REWORDING_STEP
    if access is not None and instruction is None:
        label = say("saying whether a step changes data")
    with locked_step(member, procedure, key, label) as step:
        if heading is not None:
            step.heading = heading.strip() and require_text(" ".join(heading.split()), "heading", 200)
        if instruction is not None or rich_instruction is not None:
            set_instruction(step, instruction, rich_instruction)
        if alt_text is not None:
            step.alt_text = require_alt_text(alt_text)
        if example is not None:
            step.example = _normalise_lines(example)
        if is_optional is not None:
            if is_optional and not step.allows_conditions:
                raise Invalid(
                    say("Only a step in which something is done can be optional."), field="is_optional"
                )
            step.is_optional = is_optional
        if options is not None:
            branching.set_options(step, options)
        if only_if is not None:
            branching.make_dependent(step, only_if)
        if markup is not None:
            _set_markup(step, markup)
        if access is not None:
            if access and step.kind != Step.Kind.ACTION:
                raise Invalid(say("Only an action in the app can read or change data."), field="access")
            step.access = access
        for field, entries in condition_lists.items():
            _set_conditions(step, field, entries)
        if kind not in (None, step.kind):
            _set_kind(step, str(kind))
    return step


def set_instruction(step: Step, text: str | None, document: object = None) -> None:
    old = step.instruction, step.rich_instruction
    new, step.rich_instruction = rich_text.edited(old, text, document, "rich_instruction")
    new = require_text(new, "instruction", limits.GUIDE_TEXT_CHARS)
    # A generated sentence stays one, and becomes one again when a change is taken back.
    generated = (each for each in (text, old[0], step.generated) if isinstance(each, Message))
    same = (each for each in generated if new in (each, words(each)) and not step.rich_instruction)
    step.instruction = next(same, new)
    references.update_quotes(step)


def remove_result(member: Membership, procedure: Procedure, key: uuid.UUID) -> None:
    with locked_step(member, procedure, key, say("removing the picture of the result")) as step:
        step.result_screenshot = None


def add_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, to: ConditionField, new: Condition
) -> None:
    with locked_step(member, procedure, key, say("adding a condition")) as step:
        others = [each for each in getattr(step, to) if each != new.as_json()]
        _set_conditions(step, to, [*others, new.as_json()])


def remove_condition(
    member: Membership, procedure: Procedure, key: uuid.UUID, of: ConditionField, old: object
) -> None:
    """Remove a condition by value. A position could mean another one after a colleague's edit."""
    with locked_step(member, procedure, key, say("removing a condition")) as step:
        _set_conditions(step, of, [each for each in getattr(step, of) if each != old])


def forget_requests(member: Membership, procedure: Procedure, key: uuid.UUID) -> Step:
    """Drop a step's recorded requests, so that its next verified run learns them. Its dialog stays."""
    with locked_step(member, procedure, key, say("forgetting the app’s answers")) as step:
        if not step.recorded.is_observed:
            raise Conflict(say("This step has no recorded requests to forget."))
        step.effects = step.recorded.replace(requests=None, optional=[]).as_json()
    return step


def require_text(text: str, field: str, length: int) -> str:
    if not 0 < len(text := _normalise_lines(text)) <= length:
        raise Invalid(
            say_count(
                "Write between 1 and {count} character.", "Write between 1 and {count} characters.", length
            ),
            field=field,
        )
    return text


def require_alt_text(text: str) -> str:
    return text.strip() and require_text(" ".join(text.split()), "alt_text", limits.TEXT_CHARS)


def _normalise_lines(text: str) -> str:
    """Strip a text, and drop the carriage returns that a browser sends from a text area."""
    return text.strip().replace("\r\n", "\n")


def _set_kind(step: Step, kind: str) -> None:
    if not (step.is_text_only and Step(kind=kind).is_text_only):
        raise Invalid(
            say("Only notes, tips, warnings and manual steps can become one another."), field="kind"
        )
    step.kind = kind
    if not step.allows_conditions:
        step.is_optional, step.preconditions, step.success_conditions = False, [], []


def _set_conditions(step: Step, field: str, conditions: object) -> None:
    if conditions and not step.allows_conditions:
        raise Invalid(say("Only a step in which something is done can have conditions."), field=field)
    setattr(step, field, [each.as_json() for each in read_conditions(conditions, field=field)])


def _set_markup(step: Step, markup: Markup) -> None:
    markup = markup.replace(target_top=step.target_top or None)
    if markup == Markup():
        step.markup = {}
    elif step.screenshot is None:
        raise Conflict(say("This step has no screenshot."), field="markup")
    else:
        size = step.screenshot.width, step.screenshot.height
        points = [each.at for each in markup.captions]
        points += [end for arrow in markup.arrows for end in (arrow[:2], arrow[2:])]
        if any(x > size[0] or y > size[1] for x, y in points):
            raise Invalid(
                say(
                    "Keep within the screenshot’s {width} by {height} pixels.", width=size[0], height=size[1]
                ),
                field="markup",
            )
        step.markup = markup.as_json()
