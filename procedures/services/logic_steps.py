"""Adding and changing the steps that decide, wait, repeat, read a list, send a webhook or end a run."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from composer.text.keys import make_key
from core.conditions.types import UrlMatches
from core.errors import Conflict, Invalid
from core.logic import DECISION, EACH_ROW, VALUE_TESTS, Logic
from core.messages import say
from core.screen.bindings import Slot
from core.screen.urls import url_matches, url_pattern
from procedures import loops, template_data
from procedures.logic_wording import sentence_for
from procedures.models import Procedure, Step
from procedures.services import drafts, editing, from_recordings, inputs, references
from recorder.models import Recording
from teams.models import Membership
from teams.services.sites import get_or_create_site

Kind = Step.Kind


def add(
    member: Membership,
    procedure: Procedure,
    *,
    kind: str,
    after: uuid.UUID | None = None,
    until: uuid.UUID | None = None,
    answer: str = DECISION[0],
    rows_of: uuid.UUID | None = None,
    items_of: str = "",
    instruction: str = "",
    **settings: Any,
) -> Step:
    """Add a step after `after`, or at the start. The steps up to `until` are repeated, or need `answer`."""
    with drafts.locked_update(member, procedure, say("adding a step")) as draft:
        step = Step(version=draft, kind=kind, action="other")
        if kind == Kind.REPEAT:
            _bind_loop(step, rows_of, items_of, settings.get("name", ""))
        steps = list(draft.steps.all())
        at = drafts.get_step(draft, after).position + 1 if after else 0
        steps.insert(at, step)
        _join_branch(step, steps, at)
        configure(step, steps, **settings)
        if kind == Kind.END:
            editing.set_instruction(step, instruction)
        step.options = {Kind.DECIDE: DECISION, Kind.REPEAT: [EACH_ROW]}.get(Kind(kind), [])
        if until or kind == Kind.REPEAT:
            _take_steps(step, steps[at + 1 :], until, EACH_ROW if kind == Kind.REPEAT else answer)
        drafts.set_steps(draft, steps)
    return drafts.get_step(procedure.latest, step.key)


def change(member: Membership, procedure: Procedure, key: uuid.UUID, **settings: Any) -> Step:
    with _locked(member, procedure, key, say("changing a step’s logic")) as step:
        configure(step, list(step.version.steps.all()), **settings)
    return step


def point(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    recording: Recording,
    what: Literal["target", "next"] = "target",
) -> Step:
    """Give the step the control or list that was picked in a recording, or the control for its next page."""
    picked, url = from_recordings.find_picked(recording, key), from_recordings.last_url(recording)
    with _locked(member, procedure, key, say("pointing at the page")) as step:
        if not (step.is_about_a_list or (step.is_about_a_control and what == "target")):
            raise Conflict(say("This step looks at no control or list."), field="step")
        if what == "next":
            step.destination = picked.target.replace(in_list=None).as_json()
            return step
        if step.is_about_a_list and not picked.target.in_list:
            raise Conflict(
                say("That is not in a list. Point at something in one of its rows."), field="recording"
            )
        with _reworded(step):
            step.target, step.parsed_target = picked.target.as_json(), picked.target
        step.screenshot, step.markup = picked.screenshot, {}
        set_page(step, url)
        procedure.site = procedure.site or step.site
        procedure.save()
    return step


def set_page(step: Step, url: str) -> None:
    """Tie the step to a page. Recorded steps know best which parts of its address name a record."""
    learnt = (pattern for each in step.version.steps.filter(kind=Kind.ACTION) for pattern in each.pages)
    pattern = next((each for each in learnt if url_matches(each, url)), url_pattern(url))
    step.url, step.site = url, get_or_create_site(step.version.team, url)
    step.preconditions = [UrlMatches(pattern=pattern).as_json()]


def values_for(steps: Sequence[Step], at: int) -> dict[str, Slot]:
    """Return the inputs and variables that the step at `at` can test, by key."""
    data = template_data.list_available(steps, at)
    return {each.slot.key: each.slot for each in data if each.slot and not each.slot.is_composed}


def configure(
    step: Step,
    steps: Sequence[Step],
    *,
    value: str | None = None,
    other: str | None = None,
    name: str = "",
    **fields: Any,
) -> None:
    """Change the given settings. `value` and `other` are operands' keys, and `name` is that of a new one."""
    with _reworded(step):
        logic = Logic.read((step.logic or {}) | fields)
        step.logic, step.parsed_logic = logic.as_json(), logic
        binding = step.bound
        if step.kind in (Kind.DECIDE, Kind.WAIT):
            binding = binding.replace(operands=_operands(step, steps, logic, value, other, name) or None)
        elif logic.test:
            raise Invalid(say("Only a step that decides or waits has a test."), field="test")
        if step.kind == Kind.READ and (name or not binding.sets):
            label = editing.require_text(name or _("Rows"), "name", 100)
            key = binding.sets.key if binding.sets else make_key(label, _taken_keys(steps))
            binding = binding.replace(sets=Slot(key=key, label=label))
        step.binding, step.bound = binding.as_json(), binding


