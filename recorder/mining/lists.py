"""Detection, from one recording, that a step's control is one of a list's, or the result of a search."""

import re
from collections.abc import Sequence

from core.language.text import fold, mentions
from core.resolver.columns import in_column_of
from core.resolver.records import find_counterparts
from core.screen.bindings import Record, Slot
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.urls import segments
from recorder.mining.actions import Action
from recorder.mining.addresses import (
    address_of,
    leads_to_a_record,
    spells,
)
from recorder.mining.screen_index import MENUS

UNNAMED = Slot(key="", label="")
_BY_ROW, _BY_LABEL = Record(slot=UNNAMED, by="row"), Record(slot=UNNAMED, by="label")
_BY_NEARBY = Record(slot=UNNAMED, by="nearby")
_SETTINGS = {*FIELD_ROLES, "switch", "radio"}
_ADDING = [["new"], ["add"], ["create"]]
# Shorter values match by chance.
MIN_CHARS = 3


def from_one_example(action: Action, element: Element, typed: Sequence[str]) -> Record | None:
    """Return a record if the element is what the person searched for, or one of a list's like controls."""
    is_sought = _is_sought(element.row or element.label, typed)
    # A suggestion may have no role, and may stand in the row of a table that only lays out the form.
    is_suggested = element.role in ("option", None) and _is_sought(element.label, typed[-1:])
    # A list that is filtered by one or two letters suggests what begins with them.
    begins_alike = any(typed[-1:]) and fold(element.label).startswith(fold(typed[-1]))
    is_suggested = is_suggested or (element.role == "option" and begins_alike)
    if is_suggested and not (element.row and is_sought) and element.landmark not in MENUS:
        return _BY_LABEL
    if element.row:
        return _in_a_row(action, element, typed)
    title, is_a_card, _ = (element.nearby or "").partition("\n")
    if is_a_card and title != element.label and fold(title) in map(fold, typed):
        return _BY_NEARBY
    if element.landmark in MENUS or element.role in FIELD_ROLES:
        return None
    if _ticks_a_linked_record(element, action.before):
        return _BY_LABEL
    if _sets_a_value(action, element):
        return _as_recorded(_BY_LABEL, element).replace(is_a_value=True)
    return _by_its_label(element, action.before, typed) or _on_a_card(element, action.before)


def _in_a_row(action: Action, element: Element, typed: Sequence[str]) -> Record | None:
    screen = action.before
    beside = [element, *(each for each in screen.elements if each.row == element.row)]
    is_sure = _is_sought(element.row or "", typed) or any(leads_to_a_record(each, screen) for each in beside)
    if _is_its_records_name(action, element, typed):
        return _BY_LABEL if is_sure or _is_sought(element.label, typed) else _as_recorded(_BY_LABEL, element)
    if is_sure:
        return _BY_ROW
    # A table of settings has a switch or a field in each row, and a table of pages a link of its own.
    is_a_command = element.role in (None, "button", "link", "menuitem") or element.attr("name") != ""
    is_a_command = is_a_command or (element.role == "checkbox" and "/td[1]/" in (element.xpath or ""))
    members = find_counterparts(element, _BY_ROW, screen)
    addresses = {each.attr("href").partition("#")[0] for each in members if each.is_link}
    is_its_own = len(addresses) > 1 and not spells(element, element.row)
    rows = {each.row for each in members}
    is_listed = len(rows) > 1 or _is_one_of_clickable_rows(element)
    # A setting has a name and perhaps a description before its switch. A record has more columns.
    is_its_switch = element.role == "switch" and re.search(r"/td\[([4-9]|\d\d)]", element.xpath or "")
    is_its_control = is_its_switch or (is_a_command and element.role not in _SETTINGS)
    is_a_record = is_its_control and is_listed and not is_its_own
    return _as_recorded(_BY_ROW, element) if is_a_record else None


def _is_one_of_clickable_rows(element: Element) -> bool:
    """Whether it is a row or cell that nothing marks as a control, so that its peers were not scanned."""
    return element.role is None and element.tag in ("tr", "td") and element.dialog is None


def _is_its_records_name(action: Action, element: Element, typed: Sequence[str]) -> bool:
    """Whether the label is a name of the record, in a row that begins with another, such as its number."""
    label = element.label
    if not label or mentions(label, element.row or "") or element.role not in ("link", None):
        return False
    column = in_column_of(element, action.before)
    labels = [fold(each.label) for each in column]
    # A row's commands share their labels with other rows, or their place with each other.
    if min(len(set(labels)), len({each.row for each in column})) < len(column):
        return False
    opened = [each.label for each in action.after.with_role("heading")] if action.after else []
    is_its_heading = any(
        fold(each) == fold(label) or (labels[1:] and mentions(each, label)) for each in opened
    )
    is_a_column_of_links = len(labels) > 2 and leads_to_a_record(element, action.before)
    is_its_heading = is_its_heading and (len(labels) > 1 or not spells(element, label))
    return _is_sought(label, typed) or is_its_heading or is_a_column_of_links


