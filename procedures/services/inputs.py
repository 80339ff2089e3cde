"""What a step enters: something different each time, a secret, or always the same."""

import uuid
from typing import Literal

from django.utils.text import slugify

from core.conditions.types import ElementValue
from core.errors import Conflict, Invalid
from core.screen.bindings import Binding, Slot
from core.screen.elements import Screen
from procedures.models import Procedure, Step
from procedures.services import references
from procedures.services.editing import changing_step, required
from recorder.mining import wording
from teams.models import Membership

Mode = Literal["input", "secret", "constant", "markdown", "text"]
"""The last two enter an earlier step's text, in that form."""


def set_input(
    member: Membership, procedure: Procedure, key: uuid.UUID, *, mode: Mode, name: str = "", value: str = ""
) -> Step:
    """`value` is an input's default, or the constant. Without one, a constant is the step's example.

    For an earlier step's text, it is the path.
    """
    with changing_step(member, procedure, key, "changing an input") as step:
        if not step.has_input:
            raise Conflict("Nothing is entered or chosen in this step.", field="step")
        if mode in ("markdown", "text"):
            _enter_text(step, value.strip(), mode)
        elif mode == "constant":
            _make_constant(step, value.strip())
        elif step.bound.record and not step.bound.enters:
            _share(
                step,
                step.bound.record.slot.replace(
                    label=required(name, "name", 100), default=value.strip() or None
                ),
            )
        else:
            _make_input(step, required(name, "name", 100), value.strip(), is_secret=mode == "secret")
    return step


def _enter_text(step: Step, path: str, form: Literal["markdown", "text"]) -> None:
    slot = references.texts_in(step.version).get(path.removeprefix("vars."))
    if slot is None or step.action not in ("input", "paste"):
        raise Invalid("Choose a text that an earlier step writes, for a step that types.", field="value")
    _expect(step, ElementValue(equals=step.value or None), ElementValue())
    # Only a constant's instruction has words that are wrong now.
    kept, step.example, step.value = "" if step.value else step.instruction, "", ""
    _rebind(step, step.bound.replace(enters=slot.replace(form=form)))
    step.instruction = kept or step.instruction
    references.note_quotes(step)


def _make_constant(step: Step, value: str) -> None:
    binding, old = step.bound, ElementValue(equals=step.value or None)
    if binding.record and not binding.enters:
        binding = binding.replace(record=None)
    else:
        if binding.enters and binding.enters.kind == "secret" and not value:
            raise Conflict("A secret is never stored. Give the value that everyone may see.", field="value")
        step.value = required(value or step.example or step.value, "value", 20_000)
        binding = binding.replace(enters=None)
        _expect(step, old, ElementValue(equals=step.value))
    step.example = ""
    _rebind(step, binding)


def _make_input(step: Step, name: str, default: str, *, is_secret: bool) -> None:
    slot = step.bound.enters
    if slot is None or slot.is_composed:
        slot = Slot(key=_free_key(step, name), label=name)
        _expect(step, ElementValue(equals=step.value), ElementValue())
        step.example, step.value = step.value, ""
        _rebind(step, step.bound.replace(enters=slot))
    if is_secret:
        step.example = ""
        _share(step, Slot(key=slot.key, label=name, kind="secret"))
    else:
        _share(step, slot.replace(label=name, kind="text", default=default or None))


def _share(step: Step, slot: Slot) -> None:
    """Every step that uses the same input calls it the same."""
    for each in [step, *step.version.steps.exclude(pk=step.pk)]:
        if (binding := Binding.read(each.binding)) != (new := binding.with_slot(slot)):
            each.binding = new.as_json()
            each.save()


def _rebind(step: Step, binding: Binding) -> None:
    if binding != step.bound or step.value:
        step.instruction = wording.instruction(step.event, Screen(), binding)
    step.binding, step.bound = binding.as_json(), binding
    references.note_quotes(step)


def _expect(step: Step, old: ElementValue, new: ElementValue) -> None:
    step.success_conditions = [(new if each == old else each).as_json() for each in step.after]


def _free_key(step: Step, name: str) -> str:
    bindings = [each.bound for each in step.version.steps.all()]
    taken = {slot.key for each in bindings for slot in (*each.uses, *(one.slot for one in each.reads))}
    stem = slugify(name).replace("-", "_") or "value"
    return next(key for key in (stem, *(f"{stem}_{n}" for n in range(2, len(taken) + 3))) if key not in taken)
