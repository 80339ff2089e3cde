"""Detection of the record that a step is about, which will differ next time, and of its kind."""

import re
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import urljoin

from core.language.counts import has_a_count
from core.language.text import fold, mentions, remove_phrase, stable_text
from core.resolver.records import find_counterparts, in_column_of
from core.screen.bindings import Record, Slot
from core.screen.elements import FIELD_ROLES, MASK, Element, Screen
from core.screen.urls import is_id, query_of, segments, url_pattern
from recorder.mining.actions import Action
from recorder.mining.alternatives import is_a_choice, is_one_control
from recorder.mining.screen_index import MENUS
from recorder.mining.wording import TITLE_SEPARATOR, humanise

UNNAMED = Slot(key="", label="")
_BY_ROW, _BY_LABEL = Record(slot=UNNAMED, by="row"), Record(slot=UNNAMED, by="label")
_BY_NEARBY = Record(slot=UNNAMED, by="nearby")
_SETTINGS = {*FIELD_ROLES, "switch", "radio"}
_ADDING = [["new"], ["add"], ["create"]]
# Shorter values match by chance.
MIN_CHARS = 3
# People try a task on one record a few times. From this many occurrences on, that record is fixed.
MIN_TO_BE_FIXED = 5
UNKNOWN_KINDS = OPTION, RECORD, COMMAND = "Option", "Record", "Action"
_NAMES_A_RECORD = re.compile(r"(?i:(?:^|[_-])(?:id|pk)|^(?:record|ticket|post|number))$|[a-z]I[dD]$")
# Parts of an address that are not the name of a kind of record.
_FILLERS = frozenset({"#", "admin", "app", "browse", "detail", "details", "edit", "list", "show", "view"})


def find_record(actions: Sequence[Action], typed: Sequence[str]) -> Record | None:
    """Return the record that a step's actions are about. `typed` is what was entered before the first."""
    elements = [each.event.element for each in actions if each.event.element]
    if len(elements) < len(actions):
        return None
    element, screen = elements[0], actions[0].before
    if element.role not in FIELD_ROLES:
        for part in filter(is_id, segments(screen.url)):
            if len(part) >= MIN_CHARS and mentions(element.label, part) and not element.row:
                prefix, _, suffix = fold(element.label).partition(fold(part))
                return Record(slot=UNNAMED, by="label", prefix=prefix, suffix=suffix)
    if chosen := _from_choice(actions, elements):
        return chosen
    is_reworded = len({each.control for each in actions}) > 1 and is_one_control(actions)
    varied = None if is_reworded else _from_variation(elements, screen)
    if varied or len(actions) >= MIN_TO_BE_FIXED:
        return varied
    return _from_one_example(actions[0], element, typed)


def record_part(screens: Sequence[Screen], values: Sequence[str]) -> int | str | None:
    """Return the query key or last path index in the screens' URLs that names a record, not a tenant."""
    for name, value in query_of(screens[0].url).items():
        if _NAMES_A_RECORD.search(name) and is_id(value) and value != MASK:
            return name
    paths = [segments(each.url) for each in screens]
    links = (each for each in screens[0].elements if each.is_link and each.landmark in MENUS)
    menus = [segments(each.attr("href")) for each in links]
    spelt = url_pattern(screens[0].url, values).split("/")[1:]
    for at, part in reversed(list(enumerate(paths[0]))):
        if len({each[at] for each in paths if len(each) == len(paths[0])}) > 1:
            return at
        is_a_name = at > 0 and spelt[at] == "*"
        if is_a_name or (is_id(part) and 2 * sum(part in each for each in menus) <= len(menus)):
            return at
    return scope_part(screens[0])


def scope_part(screen: Screen) -> int | None:
    """Return the path index that names the project or space that a page is in: 1 in `/projects/office/issues`.

    The part follows its collection's name, and the page shows it as a heading or in its title.
    """
    parts = segments(screen.url)
    names = [
        *TITLE_SEPARATOR.split(screen.title or ""),
        *(each.label for each in screen.with_role("heading")),
    ]
    spelt = url_pattern(screen.url, names).split("/")[1:]
    links = [segments(each.attr("href")) for each in screen.elements if each.is_link]
    for at in range(1, len(parts)):
        subpages = {each[at + 1] for each in links if each[: at + 1] == parts[: at + 1] and each[at + 1 :]}
        is_in_a_collection = parts[at - 1].endswith("s") and not parts[at].endswith("s")
        if spelt[at] == "*" and is_in_a_collection and len(subpages) > 1:
            return at
    return None


