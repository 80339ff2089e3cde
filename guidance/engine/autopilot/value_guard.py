"""Guards, before a write, that the form holds the values that were asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.conditions.evaluation import validate_on_element, validate_precondition
from core.conditions.types import Condition, ElementIs, ElementValue, UrlMatches, describe_value
from core.language.formatted_values import is_same_value
from core.language.sentences import in_quotes, with_full_stop
from core.language.text import fold, mentions, shorten
from core.messages import say, sentences
from core.resolver import find_element
from core.resolver.columns import ticked_beside
from core.resolver.records import controls_of_records, filter_by_record
from core.screen.elements import MASK, Element, ElementState, Screen
from core.screen.events import ENTRIES, GESTURES, MOVES
from core.screen.targets import Target
from core.screen.urls import url_pattern
from guidance.engine import values
from guidance.engine.autopilot.hazards import signature_of
from guidance.engine.autopilot.lookalikes import name_of
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan

NOT_AS_ENTERED = say("That is not what was entered.")
_MONTH_OR_DAY_FIRST = re.compile(r"\s*(0?[1-9]|1[0-2])[./-] ?(0?[1-9]|1[0-2])[./-] ?\d{2,4}\b")


@dataclass(frozen=True)
class FormComparison:
    doubt: str | None = None
    """Why the write must not be done."""
    fields: Sequence[Element] = ()
    """The fields that must still hold the same values when the client acts."""
    masked: Sequence[Element] = ()
    """The fields that only the client can compare, each with its expected value.
    Where `filled` is false, the value may have moved from the field into the page's text."""
    remarks: Sequence[str] = ()
    """Notes for the person who is asked to approve."""


@dataclass(frozen=True)
class _Entry:
    """A field as it is now, and the step that last filled it in."""

    step: StepPlan
    field: Element
    expected: Sequence[Condition]
    later: Sequence[StepPlan]
    """The steps done since, other than entries and gestures."""

    @property
    def text(self) -> str | None:
        return next((each.equals for each in self.expected if isinstance(each, ElementValue)), None)

    @property
    def is_masked(self) -> bool:
        now = self.field.now
        return not self.field.is_secret and (MASK in now.value if now.value else bool(now.filled))


def compare_form(state: State, steps: Sequence[StepPlan], screen: Screen) -> FormComparison:
    """Compare the fields that the run has filled in and not yet sent with their expected values."""
    entries = [each for each in _entries(state, steps, screen) if not _is_replaced_by_a_choice(each)]
    taken = [each for each in entries if _is_taken(each)]
    kept = [each for each in entries if each not in taken]
    doubts = (
        _open_suggestions(each) or _difference(each) or _other_tick(each, kept, screen) for each in kept
    )
    return FormComparison(
        doubt=next(filter(None, doubts), None),
        fields=[each.field for each in kept],
        masked=[
            *(_expected_field(each) for each in kept if each.text and _client_must_compare(each)),
            *(_expected_field(each, filled=False) for each in taken if each.text),
        ],
        remarks=[
            say("“{label}” is empty by now", label=each.field.label)
            for each in taken
            if each.field.now.filled is False
        ],
    )


def find_toggle_doubt(step: StepPlan, own: Element) -> str | None:
    """Return a doubt if a click would switch the control the other way than it did in the recording."""
    then = step.target.control if step.target else Element()
    is_on = own.is_on
    if step.action != "click" or then.is_on is None or is_on in (None, then.is_on):
        return None
    if is_on:
        return say("This is on already. A click would switch it off.")
    return say("This is off already. A click would switch it on.")


def find_date_doubt(step: StepPlan, value: str, screen: Screen) -> str | None:
    """Return a doubt if a page in another language may read the date's day as its month."""
    date = _MONTH_OR_DAY_FIRST.match(value) if step.action in ENTRIES else None
    if not (date and int(date[1]) != int(date[2]) and step.is_translated(screen)):
        return None
    return say("“{value}” may be two dates. Write it as year-month-day.", value=shorten(value, 40))


def summarised_values(state: State, steps: Sequence[StepPlan]) -> list[str]:
    """Return the values entered since the last write that this write's page must show in its text."""
    if not steps[state.index].effects.expected:
        return []
    done = reversed(list(zip(steps, state.outcomes, strict=False)))
    since = takewhile(lambda each: not each[0].effects.expected, done)
    entries = (step for step, outcome in since if step.effects.is_summarised and outcome == "verified")
    found = (
        state.known_plain.get(slot.key) if (slot := each.binding.enters) else each.value for each in entries
    )
    return [each for each in found if each and MASK not in each]


def unsent_steps(state: State, steps: Sequence[StepPlan]) -> list[StepPlan]:
    """Return the steps not yet submitted, latest first. A dialog's form leaves the one behind it open."""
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
    """Yield each filled-in field that is still on the page, except the one that the current step changes."""
    current, later = steps[state.index], list[StepPlan]()
    own = _field_of(current, state.known, screen) if current.action in ENTRIES else None
    refs = {own.ref} if own else set()
    for step in takewhile(lambda each: each.action not in MOVES, unsent_steps(state, steps)):
        is_plain_text = step.binding.enters is not None and step.binding.enters.form == "text"
        for field, expected in _filled_by(step, state.known_plain if is_plain_text else state.known, screen):
            is_a_search = field.role == "searchbox" or field.landmark == "search"
            is_finished = later and (is_a_search or not _is_on_its_page(step, screen))
            if field.ref not in refs and not is_finished:
                refs.add(field.ref)
                yield _Entry(step, field, expected, later)
        if step.action not in ENTRIES | GESTURES:
            later = [step, *later]


