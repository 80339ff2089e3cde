"""Compares, before a write, what the form holds with what was asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.conditions.evaluation import validate_on, validate_precondition
from core.conditions.types import Condition, ElementIs, ElementValue, UrlMatches
from core.language.formatted_values import is_same_value
from core.language.text import fold, mentions, shorten
from core.resolver import find_element
from core.resolver.records import kin_of, named_by, ticked_beside
from core.screen.elements import MASK, Element, ElementState, Screen
from core.screen.events import ENTRIES, GESTURES, MOVES
from core.screen.targets import Target
from core.screen.urls import url_pattern
from guidance.engine import values
from guidance.engine.autopilot.hazards import signature_of
from guidance.engine.autopilot.lookalikes import name_of
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan

NOT_AS_ENTERED = "That is not what was entered."


@dataclass(frozen=True)
class FormCheck:
    doubt: str | None = None
    """Why the write must not be done."""
    fields: Sequence[Element] = ()
    """Those that must still hold the same when the client acts."""
    masked: Sequence[Element] = ()
    """Those whose values only the page can compare, each with the value that it must hold.
    If it is marked as not `filled`, the value may have moved from the field into the page's text."""
    remarks: Sequence[str] = ()
    """For the person who is asked to approve."""


@dataclass(frozen=True)
class _Entry:
    """A field as it is now, and the step that last filled it in."""

    step: StepPlan
    field: Element
    expected: Sequence[Condition]
    later: Sequence[StepPlan]
    """The steps since, other than entries."""

    @property
    def text(self) -> str | None:
        return next((each.equals for each in self.expected if isinstance(each, ElementValue)), None)

    @property
    def is_masked(self) -> bool:
        now = self.field.now
        return not self.field.is_secret and (MASK in now.value if now.value else bool(now.filled))


def check_form(state: State, steps: Sequence[StepPlan], screen: Screen) -> FormCheck:
    """Check the fields that the run has filled in and not yet sent."""
    entries = [each for each in _entries(state, steps, screen) if not _is_replaced_by_a_choice(each)]
    taken = [each for each in entries if _is_taken(each)]
    kept = [each for each in entries if each not in taken]
    doubts = (
        _open_suggestions(each) or _difference(each) or _other_tick(each, kept, screen) for each in kept
    )
    return FormCheck(
        doubt=next(filter(None, doubts), None),
        fields=[each.field for each in kept],
        masked=[
            *(_for_the_page(each) for each in kept if each.text and _needs_the_page(each)),
            *(_for_the_page(each, filled=False) for each in taken if each.text),
        ],
        remarks=[f"“{each.field.label}” is empty by now" for each in taken if each.field.now.filled is False],
    )


def summarised_values(state: State, steps: Sequence[StepPlan]) -> list[str]:
    """Return what was entered since the last write, and has to stand in the text of this one's page."""
    if not steps[state.index].effects.expected:
        return []
    done = reversed(list(zip(steps, state.outcomes, strict=False)))
    since = takewhile(lambda each: not each[0].effects.expected, done)
    entries = (step for step, outcome in since if step.effects.is_summarised and outcome == "verified")
    found = (state.spoken.get(slot.key) if (slot := each.binding.enters) else each.value for each in entries)
    return [each for each in found if each and MASK not in each]


def unsent_steps(state: State, steps: Sequence[StepPlan]) -> list[StepPlan]:
    """The latest first. A form in a dialog is sent by itself, and the one behind it stays open."""
    pairs = reversed(list(zip(steps, state.outcomes, strict=False)))
    done = [step for step, outcome in pairs if step.kind == "action" and outcome in ("verified", "unchecked")]
    unsent, aside = list[StepPlan](), set[int]()
    for at, step in enumerate(done):
        if at in aside:
            continue
        if not values.sends_the_form(step):
            unsent.append(step)
            continue
        in_its_dialog = list(takewhile(_is_in_a_dialog, done[at:]))
        if not any(each.action in ENTRIES for each in in_its_dialog):
            break
        aside.update(range(at, at + len(in_its_dialog)))
    return unsent


def _is_in_a_dialog(step: StepPlan) -> bool:
    return step.target is not None and step.target.control.dialog is not None


def _entries(state: State, steps: Sequence[StepPlan], screen: Screen) -> Iterator[_Entry]:
    """One for each field that is still on the page, but for the field that the open step is to change."""
    current, later = steps[state.index], list[StepPlan]()
    own = _field_of(current, state.known, screen) if current.action in ENTRIES else None
    seen = {own.ref} if own else set()
    for step in takewhile(lambda each: each.action not in MOVES, unsent_steps(state, steps)):
        is_plain_text = step.binding.enters is not None and step.binding.enters.form == "text"
        for field, expected in _filled_by(step, state.spoken if is_plain_text else state.known, screen):
            is_a_search = field.role == "searchbox" or field.landmark == "search"
            is_behind_us = later and (is_a_search or not _is_on_its_page(step, screen))
            if field.ref not in seen and not is_behind_us:
                seen.add(field.ref)
                yield _Entry(step, field, expected, later)
        if step.action not in ENTRIES | GESTURES:
            later = [step, *later]