def noun_for(action: Action) -> str:
    """Return the kind of record that the action is about, from the URL of its link or of its list."""
    element = action.event.element or Element()
    if element.role in ("radio", "option"):
        return humanise(element.attr("name")) or OPTION
    beside = (each for each in action.before.elements if element.row and each.row == element.row)
    links = (each for each in (element, *beside) if _leads_to_a_record(each, action.before))
    if (link := next(links, element)).is_link:
        address = _address_of(link, action.before)
        named = (
            name for name, value in query_of(address).items() if _NAMES_A_RECORD.search(name) and is_id(value)
        )
        if kind := humanise(re.sub(r"(?i)[_-]?(id|pk|number)$", "", next(named, ""))):
            return kind
        parts = segments(address)
        ids = [at for at, part in enumerate(parts) if is_id(part)]
        return noun_before(parts, ids[-1] if ids else len(parts) - 1)
    parts = segments(action.before.url)
    return noun_before(parts, len(parts))


def noun_before(parts: Sequence[str], at: int) -> str:
    names = [part for part in parts[:at] if not (is_id(part) or part.casefold() in _FILLERS)]
    plural = humanise(re.sub(r"\.\w{2,4}$", "", names[-1])) if names else ""
    return re.sub(r"(?<=ss)es$|(?<=x)es$|(?<![su])s$", "", re.sub(r"ies$", "y", plural)) or RECORD


def _from_choice(actions: Sequence[Action], elements: Sequence[Element]) -> Record | None:
    """Return a record if the command differs each time. Clickable plain text is more likely a name."""
    cards = [(each.nearby or "").split("\n") for each in elements]
    pairs = zip(elements, cards, strict=True)
    is_on_cards = all(len(lines) > 1 and lines[0] != each.label for each, lines in pairs)
    are_in_menus = is_on_cards and all(each.label not in (each.nearby or "") for each in elements)
    if not (is_a_choice(actions) or (are_in_menus and len({each.control for each in actions}) > 1)):
        return None
    if all(each.row and fold(each.row) != fold(each.label) for each in elements):
        return Record(slot=UNNAMED, by="row", command=UNNAMED)
    if is_on_cards:
        return Record(slot=UNNAMED, by="nearby", command=UNNAMED)
    is_plain = all(each.label and each.role in (None, "link") for each in elements)
    return None if is_plain or any(each.row for each in elements) else Record(slot=UNNAMED, by="command")


def _from_variation(elements: Sequence[Element], screen: Screen) -> Record | None:
    element = elements[0]
    if element.is_link and len({each.attr("href") for each in elements}) == 1:
        return None
    labels = [fold(remove_phrase(each.label, each.row)) for each in elements]
    if element.role not in FIELD_ROLES and all(labels) and len(set(labels)) > 1:
        prefix, suffix = _common_ends([fold(each.label) for each in elements])
        record = Record(slot=UNNAMED, by="label", prefix=prefix, suffix=suffix)
        # A counter's label varies too, but it has no siblings.
        differs_in_numbers = len(set(map(stable_text, labels))) == 1
        is_numbered = differs_in_numbers and (bool(screen.elements) or has_a_count(element.label))
        is_a_counter = is_numbered and len(find_counterparts(element, record, screen)) < 2
        if not is_a_counter and all(map(record.of, elements)):
            return record
    if all(each.row for each in elements):
        return Record(slot=UNNAMED, by="row") if len({each.row for each in elements}) > 1 else None
    record = Record(slot=UNNAMED, by="nearby")
    neighbours = set(map(record.of, find_counterparts(element, record, screen)))
    is_varied = len(set(map(record.of, elements))) > 1 and all(map(record.of, elements))
    return record if is_varied and len(neighbours) > 1 else None


def _from_one_example(action: Action, element: Element, typed: Sequence[str]) -> Record | None:
    """Return a record if the element is what the person searched for, or one of a list's like controls."""
    is_sought = _is_sought(element.row or element.label, typed)
    # A suggestion may have no role, and may stand in the row of a table that only lays out the form.
    is_suggested = element.role in ("option", None) and _is_sought(element.label, typed[-1:])
    if is_suggested and not (element.row and is_sought) and element.landmark not in MENUS:
        return _BY_LABEL
    if element.row:
        return _in_a_row(action, element, typed)
    title, is_a_card, _ = (element.nearby or "").partition("\n")
    if is_a_card and title != element.label and fold(title) in map(fold, typed):
        return _BY_NEARBY
    if element.landmark in MENUS or element.role in FIELD_ROLES:
        return None
    return _by_its_label(element, action.before, typed) or _on_a_card(element, action.before)


def _in_a_row(action: Action, element: Element, typed: Sequence[str]) -> Record | None:
    screen = action.before
    beside = [element, *(each for each in screen.elements if each.row == element.row)]
    is_sure = _is_sought(element.row or "", typed) or any(_leads_to_a_record(each, screen) for each in beside)
    if _is_its_records_name(action, element, typed):
        return _BY_LABEL if is_sure or _is_sought(element.label, typed) else _as_recorded(_BY_LABEL, element)
    if is_sure:
        return _BY_ROW
    # A table of settings has a switch or a field in each row, and a table of pages a link of its own.
    is_a_command = element.role in (None, "button", "link", "menuitem") or element.attr("name") != ""
    is_its_own = element.is_link and "#" not in element.attr("href") and not _spells(element, element.row)
    rows = {each.row for each in find_counterparts(element, _BY_ROW, screen)}
    is_listed = len(rows) > 1 or _is_one_of_clickable_rows(element)
    is_a_record = is_a_command and is_listed and not is_its_own and element.role not in _SETTINGS
    return _as_recorded(_BY_ROW, element) if is_a_record else None


