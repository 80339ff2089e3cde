"""Finding a recorded control on another record, such as "Edit" in another customer's row."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from core.language.meaning import wording_of
from core.language.text import fold, mentions, remove_phrase, stable_text
from core.resolver import find_element
from core.resolver.markup import find_in_each_item
from core.resolver.named_controls import commands_beside, find_commands_named, is_a_command
from core.resolver.sameness import target_variants
from core.resolver.translation import is_translated
from core.screen.bindings import Record
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from core.screen.urls import ANY_ID, is_id, query_of, url_pattern, without_number

# A list's first rows may be headers or totals.
RECORDS_TRIED = 3
# What a client calls a frame that has no title, name or id.
UNNAMED_FRAME = "frame"
_PART_END = re.compile(r"[:：|·()\[\]<>“”„«»]|\s[-–—]\s")
_IDENTIFIER = re.compile(r"\S*(?:[@#]|\d{3})\S*")


class RecordControls(NamedTuple):
    """The same control on each record of a screen."""

    members: list[Element]
    changes: list[str] = []
    """How the controls differ from the recorded one."""


def find_record_controls(target: Target, record: Record, screen: Screen, *, careful: bool) -> RecordControls:
    """Return the target's control for each record. The resolver is used if none matches exactly."""
    if record.by == "command":
        return RecordControls(commands_beside(target.element or Element(), screen))
    if record.command:
        return RecordControls([each for each in screen.elements if is_a_command(each) and record.of(each)])
    if members := controls_of_records(target, record, screen, careful=careful):
        return RecordControls(members)
    find = partial(find_element, careful=careful)
    role = target.element.role if target.element else None
    likely = sorted(screen.elements, key=lambda each: (each.role != role, each.landmark != "main"))
    # Any control's label could be some record's name, so only the recorded one proves anything.
    others = [] if record.is_only_a_name else map(record.of, likely)
    record_names = dict.fromkeys(filter(None, [record.of(target.element or Element()), *others]))
    for record_name in list(record_names)[: RECORDS_TRIED + 1]:
        adapted, own_part = adapt_to_record(target, record, record_name, screen)
        found = find(adapted, own_part)
        if found.index is not None:
            return RecordControls(
                find_counterparts(own_part.elements[found.index], record, screen), found.changes
            )
    return RecordControls([])


def controls_of_records(
    target: Target, record: Record, screen: Screen, *, careful: bool = False
) -> list[Element]:
    """Return each record's control that has the target's label or, in another language, its markup."""
    if not careful and (links := find_own_links(target, record, screen)):
        return links
    for variant in target_variants(target):
        if variant.element and (members := find_counterparts(variant.element, record, screen)):
            return members
    is_by_markup = record.by != "label" and is_translated(target, screen)
    return list(find_in_each_item(target, screen, careful=careful)) if is_by_markup else []


def find_own_links(target: Target, record: Record, screen: Screen) -> list[Element]:
    """Return the link in the target's place in each row, if its label and address are its record's own.

    A title is such a link, where another cell names the row. Not for a step that may write, since “Lock” and
    “Unlock” share a place too.
    """
    recorded = target.control
    label = fold(recorded.label)
    if record.by != "row" or not (_is_a_rows_link(recorded) and _leads_to_one_record(recorded, record)):
        return []
    if mentions(label, record.of(recorded)) and not is_id(record.of(recorded)):
        return []  # A label that has the row's name is found by that.
    if any(fold(each.label) == label and each.row != recorded.row for each in target.lookalikes or ()):
        return []
    column = _column_of(recorded, record)
    links = [
        each
        for each in screen.elements
        if _is_a_rows_link(each) and record.of(each) and _column_of(each, record) == column
    ]
    labels = [fold(each.label) for each in links]
    # Commands repeat down a column, and titles seldom do.
    are_own = all(labels) and 2 * len(set(labels)) > len(labels)
    has_moved = label not in labels and any(
        fold(each.label) == label and each.row and _address_of(each, record) == column[0]
        for each in screen.elements
    )
    return links if label and are_own and not has_moved else []


def _leads_to_one_record(link: Element, record: Record) -> bool:
    ids = filter(is_id, query_of(link.attr("href")).values())
    return _address_of(link, record).endswith(ANY_ID) or any(ids)


def _column_of(link: Element, record: Record) -> tuple[object, ...]:
    """Return what the links in one column share. A query's words may name a command."""
    table = re.sub(r"\[\d+\]", "", (link.xpath or "").rpartition("/tr[")[0])
    words = {key: value for key, value in query_of(link.attr("href")).items() if value.isalpha()}
    place = (table, place_in_row(link, record), link.landmark, link.dialog is None)
    return _address_of(link, record), words, place


def _address_of(link: Element, record: Record) -> str:
    """Return a link's path without its record. In a row, `/case7` is like `/case100`, which is all an id."""
    pattern = without_number(url_pattern(link.attr("href"), [record.of(link)]))
    return re.sub(rf"[^/]+(?={re.escape(ANY_ID)})", "", pattern) if record.by == "row" else pattern