def _by_its_label(element: Element, screen: Screen, typed: Sequence[str]) -> Record | None:
    if not element.label:
        return None
    sought = next((each for each in reversed(typed) if _is_sought(element.label, [each])), "")
    if sought and element.is_link and spells(element, sought):
        # The label wraps what was typed, as a link that offers to create it does.
        prefix, _, suffix = fold(element.label).partition(fold(sought))
        return _BY_LABEL.replace(prefix=prefix, suffix=suffix)
    is_a_result = element.is_link and mentions(element.label, sought)
    if sought and (is_a_result or element.role == "option" or leads_to_a_record(element, screen)):
        return _BY_LABEL
    siblings = find_counterparts(element, _BY_LABEL, screen)
    written_to = {tuple(segments(each.attr("href"))) for each in siblings if each.attr("form-method")}
    if element.attr("form-method") and len(written_to) == 1:
        return None  # These are commands on one record, such as the entries of its menu.
    if leads_to_a_record(element, screen):
        return _BY_LABEL if len(set(map(_BY_LABEL.of, siblings))) > 1 else None
    return _as_recorded(_BY_LABEL, element) if _lists_named_records(element, screen) else None


def _on_a_card(element: Element, screen: Screen) -> Record | None:
    """Return a record if each item of a list has this command."""
    name = _BY_NEARBY.name_of(element)
    selects_it = element.role == "checkbox" and element.attr("item") and mentions(element.label, name)
    if not (element.role in ("button", "link", None) or selects_it) or name in ("", element.label):
        return None
    column = in_column_of(element, screen)
    cards = {
        _BY_NEARBY.name_of(each) for each in find_counterparts(element, _BY_NEARBY, screen) if each in column
    }
    # Two sections of a page may each have an “Edit” too.
    is_a_list = len(cards) > (1 if element.attr("item") else 2)
    return _as_recorded(_BY_NEARBY, element) if is_a_list else None


def _as_recorded(record: Record, element: Element) -> Record:
    """Make the recorded record the default, since only the list's shape suggests that it varies."""
    return record.replace(slot=UNNAMED.replace(default=record.name_of(element)))


def _is_sought(name: str, typed: Sequence[str]) -> bool:
    return any(len(value) >= MIN_CHARS and fold(value) in fold(name) for value in typed)


def _lists_named_records(link: Element, screen: Screen) -> bool:
    """Whether it is in a list of links whose addresses spell their labels, and which people have named.

    An app's own pages have neither a `/projects/new` beside them, nor capitals or spaces in their addresses.
    """

    def path_of(each: Element) -> list[str]:
        return segments(address_of(each, screen)) or [""]

    column, collection = in_column_of(link, screen), path_of(link)[:-1]
    inside = [each for each in screen.elements if each.is_link and path_of(each)[:-1] == collection]
    named = [each for each in inside if each in column and spells(each, each.label)]
    can_add = any(path_of(each)[-1:] in _ADDING for each in inside if each not in column)
    is_verbatim = any(re.search(r"[^a-z0-9_.-]", path_of(each)[-1]) for each in named)
    return (
        len({each.label for each in named}) > 1
        and (can_add or is_verbatim)
        and link.label in [each.label for each in named]
    )


def _ticks_a_linked_record(box: Element, screen: Screen) -> bool:
    """Whether it is one of a list's like boxes, each labelled by a link to its record."""
    links = {each.label for each in screen.elements if each.is_link}
    boxes = find_counterparts(box, _BY_LABEL, screen) if box.role == "checkbox" and box.attr("name") else []
    return len(boxes) > 1 and all(each.label in links for each in boxes)


def _sets_a_value(action: Action, item: Element) -> bool:
    """Whether it is an option, or a menu's item whose label the page shows once the menu has shut."""
    if (
        item.is_link
        or item.role not in ("menuitem", "option", None)
        or action.changes_screen
        or not action.after
    ):
        return False

    def showing(screen: Screen) -> set[str | None]:
        own = (each for each in screen.elements if item.label in (each.label, each.now.value))
        return {each.xpath for each in own if each.role in (None, "link", *FIELD_ROLES)} - {item.xpath}

    is_shut = all(each.xpath != item.xpath for each in action.after.elements)
    is_listed = item.label and len(find_counterparts(item, _BY_LABEL, action.before)) > 1
    is_shown = item.role == "option" or showing(action.after) - showing(action.before)
    return bool(is_shut and is_listed and is_shown)