def _is_one_of_clickable_rows(element: Element) -> bool:
    """Whether it is a row or cell that nothing marks as a control, so that its peers were not scanned."""
    return element.role is None and element.tag in ("tr", "td") and element.dialog is None


def _is_its_records_name(action: Action, element: Element, typed: Sequence[str]) -> bool:
    """Whether the label is a name of the record, in a row that begins with another, such as its number."""
    label = element.label
    if not label or mentions(label, element.row or "") or element.role not in ("link", None):
        return False
    labels = [fold(each.label) for each in in_column_of(element, action.before)]
    if len(set(labels)) < len(labels):
        return False
    opened = [each.label for each in action.after.with_role("heading")] if action.after else []
    is_its_heading = any(
        fold(each) == fold(label) or (labels[1:] and mentions(each, label)) for each in opened
    )
    is_a_column_of_links = len(labels) > 2 and _leads_to_a_record(element, action.before)
    return _is_sought(label, typed) or is_its_heading or is_a_column_of_links


def _by_its_label(element: Element, screen: Screen, typed: Sequence[str]) -> Record | None:
    if not element.label:
        return None
    sought = next((each for each in reversed(typed) if _is_sought(element.label, [each])), "")
    if sought and element.is_link and _spells(element, sought):
        # The label wraps what was typed, as a link that offers to create it does.
        prefix, _, suffix = fold(element.label).partition(fold(sought))
        return _BY_LABEL.replace(prefix=prefix, suffix=suffix)
    is_a_result = element.is_link and mentions(element.label, sought)
    if sought and (is_a_result or element.role == "option" or _leads_to_a_record(element, screen)):
        return _BY_LABEL
    siblings = set(map(_BY_LABEL.of, find_counterparts(element, _BY_LABEL, screen)))
    if _leads_to_a_record(element, screen):
        return _BY_LABEL if len(siblings) > 1 else None
    return _as_recorded(_BY_LABEL, element) if _lists_named_records(element, screen) else None


def _on_a_card(element: Element, screen: Screen) -> Record | None:
    """Return a record if each item of a list has this command."""
    if element.role not in ("button", "link", None) or _BY_NEARBY.name_of(element) in ("", element.label):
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


def _parts(url: str | None) -> list[str]:
    return [*segments(url), *query_of(url).values()]


def _spells(link: Element, name: str | None) -> bool:
    """Whether a part of the link's address is this name."""
    return any(url_pattern(f"/{each}", [name or ""]) == "/*" for each in _parts(link.attr("href")))


def _leads_to_a_record(element: Element, screen: Screen) -> bool:
    address = element.attr("href") if element.is_link else ""
    named = (value for name, value in query_of(address).items() if _NAMES_A_RECORD.search(name))
    there = {each for each in (*segments(address), *named) if is_id(each)}
    return bool(there.difference(_parts(screen.url), [MASK] * (MASK not in segments(address))))


def _lists_named_records(link: Element, screen: Screen) -> bool:
    """Whether it is in a list of links such as `/projects/office`, beside which stands `/projects/new`."""
    column, collection = in_column_of(link, screen), segments(_address_of(link, screen))[:-1]
    inside = [
        each
        for each in screen.elements
        if each.is_link and segments(_address_of(each, screen))[:-1] == collection
    ]
    named = [
        each
        for each in inside
        if each in column and _spells(each, each.label) and "?" not in each.attr("href")
    ]
    can_add = any(segments(each.attr("href"))[-1:] in _ADDING for each in inside if each not in column)
    return len(named) > 1 and can_add and link.label in [each.label for each in named]


def _address_of(link: Element, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", link.attr("href"))
    except ValueError:
        return ""


def _common_ends(labels: Sequence[str]) -> tuple[str, str]:
    """Return the labels' common prefix and suffix, in whole words."""
    # Names may begin alike, so these count only if punctuation sets them apart or a number follows.
    words = [re.findall(r"\d+|[^\W\d]+|\W+", label) for label in labels]
    prefix = "".join(common_start(words))
    suffix = "".join(reversed(common_start([each[::-1] for each in words])))
    rests = [label[len(prefix) : len(label) - len(suffix)] for label in labels]
    is_numbered = all(re.match(r"\d", rest) for rest in rests)
    is_set_apart = re.search(r"[:“\"(–—-]\s*$", prefix) is not None
    return (prefix, suffix) if is_set_apart or is_numbered else ("", "")


def common_start(lists: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*lists, strict=False)
    return [each[0] for each in takewhile(lambda column: len(set(column)) == 1, columns)]
