"""Guards that the record on screen is the wanted one, and not a neighbour that looks the same."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import process

from core.conditions.types import ElementAbsent, TextShown
from core.effects.classifier import classify
from core.language.text import fold, mentions, shorten
from core.messages import say
from core.resolver.records import (
    controls_of_records,
    filter_by_record,
    find_counterparts,
    find_own_links,
    matches_wildcard,
    name_parts,
)
from core.screen.elements import DIALOG_ROLES, FIELD_ROLES, Element, Screen
from core.screen.events import ENTRIES, MOVES
from core.screen.urls import segments
from guidance.engine.autopilot import dragging, lookalikes
from guidance.engine.autopilot_state import OpenedRecord
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan
from guidance.engine.values import sends_the_form
from recorder.mining.moves import is_search
from recorder.mining.screen_index import MENUS

# How many neighbours to keep. Only the most similar names could be mistaken for the record's.
NEIGHBOURS = 50


class Finding(NamedTuple):
    name: str | None = None
    doubt: str | None = None
    is_unseen: bool = False
    """Whether no control or heading names the record, so that the page's text has to."""
    neighbours: list[str] = []
    """Other records' names. Unless `is_unseen`, the text around the control must not contain them."""


def find_doubt(step: StepPlan, own: Element, known: Mapping[str, str], screen: Screen) -> str | None:
    """Return why `own` may be another record's control, or None."""
    if record := step.binding.record:
        wanted = known.get(record.slot.key, "")
        name = record.of(own)
        is_exact = filter_by_record(wanted, record, [own]) or _is_as_recorded(step, wanted, name)
        is_exact = is_exact or _is_the_same_part(step, wanted, name)
        doubt: str | None = (
            None
            if is_exact
            else say("Nothing here is called exactly “{wanted}”.", wanted=shorten(wanted, 60))
        )
        if own.row and own.attr("item") and wanted == record.slot.default:
            # The row's name may be only a running number. A default means the recorded record itself.
            doubt = doubt or lookalikes.find_doubt(step, own, known, screen)
    else:
        doubt = lookalikes.find_doubt(step, own, known, screen)
    return doubt or dragging.find_doubt(step, own, screen)


def find_result_doubt(state: State, steps: Sequence[StepPlan], own: Element) -> str | None:
    """Return a doubt if `own` is the recording's search result, although this run searched for another."""
    step = steps[state.index]
    if step.binding.record or not step.target or own.role in FIELD_ROLES or own.landmark in MENUS:
        return None
    then, now = (fold(_listed_name(each)) for each in (step.target.control, own))
    for earlier in steps[: state.index] if then == now else ():
        slot = earlier.binding.enters
        sought = state.known.get(slot.key, "") if slot else ""
        is_its_result = len(earlier.example) >= lookalikes.LEAST_CHARS and mentions(then, earlier.example)
        if sought and is_its_result and fold(sought) not in (fold(earlier.example), now):
            name = shorten(_listed_name(own), 60)
            return say(
                "This is “{name}”, as in the recording, and this run is for “{sought}”.",
                name=name,
                sought=shorten(sought, 60),
            )
    return None


def _listed_name(element: Element) -> str:
    if element.row or element.attr("item"):
        return lookalikes.name_of(element)
    return "" if element.attr("form-method") else element.label


def _is_as_recorded(step: StepPlan, sought: str, name: str) -> bool:
    """Whether the search and its result are the recording's own, so that a partial name is no guess."""
    return (fold(sought), fold(name)) == (fold(step.search), fold(step.example))


def _is_the_same_part(step: StepPlan, sought: str, name: str) -> bool:
    """Whether what was sought is a whole part of the result's name, and the same part as in the recording."""
    then = [each == fold(step.search) for each in name_parts(step.example)]
    return any(then) and then == [each == fold(sought) for each in name_parts(name)]


