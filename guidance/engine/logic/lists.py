"""Finding a step's list on a screen, and its rows' records."""

from collections.abc import Sequence
from typing import NamedTuple

from core.language.text import fold, stable_text
from core.messages import say
from core.resolver import find_element
from core.resolver.records import find_own_links, find_record_controls, place_in_row
from core.resolver.sameness import is_same_label
from core.screen.elements import Element, Screen
from core.screen.lists import ListedRow, ListTarget, PageList
from core.screen.targets import Target
from guidance.engine.autopilot.hazards import signature_of
from guidance.engine.logic_state import ListView, Loop, SeenRow
from guidance.engine.open_row import identity_of
from guidance.engine.step_plans import StepPlan
from recorder.mining.screen_index import digest

SEVERAL = say("The page has several lists like this one.")
UNKNOWN_LIST = say("I don’t see the list, but the page has another that may have taken its place.")


class Found(NamedTuple):
    listed: PageList | None = None
    """None if the page has no such list, as an app may draw none for no rows."""
    rows: Sequence[SeenRow] = ()
    doubt: str | None = None


def find_list(step: StepPlan, screen: Screen) -> Found:
    lists, target = screen.reading.lists if screen.reading else [], step.target and step.target.in_list
    pointed = _find_pointed(target, lists) if target else None
    if step.rows_from:
        return _find_records(step.rows_from, screen, lists, pointed)
    if not (pointed and pointed.listed):
        return pointed or Found(doubt=say("No list has been pointed at for this step."))
    return pointed._replace(rows=[_seen(each, screen) for each in pointed.listed.rows])


def view_of(found: Found, step: StepPlan, screen: Screen, loop: Loop | None) -> ListView:
    listed = found.listed or PageList(selector="")
    view = ListView(
        digest=digest([(each.url, each.cells) for each in listed.rows]),
        xpath=listed.xpath,
        selector=listed.selector,
        has_rows=bool(listed.rows),
        is_scrolled=listed.is_scrolled,
        can_scroll=listed.can_scroll,
    )
    if listed.rows and not (step.logic and step.logic.is_one_page):
        view = _with_next(view, listed, step.destination, screen)
    if loop is None:
        return view.replace(header=listed.header, rows=list(found.rows))
    here, waiting = {(each.name, each.identity) for each in found.rows if each.name}, loop.waiting
    known = {(each.name, each.identity) for each in loop.rows}
    # A row may have lost its control or changed its name, and a namesake may have come.
    matched = [each.cells for each in found.rows if each.name and (each.name, each.identity) in known]
    rest = [row for row in listed.rows if row.cells not in matched]
    marks = {mark for row in rest for mark in (*row.cells, identity_of(row, "", screen)) if mark}
    return view.replace(
        found=next((at for at in waiting if (loop.rows[at].name, loop.rows[at].identity) in here), None),
        has_known_row=not here.isdisjoint(known),
        namesake=next(
            (at for at in waiting if not marks.isdisjoint((loop.rows[at].name, loop.rows[at].identity))), None
        ),
    )


def _find_pointed(target: ListTarget, lists: Sequence[PageList]) -> Found:
    def likeness(listed: PageList) -> tuple[bool, bool, float, bool]:
        ours, theirs = ({stable_text(name) for name in each.header} for each in (target, listed))
        shared = len(ours & theirs) / max(len(ours | theirs), 1) if target.is_table else 0
        is_under_it = stable_text(listed.heading) == stable_text(target.heading)
        return (
            listed.selector == target.selector or shared > 1 / 2,
            is_under_it,
            shared,
            listed.selector == target.selector,
        )

    alike = sorted((each for each in lists if likeness(each)[0]), key=likeness, reverse=True)
    if not alike:
        is_replaced = any(each.rows and each.selector not in target.others for each in lists)
        return Found(doubt=UNKNOWN_LIST if is_replaced else None)
    _, is_under_it, shared, _ = likeness(alike[0])
    # Its twin is all that is left of two, unless the heading or the columns say otherwise.
    may_be_a_twin = alike[0].selector in target.others and not (
        is_under_it and (shared > 1 / 2 or not target.is_table)
    )
    if may_be_a_twin or (alike[1:] and likeness(alike[1]) == likeness(alike[0])):
        return Found(doubt=SEVERAL)
    return Found(alike[0])


