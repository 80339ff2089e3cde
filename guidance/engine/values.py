"""Reading a run's inputs and variables off the screen, and putting them into its conditions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from composer.text.conversion import as_plain
from core import limits
from core.conditions.evaluation import compare_value
from core.conditions.types import Condition, ElementIs, ElementValue, TextShown, UrlMatches
from core.language.text import fold
from core.messages import say
from core.screen.bindings import Binding, Slot
from core.screen.elements import MASK, Element, Screen
from core.screen.events import ENTRIES
from core.screen.typed_values import YES
from guidance.engine.screen_observation import Value
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan


def read_variables(
    state: State, binding: Binding, screen: Screen, own: Element | None = None
) -> Iterator[Value]:
    """Yield the step's variables. The page's record may change until the run has led the person to one."""
    is_led = bool(state.outcomes) and state.outcomes[-1] != "skipped"
    settled = {each.key for each in state.values if is_led or each.step != state.index}
    for capture in binding.reads:
        is_settled = capture is binding.page and capture.slot.key in settled
        if not is_settled and (text := capture.value_on(screen, own)):
            yield Value(key=capture.slot.key, value=text, step=state.index, is_read=True)


def with_ticks(steps: Sequence[StepPlan], state: State) -> Sequence[StepPlan]:
    """Make each box that an input decides a step that ticks it or clears it, once the input is known."""

    def decided(step: StepPlan) -> StepPlan:
        slot = step.binding.enters
        if step.action != "check" or not slot or slot.key not in state.known:
            return step
        is_on = state.known[slot.key] == YES
        ticked, binding = ElementIs(state="checked", expected=is_on), step.binding.replace(enters=None)
        return replace(step, value=str(is_on).lower(), success=[ticked], binding=binding)

    return list(map(decided, steps))


def recorded_values(steps: Sequence[StepPlan]) -> dict[str, str]:
    """Return what each input and variable of these steps was in the recording."""
    found = {}
    for step in steps:
        binding = step.binding
        if binding.page:
            found[binding.page.slot.key] = binding.page.value_on(Screen(url=step.url))
        if slot := binding.enters or (binding.record and binding.record.slot):
            found[slot.key] = step.example
    return found


def is_another_record(binding: Binding, known: Mapping[str, str], screen: Screen) -> bool:
    if binding.page is None:
        return False
    ours, shown = known.get(binding.page.slot.key), binding.page.value_on(screen)
    return bool(ours and shown) and fold(ours or "") != fold(shown)


def read_entered(state: State, slot: Slot | None, own: Element | None) -> Iterator[Value]:
    """Yield what the person has entered in the field, for an input that was not given."""
    is_open = slot and slot.kind == "text" and not slot.is_composed and slot.key not in state.known
    if slot and is_open and own and (text := _text_in(own)):
        yield Value(key=slot.key, value=text, step=state.index, ref=own.ref)


def read_retyped(state: State, steps: Sequence[StepPlan], screen: Screen) -> Iterator[Value]:
    """Yield the current text of unsent fields. A step ends at a pause in typing, and typing may go on."""
    for value in state.values:
        is_sent = any(sends_the_form(step) for step in steps[(value.step or 0) + 1 : state.index])
        if not is_sent and (text := _text_in(screen.element_with(value.ref))):
            yield value.replace(value=text)


def sends_the_form(step: StepPlan) -> bool:
    """Whether the step submits its form. A preview, say, may write and still leave the form open."""
    if not step.may_write or step.action in ENTRIES:
        return False
    is_over = any(isinstance(each, TextShown | UrlMatches) for each in step.success)
    return is_over or step.effects.closes_form or step.effects.removes_row


def with_expected_value(
    conditions: Sequence[Condition], slot: Slot | None, known: Mapping[str, str], own: Element | None = None
) -> list[Condition]:
    """Make “is filled in” conditions require the slot's value, if that is known."""
    value = slot.as_typed(known.get(slot.key, "")) if slot and slot.kind == "text" else None
    if own and own.now.filled and own.now.value is None:
        value = None  # The site's privacy rules mask the value.
    if slot and value and slot.is_composed:
        value = _as_pasted(value, own or Element())
    return [ElementValue(equals=value) if value and each == ElementValue() else each for each in conditions]


def missing_text_hint(slots: Iterable[Slot | None], known: Mapping[str, str]) -> str | None:
    """Return a hint if one of these slots is a composed text whose step was skipped or omitted."""
    slot = next((each for each in slots if each and each.is_composed and each.key not in known), None)
    return (
        say("“{label}” has not been written. Go back to its step, or skip this one.", label=slot.label)
        if slot
        else None
    )


def _as_pasted(markdown: str, field: Element) -> str:
    """Return the value to expect. A person may paste Markdown, plain or rich text, and add to it."""
    whole = (markdown, as_plain(markdown), as_plain(markdown, is_bare=True))
    forms = [each[: limits.VALUE_CHARS] for each in whole]
    if (held := field.now.value) and any(fold(each) in fold(held) for each in forms if each.strip()):
        return held
    return next((each for each in forms if compare_value(field, each)[0]), forms[0])


def _text_in(field: Element | None) -> str:
    text = (field.now.value or "").strip() if field else ""
    return "" if MASK in text else text