def opened_record(step: StepPlan, own: Element, screen: Screen) -> OpenedRecord | None:
    if not ((record := step.binding.record) and _opens_a_record(step)):
        return None
    name, links = record.name_of(own), find_own_links(step.target, record, screen) if step.target else []
    listed = links or find_counterparts(own, record, screen)
    return OpenedRecord(name=name, neighbours=most_similar(name, map(record.name_of, listed)))


def most_similar(name: str, names: Iterable[str]) -> list[str]:
    return [each[0] for each in process.extract(name, sorted(set(names) - {name}), limit=NEIGHBOURS)]


def confirm_record(state: State, steps: Sequence[StepPlan], own: Element | None, screen: Screen) -> Finding:
    """Confirm, before a write, that the screen shows the record that the run opened."""
    opener = _opener(state, steps)
    record = opener.binding.record if opener else None
    if not (opener and record and (name := state.known.get(record.slot.key))):
        return _confirm_as_recorded(state, steps, own, screen)
    listed = controls_of_records(opener.target, record, screen) if opener.target else []
    remembered = state.pilot.record if state.pilot else None
    if remembered and record.slot.is_a_search:
        is_its_name = matches_wildcard(name, remembered.name) or _is_as_recorded(
            opener, name, remembered.name
        )
        name = remembered.name if is_its_name else name
    ticked = [record.name_of(each) for each in listed if each.is_on]
    if ticked and listed[0].role == "checkbox":
        other = next((each for each in ticked if fold(each) != fold(name)), None)
        return Finding(
            name, other and say("“{name}” is ticked. Nobody asked for that.", name=shorten(other, 60))
        )
    others = {*map(record.name_of, listed), *(remembered.neighbours if remembered else ())}
    # What was typed to find it says nothing about what was opened.
    ignored = {each.ref for each in (*listed, *_search_fields(opener, steps, screen))}
    rest = (_with_number_apart(each, screen) for each in screen.elements if each.ref not in ignored)
    if found := identify_record(name, others, own, rest):
        return found
    if not listed and fold(_first_value(screen)) == fold(name):
        return Finding(name)
    if _confirms(opener, state, steps) and any(record.name_of(each) == name != each.label for each in listed):
        return _accept_unnamed(name, others)
    if (page := steps[state.index].binding.page) and page.slot.key in state.known:
        return Finding(name)  # The page's address identifies the record.
    return Finding(name, is_unseen=True, neighbours=most_similar(name, others))


def _with_number_apart(element: Element, screen: Screen) -> Element:
    """Read the heading “Case7” as “Case 7” on the page `/case7`. Elsewhere, “Q4” is not about record 4."""
    if element.role != "heading":
        return element
    found = re.fullmatch(r"([^\W\d]+)(\d+)", "".join(segments(screen.url)[-1:]))
    if not (found and mentions(element.label, found[0])):
        return element
    return element.replace(name=f"{found[1]} {found[2]}")


def _first_value(screen: Screen) -> str:
    """Return the value of the first text field of a form laid out as a table, which is the record's key."""
    fields = (each for each in screen.with_role("textbox") if each.row and not is_search(each))
    return next(fields, Element()).now.value or ""


def _confirm_as_recorded(
    state: State, steps: Sequence[StepPlan], own: Element | None, screen: Screen
) -> Finding:
    """Confirm the record for a “Yes” that follows a click in a fixed row or item."""
    opener = steps[state.index - 1]
    clicked = opener.target.element if opener.target else None
    if opener.binding.record or not (own and clicked and _confirms(opener, state, steps)):
        return Finding()
    twins = [] if clicked.landmark in MENUS else lookalikes.twins_of(clicked, screen)
    name, names = lookalikes.name_of(clicked), set(map(lookalikes.name_of, twins))
    if name not in names or len(names) < 2 or own in twins:
        return Finding()
    asking = (each for each in screen.elements if own.dialog is not None and each.dialog == own.dialog)
    return identify_record(name, names, None, asking) or _accept_unnamed(name, names)


def _confirms(opener: StepPlan, state: State, steps: Sequence[StepPlan]) -> bool:
    return state.index > 0 and opener is steps[state.index - 1] and opener.leads_to_a_write


