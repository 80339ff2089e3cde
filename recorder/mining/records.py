"""Detection of the record that a step is about, which will differ next time."""

import re
from collections.abc import Sequence
from itertools import takewhile

from core.language.counts import has_a_count
from core.language.text import fold, mentions, remove_phrase, stable_text
from core.resolver.records import find_counterparts
from core.screen.bindings import Record
from core.screen.elements import FIELD_ROLES, Element, Screen
from core.screen.urls import is_id, segments
from recorder.mining.actions import Action
from recorder.mining.alternatives import is_a_choice, is_one_control
from recorder.mining.lists import MIN_CHARS, UNNAMED, from_one_example

# People try a task on one record a few times. From this many occurrences on, that record is fixed.
MIN_TO_BE_FIXED = 5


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
    return from_one_example(actions[0], element, typed)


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