def _find_records(step: StepPlan, screen: Screen, lists: Sequence[PageList], pointed: Found | None) -> Found:
    """Return the list whose rows have the step's control, and its rows. One that lacks it has no name."""
    record, target = step.binding.record, step.target
    assert record
    assert target
    links = [] if step.is_careful else find_own_links(target, record, screen)
    members = links or find_record_controls(target, record, screen, careful=True).members
    # A row may link to its record twice, by its number and by its title.
    place = place_in_row(target.control, record)
    linked = {each.attr("href") for each in members if each.is_link and place_in_row(each, record) == place}
    names = {
        each.ref: record.name_of(each)
        for each in members
        if each.attr("href") not in linked or place_in_row(each, record) == place
    }

    def records_in(listed: PageList) -> list[SeenRow]:
        named = ((row, {names[ref] for ref in row.refs if ref in names}) for row in listed.rows)
        return [_seen(row, screen, own.pop() if len(own) == 1 else "") for row, own in named]

    if pointed:
        holders = [pointed.listed] if pointed.listed else []
    else:
        recorded = [each for each in lists if (target.control.xpath or "").startswith(f"{each.xpath}/")]
        holders = _outermost([each for each in lists if any(row.name for row in records_in(each))])
        if len(holders) != 1:
            # No row on this page may have the control, as when all of them have been done.
            holders = [each for each in holders if each in recorded] or holders or _outermost(recorded)
    if len(holders) > 1:
        return Found(doubt=SEVERAL)
    if holders:
        return Found(holders[0], records_in(holders[0]))
    return pointed or Found(doubt=UNKNOWN_LIST if names or any(each.rows for each in lists) else None)


def _outermost(lists: Sequence[PageList]) -> list[PageList]:
    """Drop each list that shares its controls with a longer one, as a row's own menu does."""
    kept, taken = [], set[str]()
    for each in sorted(lists, key=lambda each: (-len(each.rows), not each.is_table)):
        if taken.isdisjoint(refs := {ref for row in each.rows for ref in row.refs}):
            kept.append(each)
            taken |= refs
    return kept


def _seen(row: ListedRow, screen: Screen, name: str = "") -> SeenRow:
    return SeenRow(cells=row.cells, name=name, identity=identity_of(row, name, screen), top=row.top)


def _with_next(view: ListView, listed: PageList, pointed: Target | None, screen: Screen) -> ListView:
    own = _find_next(pointed, screen) if pointed and not listed.is_last_page else None
    if own and (own.now.disabled or "disabled" in fold(own.attr("class")).split()):
        return view
    if not (control := own or screen.element_with(listed.next)):
        return view
    if pointed and not (own or listed.is_next_certain) and not is_same_label(pointed, Target(dom=control)):
        return view.replace(next=signature_of(control))
    is_certain = listed.is_next_certain or pointed is not None
    return view.replace(next=signature_of(control), is_next_certain=is_certain, is_next_pointed=bool(own))


def _find_next(pointed: Target, screen: Screen) -> Element | None:
    """Find the control by its very label, since “Previous” looks much like it. There may be two of it."""
    found = find_element(pointed, screen, careful=True)
    likely = [found.index] if found.index is not None else [each.index for each in found.candidates]
    controls = (screen.elements[at] for at in likely)
    icon = pointed.control.attr("icon")
    same = (
        each for each in controls if fold(each.label) == fold(pointed.label) and each.attr("icon") == icon
    )
    return next(same, None)
