"""Detection of the record that a step is about, which will differ next time, and of its kind."""

import re
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import urljoin

from core.language.counts import has_a_count
from core.language.text import fold, mentions, remove_phrase, stable_text
from core.resolver.records import find_counterparts
from core.screen.bindings import Record, Slot
from core.screen.elements import FIELD_ROLES, MASK, Element, Screen
from core.screen.urls import is_id, query_of, segments, url_pattern
from recorder.mining.actions import Action
from recorder.mining.alternatives import is_a_choice, is_one_control
from recorder.mining.screen_index import MENUS

UNNAMED = Slot(key="", label="")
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
    return _from_one_example(element, screen, typed)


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
    return None


def noun_for(action: Action) -> str:
    """Return the kind of record that the action is about, from the URL of its link or of its list."""
    element = action.event.element or Element()
    if element.role in ("radio", "option"):
        return _humanise(element.attr("name")) or OPTION
    if element.is_link:
        parts = segments(_address_of(element, action.before))
        ids = [at for at, part in enumerate(parts) if is_id(part)]
        return noun_before(parts, ids[-1] if ids else len(parts) - 1)
    parts = segments(action.before.url)
    return noun_before(parts, len(parts))


def noun_before(parts: Sequence[str], at: int) -> str:
    names = [part for part in parts[:at] if not (is_id(part) or part.casefold() in _FILLERS)]
    plural = _humanise(re.sub(r"\.\w{2,4}$", "", names[-1])) if names else ""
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


def _from_one_example(element: Element, screen: Screen, typed: Sequence[str]) -> Record | None:
    """Return a record if the element is what the person searched for, or has an id in its link."""
    is_sought = _is_sought(element.row or element.label, typed)
    # A suggestion may have no role, and may stand in the row of a table that only lays out the form.
    is_suggested = element.role in ("option", None) and _is_sought(element.label, typed[-1:])
    if is_suggested and not (element.row and is_sought) and element.landmark not in MENUS:
        return Record(slot=UNNAMED, by="label")
    if element.row:
        beside = [element, *(each for each in screen.elements if each.row == element.row)]
        is_a_record = is_sought or any(_leads_to_a_record(each, screen) for each in beside)
        return Record(slot=UNNAMED, by="row") if is_a_record else None
    title, is_a_card, _ = (element.nearby or "").partition("\n")
    if is_a_card and title != element.label and fold(title) in map(fold, typed):
        return Record(slot=UNNAMED, by="nearby")
    record = Record(slot=UNNAMED, by="label")
    if element.landmark in MENUS or not record.of(element):
        return None
    is_a_result = element.is_link and any(fold(element.label) == fold(each) for each in typed)
    if is_sought and (is_a_result or element.role == "option" or _leads_to_a_record(element, screen)):
        return record
    siblings = set(map(record.of, find_counterparts(element, record, screen)))
    return record if _leads_to_a_record(element, screen) and len(siblings) > 1 else None


def _is_sought(name: str, typed: Sequence[str]) -> bool:
    return any(len(value) >= MIN_CHARS and fold(value) in fold(name) for value in typed)


def _leads_to_a_record(element: Element, screen: Screen) -> bool:
    there = set(filter(is_id, segments(element.attr("href")))) if element.is_link else set()
    return bool(there.difference(segments(screen.url)))


def _address_of(link: Element, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", link.attr("href"))
    except ValueError:
        return ""


def _common_ends(labels: Sequence[str]) -> tuple[str, str]:
    """Return the labels' common prefix and suffix, in whole words."""
    # Names may begin alike, so these count only if punctuation sets them apart or a number follows.
    words = [re.findall(r"\d+|[^\W\d]+|\W+", label) for label in labels]
    prefix = "".join(_common_start(words))
    suffix = "".join(reversed(_common_start([each[::-1] for each in words])))
    rests = [label[len(prefix) : len(label) - len(suffix)] for label in labels]
    is_numbered = all(re.match(r"\d", rest) for rest in rests)
    is_set_apart = re.search(r"[:“\"(–—-]\s*$", prefix) is not None
    return (prefix, suffix) if is_set_apart or is_numbered else ("", "")


def _common_start(lists: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*lists, strict=False)
    return [each[0] for each in takewhile(lambda column: len(set(column)) == 1, columns)]


def _humanise(code: str) -> str:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", code))
    return " ".join(words).capitalize()
