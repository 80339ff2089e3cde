"""The value that a step enters: an input, a secret, a constant, or an earlier step's text."""

import uuid
from collections.abc import Sequence
from typing import Literal

from django.utils.text import slugify

from composer.text.keys import make_unique
from core.conditions.types import Condition, ElementIs, ElementPresent, ElementValue, TextShown, UrlMatches
from core.effects.recorded import generalise_effects
from core.errors import Conflict, Invalid
from core.language.text import fold, replace_words
from core.messages import say
from core.screen.bindings import Binding, Record, Slot
from core.screen.elements import Screen
from core.screen.typed_values import NO, YES, clean_value
from core.screen.urls import url_pattern
from procedures.logic_wording import sentence_for
from procedures.models import Procedure, Step
from procedures.services import references
from procedures.services.editing import locked_step, require_text
from recorder.mining import wording
from teams.models import Membership

Mode = Literal["input", "secret", "constant", "markdown", "text"]
"""The last two enter an earlier step's text, in that form."""


InputKind = Literal["text", "number", "date", "yes_no", "choice", "list", "file"]


def set_input(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    mode: Mode,
    name: str = "",
    value: str = "",
    kind: InputKind | None = None,
    choices: Sequence[str] | None = None,
    is_optional: bool | None = None,
) -> Step:
    """Set what a step enters.

    `value` is an input's default, the path of an earlier text, or a constant (by default, the example).
    """
    with locked_step(member, procedure, key, say("changing an input")) as step:
        is_fixed = step.bound.operands or (step.bound.enters and step.bound.enters.kind == "file")
        if not step.has_input or (is_fixed and mode != "input"):
            raise Conflict(say("Nothing is entered or chosen in this step."), field="step")
        if mode in ("markdown", "text"):
            _enter_text(step, value.strip(), mode)
        elif mode == "constant":
            _make_constant(step, value.strip())
        else:
            name = require_text(name, "name", 100)
            slot = _ensure_slot(step, name, kind)
            if mode == "secret":
                _make_secret(step, slot, name)
            else:
                _describe(step, slot, name, value.strip(), kind, choices)
            if is_optional is not None:
                _set_optional(step, is_optional)
    return step


def _ensure_slot(step: Step, name: str, kind: InputKind | None) -> Slot:
    """Return the step's input, which is made if the step had a constant."""
    binding = step.bound
    if (
        step.action == "check"
        and not binding.enters
        and (kind == "yes_no" or not (binding.record or step.possible_record))
    ):
        return _make_tick(step, name)
    if step.possible_record and not binding.uses:
        make_record(step, step.possible_record, name, "")
    elif (
        not binding.uses
        or binding.uses[-1].is_composed
        or (step.value and step.action in ("input", "select"))
    ):
        choices = (step.parsed_target and step.parsed_target.options) or []
        _replace_condition(step, ElementValue(equals=step.value), ElementValue())
        step.example, step.value = step.value, ""
        _rebind(
            step, binding.replace(enters=Slot(key=_make_input_key(step, name), label=name, choices=choices))
        )
    return step.bound.enters or (step.bound.record.slot if step.bound.record else step.bound.uses[-1])


def _make_tick(step: Step, name: str) -> Slot:
    slot = Slot(key=_make_input_key(step, name), label=name, type="yes_no")
    step.example, step.value = NO if step.value == "false" else YES, ""
    step.success_conditions, step.bound = [ElementPresent().as_json()], step.bound.replace(enters=slot)
    step.binding = step.bound.as_json()
    step.reword(_tick_sentence(step))
    return slot


def _tick_sentence(step: Step) -> str:
    if label := step.parsed_target and step.parsed_target.label:
        return say("Tick “{label}” for yes, or clear it for no.", label=label)
    return say("Tick the control for yes, or clear it for no.")


def _make_secret(step: Step, slot: Slot, name: str) -> None:
    if step.bound.enters != slot or step.action == "check":
        raise Invalid(say("Only what is typed can be a secret."), field="mode")
    step.example = ""
    _update_slot(step, slot.key, Slot(key=slot.key, label=name, kind="secret"))