def _is_on_its_page(step: StepPlan, screen: Screen) -> bool:
    """A picker's dialog has closed by now. An imported step has no preconditions, but an address."""
    if not step.preconditions:
        return not step.url or url_pattern(step.url) == url_pattern(screen.url)
    conditions = [
        each for each in step.preconditions if step.action in ENTRIES or isinstance(each, UrlMatches)
    ]
    return all(validate_precondition(each, screen).holds for each in conditions)


def _filled_by(
    step: StepPlan, known: Mapping[str, str], screen: Screen
) -> Iterator[tuple[Element, list[Condition]]]:
    """An entry fills in its own field. A calendar's day or a suggestion fills in another."""
    states = [each for each in step.success if isinstance(each, ElementIs | ElementValue)]
    if step.action in ENTRIES and (field := _field_of(step, known, screen)):
        own = [each for each in states if each.target is None] or _implied(step)
        # Asked as if the field were not masked, since the page can compare what the server cannot.
        unmasked = field if field.now.value is not None else None
        yield field, values.expecting(own, step.binding.enters, known, unmasked)
    for each in states:
        if isinstance(each, ElementValue) and each.target and (field := _found(each.target, screen)):
            yield field, [each.replace(target=None)]


def _implied(step: StepPlan) -> list[Condition]:
    """Typing with other conditions went into a field that did not keep it in the recording either."""
    if step.action == "check":
        return [ElementIs(state="checked", expected=step.value != "false")]
    return [] if step.success else [ElementValue(equals=None if step.binding.enters else step.value)]


def _field_of(step: StepPlan, known: Mapping[str, str], screen: Screen) -> Element | None:
    if not (target := step.findable):
        return None
    if not (record := step.binding.record):
        return _found(target, screen)
    meant = named_by(known.get(record.slot.key, ""), record, kin_of(target.control, record, screen))
    return meant[0] if len(meant) == 1 else None


def _found(target: Target, screen: Screen) -> Element | None:
    index = find_element(target, screen).index
    return None if index is None else screen.elements[index]


def _is_replaced_by_a_choice(entry: _Entry) -> bool:
    """What is typed to get suggestions gives way to the one that is chosen, by a click or a key."""
    if entry.step.action not in ("input", "paste") or not entry.later:
        return False
    then, held = entry.later[0], entry.field.now.value or ""
    if then.action == "key":
        is_completed = bool(entry.text) and fold(entry.text or "") in fold(held) != fold(entry.text or "")
        return not entry.field.now.expanded and (is_completed or entry.field.role == "combobox")
    chosen = then.target.control if then.target else Element()
    slot, record = entry.step.binding.enters, then.binding.record
    if record and slot and record.slot.key == slot.key:
        return True
    is_offered = chosen.role == "option" and (entry.field.role == "combobox" or not held)
    return is_offered or (chosen.role != "button" and mentions(held, chosen.label))


def _is_taken(entry: _Entry) -> bool:
    """Whether a button such as a tag's “Add” may have taken the value, and set the field back."""
    if not entry.later or entry.step.action not in ENTRIES or _difference(entry) is None:
        return False
    now, at_first = entry.field.now, entry.step.target.control.now if entry.step.target else ElementState()
    is_set_back = (now.value, now.checked) == (at_first.value, at_first.checked)
    return now.filled is False or (is_set_back and any(each.may_write for each in entry.later))


def _open_suggestions(entry: _Entry) -> str | None:
    is_unchosen = entry.field.now.expanded and entry.later and entry.later[0].action == "key"
    return f"None of the suggestions for “{entry.field.label}” has been chosen." if is_unchosen else None


def _difference(entry: _Entry) -> str | None:
    field, target = entry.field, Target(dom=entry.field)
    if entry.is_masked and entry.text:
        return None
    for condition in entry.expected:
        if isinstance(condition, ElementIs | ElementValue):
            verdict = validate_on(condition, field, target)
            if not verdict.holds:
                return f"{verdict.reason} {NOT_AS_ENTERED}"
    # A condition lets case and accents pass.
    held, is_typed = field.now.value, field.tag != "select" and not field.now.option
    if (
        is_typed
        and held
        and entry.text
        and entry.step.action != "select"
        and not is_same_value(held, entry.text)
    ):
        return f"“{field.label}” is set to “{shorten(held, 80)}”. {NOT_AS_ENTERED}"
    return None


def _other_tick(entry: _Entry, entries: Sequence[_Entry], screen: Screen) -> str | None:
    """A write for the ticked rows would also reach one that was ticked before the run came."""
    ours = {each.field.ref for each in entries}
    ticked = ticked_beside(entry.field, screen) if entry.step.effects.is_first_tick else []
    other = next((each for each in ticked if each.ref not in ours), None)
    return f"“{shorten(name_of(other), 60)}” is ticked too. Nobody asked for that." if other else None


def _needs_the_page(entry: _Entry) -> bool:
    """Only the page knows its decimal mark, and so which number “1.250” is."""
    held, text = entry.field.now.value, entry.text or ""
    return entry.is_masked or (
        held not in (None, text) and re.search(r"\d[.,]\d", f"{held} {text}") is not None
    )


def _for_the_page(entry: _Entry, filled: bool | None = None) -> Element:
    return signature_of(entry.field).replace(state=ElementState(value=entry.text, filled=filled))
