"""Learning a step's conditions from what changed when it was recorded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.conditions.evaluation import validate_success_condition
from core.conditions.page_types import page_type
from core.conditions.screen_diff import compare_screens
from core.conditions.types import (
    Condition,
    ElementAbsent,
    ElementIs,
    ElementPresent,
    ElementValue,
    InApp,
    PageChanged,
    PageIs,
    StateName,
    TextShown,
    UrlMatches,
)
from core.language.text import fold, is_volatile, matches_text, mentions, text_pattern
from core.resolver.sameness import build_target, target_by_name
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, MASK, MESSAGE_ROLES, Element, Screen
from core.screen.events import ENTRIES, MOVES, Event
from core.screen.geometry import overlap, pictured_region
from core.screen.targets import Target
from core.screen.urls import is_id, leads_to, origin_of, query_of, segments, url_pattern, without_number

TOGGLES: tuple[StateName, ...] = ("expanded", "selected", "pressed", "checked")


@dataclass(frozen=True)
class Example:
    """One recorded occurrence of a step, with the screens before and after it."""

    event: Event
    before: Screen
    after: Screen | None
    next_target: Target | None = None
    values: Sequence[str] = ()
    """The texts that have identified the record up to this step, and that will differ in another run."""
    text_before: Sequence[str] | None = None
    """The lines of text in the step's screenshot, if OCR has read it."""

    scopes: Sequence[str] = ()
    """The parts of the task's addresses that name where it was done, such as a project."""

    @property
    def path_values(self) -> list[str]:
        """The texts that a part of an address may spell in this example, and not in the next."""
        language = self.before.language or ""
        return [*self.values, *self.scopes, language, language.partition("-")[0]]

    def pattern_of(self, url: str | None) -> str:
        return without_number(url_pattern(url, self.path_values))

    def holds_after(self, condition: Condition) -> bool:
        return self._holds(condition, self.after or self.before)

    def becomes_true(self, condition: Condition) -> bool:
        return self.holds_after(condition) and not self._holds(condition, self.before)

    def _holds(self, condition: Condition, screen: Screen) -> bool:
        return validate_success_condition(condition, self.before, screen, self.event.target).holds


def is_free_choice(event: Event) -> bool:
    """Whether the value is the person's own, such as a name or a record, rather than part of the task."""
    if event.type == "select":
        return event.value is None or is_id(event.option or "") or is_volatile(event.value or "")
    return event.type in ("input", "paste", "upload")


def record_words(event: Event) -> list[str]:
    """Return the texts in this event that identify the record being worked on."""
    words = [event.value] if event.value and is_free_choice(event) else []
    if (element := event.element) and element.row and fold(element.row) == fold(element.label):
        words.append(element.row)
    return words


def learn_preconditions(example: Example) -> list[Condition]:
    if example.event.type in MOVES:
        return []
    conditions: list[Condition] = [InApp(name=example.before.app)] if example.before.app else []
    if origin_of(example.before.url):
        address = stable_address(example.before, example)
        conditions.append(UrlMatches(pattern=example.pattern_of(address)))
    if (element := example.event.element) and element.dialog is not None:
        conditions.append(PageIs(page_type="dialog"))
    return conditions


def learn_success(example: Example) -> list[Condition]:
    """Return the fewest conditions that tell success from failure, since each extra one can go stale."""
    event = example.event
    if event.type in MOVES:
        arrived = example.after.url if example.after else event.url
        return [UrlMatches(pattern=example.pattern_of(arrived))] if origin_of(arrived) else []
    entered = _entered_value(event)
    if entered and (example.after is None or example.holds_after(entered)):
        return [entered]
    # In a desktop app that reports no element, the result depends on what the window held before.
    if example.after is None or (example.before.app and event.element is None and event.type != "key"):
        return []
    conditions = [
        *_first(example, _addresses(example, example.after)),
        *_first(example, _messages(example, example.after)),
    ]
    if conditions := conditions or _drawn_text(example):
        return conditions
    changes = _first(example, _changes_in_place(example, example.after))
    return [*changes, *_first(example, _picked_values(example, example.after))]


def fallback_conditions(example: Example) -> Iterator[Condition]:
    """Yield other possible success conditions, the strongest first."""
    if example.after and example.event.type not in ENTRIES | MOVES:
        yield from _messages(example, example.after)
        yield from _changes_in_place(example, example.after)


def _drawn_text(example: Example) -> list[Condition]:
    """For a step on a canvas, return the condition that the next step's label has been drawn."""
    own, following = example.event.target, example.next_target
    if not (own and own.surface and own.ocr and following and following.surface and following.ocr):
        return []
    text = following.ocr.text
    if example.text_before is None or is_volatile(text) or "*" in text:
        return []
    return [] if any(matches_text(text, line) for line in example.text_before) else [TextShown(pattern=text)]


def _first(example: Example, candidates: Iterator[Condition]) -> list[Condition]:
    return next(([condition] for condition in candidates if example.becomes_true(condition)), [])