def _accept_unnamed(name: str, others: Iterable[str]) -> Finding:
    """Accept an “Are you sure?” that names no record. The client makes sure that it names no neighbour."""
    return Finding(name, neighbours=most_similar(name, (each for each in others if not mentions(name, each))))


def _search_fields(opener: StepPlan, steps: Sequence[StepPlan], screen: Screen) -> list[Element]:
    """Return the fields used to search for the record. An autocomplete is not one: it keeps the choice."""
    element, record = opener.target.control if opener.target else Element(), opener.binding.record
    if not (record and (element.is_link or record.by != "label")) or element.role == "option":
        return []
    typed = [each.target for each in steps if each.target and each.binding.enters == record.slot]
    return [each for each in screen.with_role(*FIELD_ROLES) if any(each.label == t.label for t in typed)]


def identify_record(
    name: str, others: set[str], own: Element | None, elements: Iterable[Element]
) -> Finding | None:
    """Find which record the page is about: this one or another. Return None if nothing names either."""
    names, rest = {name, *others}, [each for each in elements if not each.row or _is_in_a_form(each)]
    fields = [each for each in rest if each.role in FIELD_ROLES and not is_search(each)]
    headings = [each for each in rest if each.role in ("heading", *DIALOG_ROLES)]
    titles = [each.label for each in headings if each.landmark not in MENUS]
    # From the strongest evidence to the weakest.
    for texts in ([own.row or ""] if own else [], titles, [each.now.value or "" for each in fields]):
        named = _named_in(texts, names)
        if fold(name) in map(fold, named):
            return Finding(name)
        if named:
            doubt = say(
                "This looks like “{found}”, not “{wanted}”.",
                found=shorten(named[0], 60),
                wanted=shorten(name, 60),
            )
            return Finding(name, doubt=doubt)
    return None


def _is_in_a_form(element: Element) -> bool:
    """Whether the row is a form's layout, which has the field's label where a list has a record's name."""
    return element.role in FIELD_ROLES and fold(element.row or "").strip(" :*") == fold(element.label)


def _named_in(texts: Iterable[str], names: set[str]) -> list[str]:
    """Return the longest name that each text mentions: “Ann Lee-Smith” is not about “Ann Lee”."""
    found = (
        max((name for name in sorted(names) if mentions(text, name)), key=len, default="") for text in texts
    )
    return list(filter(None, found))


def _opens_a_record(step: StepPlan) -> bool:
    element = step.target.element if step.target else None
    is_a_choice = element is not None and element.role in ("option", "radio", "checkbox", "tab", "button")
    if (record := step.binding.record) and record.is_a_value:
        return False
    is_in_a_row = record is not None and record.by != "label"
    return step.action in ("click", "double_click") and (is_in_a_row or not is_a_choice)


def _opener(state: State, steps: Sequence[StepPlan]) -> StepPlan | None:
    """Return the step that opened the record, unless the run has since saved it or gone elsewhere."""
    if steps[state.index].binding.record:
        return None
    pairs = zip(steps, state.outcomes, strict=False)
    opener, has_entries = None, False
    for step in (step for step, outcome in pairs if outcome != "omitted" and step.kind == "action"):
        element = step.target.control if step.target else Element()
        if step.binding.record and _opens_a_record(step):
            opener, has_entries = step, False
        elif step.action in MOVES or element.landmark in MENUS or _saves(step, has_entries):
            opener = None
        has_entries = has_entries or step.action in ENTRIES
    return opener


def _saves(step: StepPlan, has_entries: bool) -> bool:
    """Whether the step saves the record. An “Edit” button that may write has only led to its form."""
    only_leads_on = (
        not (has_entries or classify(step.facts).access == "write")
        and not any(isinstance(each, TextShown) for each in step.success)
        and not (step.target and step.target.control.dialog is not None)
    )
    is_over = (step.facts.submits and step.action != "key") or ElementAbsent() in step.success
    return (sends_the_form(step) or (step.may_write and is_over)) and not only_leads_on
