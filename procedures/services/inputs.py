"""The value that a step enters: an input, a secret, a constant, or an earlier step's text."""

import uuid
from typing import Literal

from django.utils.text import slugify

from composer.text.keys import make_unique
from core.conditions.types import Condition, ElementValue, TextShown, UrlMatches
from core.effects.recorded import generalise_effects
from core.errors import Conflict, Invalid
from core.language.text import replace_words
from core.screen.bindings import Binding, Record, Slot
from core.screen.elements import Screen
from core.screen.urls import url_pattern
from procedures.models import Procedure, Step
from procedures.services import references
from procedures.services.editing import locked_step, require_text
from recorder.mining import wording
from teams.models import Membership

Mode = Literal["input", "secret", "constant", "markdown", "text"]
"""The last two enter an earlier step's text, in that form."""


def set_input(
    member: Membership, procedure: Procedure, key: uuid.UUID, *, mode: Mode, name: str = "", value: str = ""
) -> Step:
    """Set what a step enters.

    `value` is an input's default, the path of an earlier text, or a constant (by default, the example).
    """
    with locked_step(member, procedure, key, "changing an input") as step:
        if not step.has_input:
            raise Conflict("Nothing is entered or chosen in this step.", field="step")
        if mode in ("markdown", "text"):
            _enter_text(step, value.strip(), mode)
        elif mode == "constant":
            _make_constant(step, value.strip())
        elif step.possible_record and not step.bound.uses:
            _make_record(step, step.possible_record, require_text(name, "name", 100), value.strip())
        elif step.bound.record and not step.bound.enters:
            label = require_text(name, "name", 100)
            _update_slot(step, step.bound.record.slot.replace(label=label, default=value.strip() or None))
        else:
            _make_input(step, require_text(name, "name", 100), value.strip(), is_secret=mode == "secret")
    return step


def _enter_text(step: Step, path: str, form: Literal["markdown", "text"]) -> None:
    slot = references.texts_in(step.version).get(path.removeprefix("vars."))
    if slot is None or step.action not in ("input", "paste"):
        raise Invalid("Choose a text that an earlier step writes, for a step that types.", field="value")
    _replace_condition(step, ElementValue(equals=step.value or None), ElementValue())
    # The instruction is kept unless it quoted a constant.
    kept = None if step.value else (step.instruction, step.rich_instruction)
    step.example, step.value = "", ""
    _rebind(step, step.bound.replace(enters=slot.replace(form=form)))
    if kept:
        step.instruction, step.rich_instruction = kept
    references.update_quotes(step)


def _make_constant(step: Step, value: str) -> None:
    binding, old = step.bound, ElementValue(equals=step.value or None)
    if (binding.record or step.possible_record) and not binding.enters:
        binding = binding.replace(record=None)
    else:
        if binding.enters and binding.enters.kind == "secret" and not value:
            raise Conflict("A secret is never stored. Give the value that everyone may see.", field="value")
        step.value = require_text(value or step.example or step.value, "value", 20_000)
        binding = binding.replace(enters=None)
        _replace_condition(step, old, ElementValue(equals=step.value))
    step.example = ""
    _rebind(step, binding)


def _make_input(step: Step, name: str, default: str, *, is_secret: bool) -> None:
    slot = step.bound.enters
    if slot is None or slot.is_composed:
        choices = (step.parsed_target and step.parsed_target.options) or []
        slot = Slot(key=_make_input_key(step, name), label=name, choices=choices)
        _replace_condition(step, ElementValue(equals=step.value), ElementValue())
        step.example, step.value = step.value, ""
        _rebind(step, step.bound.replace(enters=slot))
    if is_secret:
        step.example = ""
        _update_slot(step, Slot(key=slot.key, label=name, kind="secret"))
    else:
        _update_slot(step, slot.replace(label=name, kind="text", default=default or None))


def _make_record(step: Step, record: Record, name: str, default: str) -> None:
    """Let the step be about any record, and so the later steps in its row and on its pages."""
    assert step.parsed_target
    recorded = record.name_of(step.parsed_target.control)
    record = record.replace(slot=Slot(key=_make_input_key(step, name), label=name, default=default or None))
    for each in [step, *step.version.steps.filter(position__gt=step.position)]:
        is_beside = each.parsed_target and record.name_of(each.parsed_target.control) == recorded
        if is_beside and not each.bound.record and (each is step or record.by != "label"):
            each.example = each.example or recorded
            _rebind(each, each.bound.replace(record=record))
        each.preconditions = [_for_any_record(one, recorded).as_json() for one in each.before]
        each.success_conditions = [_for_any_record(one, recorded).as_json() for one in each.after]
        if requests := each.recorded.requests:
            each.effects = each.recorded.replace(requests=generalise_effects(requests, [recorded])).as_json()
        each.save()


def _for_any_record(condition: Condition, name: str) -> Condition:
    match condition:
        case UrlMatches(pattern=pattern):
            path, mark, query = pattern.partition("?")
            return UrlMatches(pattern=url_pattern(path, [name]) + mark + query)
        case TextShown(pattern=pattern):
            return TextShown(pattern=replace_words(pattern, {name: "*"}))
    return condition


def _update_slot(step: Step, slot: Slot) -> None:
    """Update the slot in every step that uses it."""
    for each in [step, *step.version.steps.exclude(pk=step.pk)]:
        if (binding := Binding.read(each.binding)) != (new := binding.with_slot(slot)):
            each.binding = new.as_json()
            each.save()


def _rebind(step: Step, binding: Binding) -> None:
    if binding != step.bound or step.value:
        step.reword(wording.instruction(step.event, Screen(), binding))
    step.binding, step.bound = binding.as_json(), binding
    references.update_quotes(step)


def _replace_condition(step: Step, old: ElementValue, new: ElementValue) -> None:
    step.success_conditions = [(new if each == old else each).as_json() for each in step.after]


def _make_input_key(step: Step, name: str) -> str:
    bindings = [each.bound for each in step.version.steps.all()]
    taken = {slot.key for each in bindings for slot in (*each.uses, *(one.slot for one in each.reads))}
    stem = slugify(name).replace("-", "_") or "value"
    return make_unique(stem, taken)