def find_counterparts(element: Element, record: Record, screen: Screen) -> list[Element]:
    """Return the controls that are the same as this element but for their record, itself included."""
    signature = _signature(element, record)
    alike = (each for each in screen.elements if each.role == element.role and record.of(each))
    members = [each for each in alike if _signature(each, record) == signature]
    # A row may link to its record twice. The link in the recorded place stands for both.
    place, links = place_in_row(element, record), dict[object, Element]()
    for at, each in sorted(enumerate(members), key=lambda each: place_in_row(each[1], record) != place):
        row = None if record.by == "label" else each.row
        links.setdefault((row, each.attr("href")) if _is_a_rows_link(element) else at, each)
    kept = set(map(id, links.values()))
    return [each for each in members if id(each) in kept]


def _is_a_rows_link(element: Element) -> bool:
    return bool(element.row) and element.is_link and not element.attr("href").startswith("#")


def search_records(value: str, record: Record, members: Sequence[Element]) -> list[Element]:
    """Return the controls of the record with this name or, for a search, of those whose name contains it."""
    tests: list[Callable[[str], bool]] = [
        lambda record_name: fold(value) in name_parts(record_name),
        lambda record_name: mentions(record_name, value),
        # 43 is no part of ticket 4312.
        lambda record_name: not re.search(r"\d", value) and fold(value) in fold(record_name),
    ]
    partly = ([each for each in members if test(record.of(each))] for test in tests if record.is_sought)
    return filter_by_record(value, record, members) or next(filter(None, partly), [])


def name_parts(name: str) -> list[str]:
    """Split a name where punctuation sets its parts apart, as in “Bug #4 (New): Fix the door”."""
    return [fold(each) for each in _PART_END.split(name) if each.strip()]


def filter_by_record(value: str, record: Record, members: Sequence[Element]) -> list[Element]:
    """Return the controls of the records that the value names exactly, or by a `*` wildcard."""
    if record.by == "command":
        return find_commands_named(value, members)
    tests: list[Callable[[Element], bool]] = [
        lambda each: record.by == "label" and record.of(each) == value,
        lambda each: fold(value) in map(fold, _names_of(each, record)),
        lambda each: bool(record.slot.is_a_search) and matches_wildcard(value, record.name_of(each)),
    ]
    return next(filter(None, (list(filter(test, members)) for test in tests)), [])


def matches_wildcard(pattern: str, name: str) -> bool:
    """Whether the name matches a pattern with one `*`. The pattern's start and end may overlap."""
    (start, star, end), name = fold(pattern).partition("*"), fold(name)
    return bool(star and start + end) and name.startswith(start) and name.endswith(end)


def _names_of(element: Element, record: Record) -> list[str]:
    """Return the record's names. A card's later lines count only as ids, as a name there may be another's."""
    lines = (element.nearby or "").split("\n") if record.by == "nearby" else []
    return [record.of(element), record.name_of(element), *filter(_IDENTIFIER.fullmatch, lines)]


def _signature(element: Element, record: Record) -> tuple[object, ...]:
    label = "" if element.tag == "tr" else stable_text(remove_phrase(element.label, record.name_of(element)))
    address = _address_of(element, record) if element.is_link else ""
    name = re.sub(r"\d+", "0", element.attr("name"))
    # With no words of its own, a control is known by its icon or its place in the list.
    is_known = label or name or address or element.role == "option"
    icon = "" if element.role == "checkbox" else element.attr("icon")  # A box's icon is its state.
    place = "" if is_known else icon or place_in_row(element, record)
    return (element.role, element.landmark, element.dialog is None, label, address, name, place)


def place_in_row(element: Element, record: Record) -> str:
    outside, row, inside = (element.xpath or "").rpartition("/tr[")
    if row and record.by == "label":
        # A list of suggestions may stand in one cell.
        return re.sub(r"(?<!/t[dh])\[\d+\]", "", inside.partition("]")[2])
    return inside.partition("]")[2] if row else re.sub(r"\[\d+\]", "", outside + inside)


def adapt_to_record(
    target: Target, record: Record, record_name: str, screen: Screen
) -> tuple[Target, Screen]:
    """Return the target as if recorded on the named record, and that record's part of the screen."""

    def adapted(element: Element | None) -> Element | None:
        if element is None or not (old := record.of(element)):
            return element
        texts = element.model_dump(include={"name", "text", "row", "nearby"}, exclude_none=True)
        return element.replace(
            **{name: " ".join(text.split()).replace(old, record_name) for name, text in texts.items()}
        )

    moved = Target(
        dom=adapted(target.dom),
        a11y=adapted(target.a11y),
        language=target.language,
        wording=target.wording,
        provenance=target.provenance,
    )
    own_part = [each for each in screen.elements if fold(record.of(each)) == fold(record_name)]
    if record.by != "label" and (recorded := moved.element):
        own_part = [each for each in own_part if not _shares_only(record_name, recorded, each)]
    return moved, screen.replace(elements=own_part)


def _shares_only(name: str, recorded: Element, other: Element) -> bool:
    """Whether two labels share only the record's name, which any of the record's controls may repeat."""
    if not (mentions(recorded.label, name) and mentions(other.label, name)):
        return False
    old, new = (wording_of(remove_phrase(each.label, name)).meant for each in (recorded, other))
    return bool(old) and old.isdisjoint(new)