def _describe(
    step: Step, old: Slot, name: str, default: str, kind: InputKind | None, choices: Sequence[str] | None
) -> None:
    own = "file" if old.kind == "file" else old.type if old.type == "list" or step.action == "check" else None
    if kind not in (None, own) and (own or kind in ("file", "list")):
        words = say(
            "A file is what a step uploads, a list is what a loop repeats for, and a box takes yes or no."
        )
        raise Invalid(words, field="kind")
    slot = old.replace(label=name, kind="file" if own == "file" else "text")
    slot = slot.replace(type=None if kind in ("text", "file") else kind or old.type)
    if choices is not None:
        slot = slot.replace(choices=list(dict.fromkeys(filter(None, map(str.strip, choices)))))
    if slot.type == "choice" and not slot.choices:
        raise Invalid(say("Give the choices, one a line."), field="choices")
    try:
        slot = slot.replace(default=clean_value(slot, default) if default and own != "file" else None)
    except ValueError as error:
        raise Invalid(say("The default {error}", error=error.args[0]), field="value") from None
    if fold(name) != fold(old.label) and (key := _make_input_key(step, name, but=old.key)) != old.key:
        former = [each for each in (*(old.former_keys or ()), old.key) if each != key]
        slot = slot.replace(key=key, former_keys=former)
    _update_slot(step, old.key, slot)


def _set_optional(step: Step, is_optional: bool) -> None:
    key = step.bound.uses[-1].key
    for each in _all_steps(step):
        if each.allows_conditions and key in [slot.key for slot in each.bound.uses]:
            each.is_optional = is_optional
            each.save()


def _enter_text(step: Step, path: str, form: Literal["markdown", "text"]) -> None:
    slot = references.texts_in(step.version).get(path.removeprefix("vars."))
    if slot is None or step.action not in ("input", "paste"):
        raise Invalid(say("Choose a text that an earlier step writes, for a step that types."), field="value")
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
    if (binding.record or step.possible_record or step.action == "check") and not binding.enters:
        binding = binding.replace(record=None)
    elif step.action == "check":
        is_on = (value or step.example).lower() not in (NO, "false")
        step.value, binding = str(is_on).lower(), binding.replace(enters=None)
        step.success_conditions = [ElementIs(state="checked", expected=is_on).as_json()]
    else:
        if binding.enters and binding.enters.kind == "secret" and not value:
            raise Conflict(
                say("A secret is never stored. Give the value that everyone may see."), field="value"
            )
        step.value = require_text(value or step.example or step.value, "value", 20_000)
        binding = binding.replace(enters=None)
        _replace_condition(step, old, ElementValue(equals=step.value))
    step.example = ""
    _rebind(step, binding)


def make_record(step: Step, record: Record, name: str, default: str) -> None:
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


def _update_slot(step: Step, key: str, slot: Slot) -> None:
    """Replace the slot in every step that has it, and in their instructions and templates."""
    paths = {f"{root}{key}": f"{root}{slot.key}" for root in ("inputs.", "vars.", "")}
    for each in _all_steps(step):
        before, old = each.content, each.bound
        is_generated = each.instruction == _generated_instruction(each)
        each.bound = old.with_slot(slot, key)
        if each.bound != old:
            each.binding = each.bound.as_json()
            each.rename_placeholder(f"{{{key}}}", slot.placeholder)
            if is_generated:
                each.reword(_generated_instruction(each))
        each.composition = references.replace_paths(each.composition, paths)
        if each.content != before:
            each.save()


def _generated_instruction(step: Step) -> str:
    if step.parsed_logic:
        return sentence_for(step)
    return step.generated


def _all_steps(step: Step) -> list[Step]:
    return [step, *step.version.steps.exclude(pk=step.pk)]


def _rebind(step: Step, binding: Binding) -> None:
    if binding != step.bound or step.value:
        step.reword(wording.instruction(step.event, Screen(), binding))
    step.binding, step.bound = binding.as_json(), binding
    references.update_quotes(step)


def _replace_condition(step: Step, old: ElementValue, new: ElementValue) -> None:
    step.success_conditions = [(new if each == old else each).as_json() for each in step.after]


def _make_input_key(step: Step, name: str, but: str = "") -> str:
    slots = (slot for each in _all_steps(step) for slot in (*each.bound.uses, *each.bound.variables))
    taken = {key for each in slots if each.key != but for key in (each.key, *(each.former_keys or ()))}
    stem = slugify(name, allow_unicode=True).replace("-", "_")
    return make_unique(stem if stem.isidentifier() else f"value_{stem}".rstrip("_"), taken)