def _is_on_its_page(step: StepPlan, screen: Screen) -> bool:
    """Whether its page still shows. A picker's dialog may have closed; an imported step has only a URL."""
    if not step.preconditions:
        return not step.url or url_pattern(step.url) == url_pattern(screen.url)
    kept = (each for each in step.preconditions if step.action in ENTRIES or isinstance(each, UrlMatches))
    return all(validate_precondition(each, screen).holds for each in kept)


def _filled_by(
    step: StepPlan, known: Mapping[str, str], screen: Screen
) -> Iterator[tuple[Element, list[Condition]]]:
    """Yield the fields that a step filled: its own, or another for a calendar's day or a suggestion."""
    states = [each for each in step.success if isinstance(each, ElementIs | ElementValue)]
    if step.action in ENTRIES and (field := _field_of(step, known, screen)):
        own = [each for each in states if each.target is None] or _implied(step)
        # Asked as if the field were not masked, since the page can compare what the server cannot.
        unmasked = field if field.now.value is not None else None
        yield field, values.with_expected_value(own, step.binding.enters, known, unmasked)
    for each in states:
        if isinstance(each, ElementValue) and each.target and (field := _resolve(each.target, screen)):
            yield field, [each.replace(target=None)]


def _implied(step: StepPlan) -> list[Condition]:
    """Return an entry's implied conditions. Typing with other conditions has none: the field lost it."""
    if step.action == "check":
        return [ElementIs(state="checked", expected=step.value != "false")]
    if step.action == "upload" and step.target and step.target.control.tag not in ("input", None):
        return []  # A button that opens the file chooser holds nothing.
    return [] if step.success else [ElementValue(equals=None if step.binding.enters else step.value)]


def _field_of(step: StepPlan, known: Mapping[str, str], screen: Screen) -> Element | None:
    if not (target := step.findable):
        return None
    if not (record := step.binding.record):
        return _resolve(target, screen)
    meant = filter_by_record(
        known.get(record.slot.key, ""), record, controls_of_records(target, record, screen)
    )
    return meant[0] if len(meant) == 1 else None


def _resolve(target: Target, screen: Screen) -> Element | None:
    index = find_element(target, screen).index
    return None if index is None else screen.elements[index]


def _is_replaced_by_a_choice(entry: _Entry) -> bool:
    """Whether the text was typed to get suggestions, and a click or key has since chosen one."""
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
    """Whether a button such as a tag's “Add” may have taken the value and reset the field."""
    if not entry.later or entry.step.action not in ENTRIES or _difference(entry) is None:
        return False
    now, at_first = entry.field.now, entry.step.target.control.now if entry.step.target else ElementState()
    is_set_back = (now.value, now.checked) == (at_first.value, at_first.checked)
    return now.filled is False or (is_set_back and any(each.may_write for each in entry.later))


def _open_suggestions(entry: _Entry) -> str | None:
    is_unchosen = entry.field.now.expanded and entry.later and entry.later[0].action == "key"
    return (
        say("None of the suggestions for “{label}” has been chosen.", label=entry.field.label)
        if is_unchosen
        else None
    )


def _difference(entry: _Entry) -> str | None:
    field, target = entry.field, Target(dom=entry.field)
    if entry.is_masked and entry.text:
        return None
    for condition in entry.expected:
        if isinstance(condition, ElementIs | ElementValue):
            verdict = validate_on_element(condition, field, target)
            if not verdict.holds:
                return sentences(verdict.reason, NOT_AS_ENTERED)
    # Conditions ignore case and accents, so typed text is compared again.
    is_typed = field.tag != "select" and not field.now.option and entry.step.action != "select"
    if is_typed and (held := field.now.value) and entry.text and not is_same_value(held, entry.text):
        is_set = describe_value(in_quotes(field.label), shorten(held, 80))
        return sentences(with_full_stop(is_set), NOT_AS_ENTERED)
    return None


def _other_tick(entry: _Entry, entries: Sequence[_Entry], screen: Screen) -> str | None:
    """Return a doubt if a row was ticked before the run came: a write for the ticked rows would reach it."""
    ours = {each.field.ref for each in entries}
    ticked = ticked_beside(entry.field, screen) if entry.step.effects.is_first_tick else []
    other = next((each for each in ticked if each.ref not in ours), None)
    return (
        say("“{name}” is ticked too. Nobody asked for that.", name=shorten(name_of(other), 60))
        if other
        else None
    )


def _client_must_compare(entry: _Entry) -> bool:
    """Whether the client must compare the value: it is masked, or depends on the page's decimal mark."""
    held, text = entry.field.now.value, entry.text or ""
    has_separator = re.search(r"\d[.,]\d", f"{held} {text}") is not None
    return entry.is_masked or (held not in (None, text) and has_separator)


def _expected_field(entry: _Entry, filled: bool | None = None) -> Element:
    return signature_of(entry.field).replace(state=ElementState(value=entry.text, filled=filled))