def _entered_value(event: Event) -> Condition | None:
    if event.element is None:
        return None
    if event.type == "check":
        return ElementIs(state="checked", expected=event.value != "false")
    if is_free_choice(event):
        return ElementValue(equals="" if event.value == "" else None)
    return ElementValue(equals=event.value) if event.type == "select" else None


def _picked_values(example: Example, after: Screen) -> Iterator[Condition]:
    """Yield the values that a click, as on a calendar's day, put into fields. A record's name may vary."""
    control = example.event.element
    if example.event.type != "click" or not (control and control.label) or control.role in FIELD_ROLES:
        return
    for field in after.with_role(*FIELD_ROLES):
        old, value = example.before.element_with(field.ref), field.now.value
        if not (old and value and value != old.now.value and _comes_from_label(control.label, value)):
            continue
        is_a_record = (
            control.row or MASK in value or any(_is_in(each, control.label) for each in example.values)
        )
        target = target_by_name(field) if field.label else build_target(field, after)
        yield ElementValue(target=target, equals=None if is_a_record else value)


def _comes_from_label(label: str, value: str) -> bool:
    """Whether the value comes from the label, as 2031-06-09 from “9”, and unlike one from “Today”."""
    numbers = [{each.lstrip("0") for each in re.findall(r"\d+", text)} for text in (label, value)]
    return mentions(value, label) or not numbers[0].isdisjoint(numbers[1])


def _is_in(typed: str, label: str) -> bool:
    return fold(typed) == fold(label) or (len(typed) > 2 and fold(typed) in fold(label))


def stable_address(screen: Screen, example: Example) -> str | None:
    """Return the screen's address, or its first one if a form that saves itself has since replaced it."""
    is_the_same_form = any(each.now.value in example.values for each in screen.elements if each.now.value)
    has_moved = screen.first_url and url_pattern(screen.first_url) != url_pattern(screen.url)
    return screen.first_url if has_moved and is_the_same_form else screen.url


def _addresses(example: Example, after: Screen) -> Iterator[Condition]:
    if stable_address(after, example) != after.url:
        return
    pattern = example.pattern_of(after.url)
    yield UrlMatches(pattern=pattern)
    yield UrlMatches(pattern=url_pattern(after.url, example.path_values))  # As from /step1 to /step2.
    for name, value in query_of(after.url).items():
        if name.isidentifier() and not is_volatile(name):
            own = is_volatile(value) or fold(value) in map(fold, example.values) or not value.isalpha()
            yield UrlMatches(pattern=f"{pattern}?{name}" if own else f"{pattern}?{name}={value}")


def _messages(example: Example, after: Screen) -> Iterator[Condition]:
    link = example.event.element
    is_followed = link and link.is_link and leads_to(link.attr("href"), example.before.url, after.url)
    if is_followed and segments(example.before.url) != segments(after.url):
        return  # What another page says as it opens confirms nothing.
    # A message often names the record, which the page before it showed as a title or in a field.
    shown = [each.label for each in example.before.with_role("heading")]
    shown += [each.now.value or "" for each in example.before.with_role(*FIELD_ROLES - {"combobox"})]
    for message in compare_screens(example.before, after).appeared:
        # A newly loaded page may keep messages off screen for later use. Those confirm nothing.
        is_off_screen = after.document != example.before.document and _is_out_of_view(message, after)
        is_confirmation = message.role in MESSAGE_ROLES and not (message.now.invalid or is_off_screen)
        if is_confirmation and (pattern := text_pattern(message.label, [*example.values, *shown])):
            yield TextShown(pattern=pattern)


def _is_out_of_view(element: Element, screen: Screen) -> bool:
    provenance = screen.provenance
    if not (element.rect_px and provenance and provenance.viewport_size):
        return False
    return not all(overlap(element.rect_px, pictured_region(provenance)))


def _changes_in_place(example: Example, after: Screen) -> Iterator[Condition]:
    """Yield conditions for changes within the page, the strongest first."""
    element = example.event.element
    if element:
        for state in TOGGLES:
            yield ElementIs(state=state, expected=not getattr(element.now, state))
    following = example.next_target
    if following and following.element and _is_lasting(following.element, example):
        yield ElementPresent(target=target_by_name(following.element))
    for dialog in after.with_role(*DIALOG_ROLES):
        if _is_lasting(dialog, example):
            yield ElementPresent(target=target_by_name(dialog))
    if page_type(after) == "dialog":
        yield PageIs(page_type="dialog")
    if element and _is_lasting(element, example):
        yield ElementAbsent()
    yield PageChanged()


def _is_lasting(element: Element, example: Example) -> bool:
    """Whether the element will have the same name on another day and for another record."""
    label, names = fold(element.label), fold(f"{element.label} {element.dialog or ''}")
    names_record = any(fold(value) in names for value in example.values if len(value) > 2)
    # With no role, a name alone would match the control's wrappers as well.
    return bool(label and element.role) and not (element.row or is_volatile(label) or names_record)