@contextmanager
def _locked(member: Membership, procedure: Procedure, key: uuid.UUID, label: str) -> Iterator[Step]:
    with editing.locked_step(member, procedure, key, label) as step:
        if step.parsed_logic is None:
            raise Conflict(say("This step does not decide, wait, repeat, read, send or end."), field="step")
        yield step


@contextmanager
def _reworded(step: Step) -> Iterator[None]:
    """Write the step's sentence anew after a change, unless an editor has worded it."""
    is_own = step.instruction and step.instruction != sentence_for(step)
    yield
    if not is_own:
        step.reword(sentence_for(step))


def _operands(
    step: Step, steps: Sequence[Step], logic: Logic, value: str | None, other: str | None, name: str
) -> list[Slot]:
    if logic.test is None or (step.kind == Kind.WAIT and logic.test == "given"):
        raise Invalid(say("Choose what the step looks for."), field="test")
    if logic.test in ("control", "empty"):
        return []
    old = [*(each.key for each in step.bound.operands or ()), "", ""]
    at = [each.key for each in steps].index(step.key)
    known = values_for([*steps[:at], step, *steps[at + 1 :]], at)
    keys = {"value": old[0] if value is None else value, "other": old[1] if other is None else other}
    if name and not value:
        kind = "yes_no" if logic.test == "given" else None
        slot = Slot(
            key=make_key(name, _taken_keys(steps)), label=editing.require_text(name, "name", 100), type=kind
        )
        known[slot.key], keys["value"] = slot, slot.key
    if logic.test not in ("equals", "exceeds"):
        del keys["other"]
    for field, key in keys.items():
        if key and key not in known:
            offered = say("This step can use: {keys}.", keys=", ".join(known))
            raise Invalid(offered if known else say("This step can use: no value."), field=field)
    if logic.test in VALUE_TESTS and not keys["value"]:
        raise Invalid(say("Choose the value to test."), field="value")
    if not (logic.text.strip() or list(keys.values())[-1]):
        raise Invalid(say("Give a text, or choose a value."), field="text")
    return [known[key] for key in keys.values() if key]


def _bind_loop(loop: Step, rows_of: uuid.UUID | None, items_of: str, name: str) -> None:
    steps = list(loop.version.steps.all())
    if items_of:
        slots = {
            slot.key: slot
            for slot, _step in loop.version.inputs
            if slot.kind == "text" and slot.type != "list"
        }
        if (item := slots.get(items_of)) is None:
            offered = say("Its inputs are: {keys}.", keys=", ".join(slots))
            raise Invalid(offered if slots else say("Its inputs are: none."), field="items_of")
        label = editing.require_text(name or _("{label} list").format(label=item.label), "name", 100)
        items = Slot(key=make_key(label, _taken_keys(steps)), label=label, type="list")
        loop.bound = loop.bound.replace(operands=[items], sets=item)
        return
    step = next((each for each in steps if each.key == rows_of), None)
    if step and step.possible_record and not step.bound.uses:
        inputs.make_record(step, step.possible_record, name or pgettext("a row of data", "Record"), "")
    if not (step and step.bound.record) or step.bound.record.by == "command":
        raise Invalid(say("Choose a step that uses a control in a row, or an input."), field="rows_of")
    loop.bound = loop.bound.replace(sets=step.bound.record.slot)


def _join_branch(step: Step, steps: Sequence[Step], at: int) -> None:
    """Put a new step into the branch that it interrupts."""
    if 0 < at < len(steps) - 1:
        above, below = steps[at - 1], steps[at + 1]
        if below.only_if == above.only_if or below.depends_on == above.key:
            step.depends_on, step.on_answer = below.depends_on, below.on_answer
    loops.place(step, steps)


def _take_steps(step: Step, later: Sequence[Step], until: uuid.UUID | None, answer: str) -> None:
    keys = [each.key for each in later]
    if not keys or (until and until not in keys):
        raise Invalid(say("Choose a step that comes after this one."), field="until")
    if answer not in step.options:
        raise Invalid(say("Only a decision or a loop has steps of its own, for Yes or No."), field="answer")
    for each in later[: keys.index(until) + 1 if until else None]:
        if each.only_if == step.only_if:
            each.depends_on, each.on_answer = step.key, answer
            each.save(update_fields=["depends_on", "on_answer"])


def _taken_keys(steps: Sequence[Step]) -> set[str]:
    return references.taken_names(steps) | {slot.key for each in steps for slot in each.bound.uses}
