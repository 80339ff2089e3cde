"""Recognising a control by its markup, on a page that is in another language than the recording."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from core.resolver.features import TEST_IDS
from core.resolver.labels import same_label
from core.resolver.signals import Pair
from core.screen.elements import Element
from core.screen.urls import url_pattern

_NAMING = ("id", "name", *TEST_IDS)


def are_different_languages(one: str | None, other: str | None) -> bool:
    """Whether both languages are known and differ. `en-GB` and `en-US` are one language."""
    old, new = (re.split("[-_]", (each or "").strip().lower())[0] for each in (one, other))
    return old != new and {old, new}.isdisjoint({"", "und"})


def markup_confirms(pair: Pair, elements: Sequence[Element]) -> bool:
    """Whether the markup names the same action, and no other recorded or live control shares that name."""
    old, new = pair.old.element, pair.new.element
    # On a record's own page, a link's address goes with whichever record is open.
    any_record = pair.old.was_alone
    if pair.old.kind != pair.new.kind or _action(old, any_record) != _action(new, any_record):
        return False
    written = [name for name in _NAMING if old.attr(name) and (name != "id" or pair.old.id)]
    if any(new.attr(name) not in ("", old.attr(name)) for name in written):
        return False
    lookalikes = [each.element for each in pair.old.lookalikes or ()]
    for name in written:
        holders = [each for each in (*lookalikes, *elements) if each.attr(name) == old.attr(name)]
        if holders == [new]:
            return True
    if not (pair.old.address and pair.new.address):
        return False
    action = _action(old, any_record)
    return all(
        same_label(each.label, own.label)
        for own, others in ((old, lookalikes), (new, elements))
        for each in others
        if each.attr("href") and _action(each, any_record) == action
    )


def _action(element: Element, any_record: bool) -> tuple[str, ...]:
    """Return what the control sends, with its method: a link that deletes may differ only in that."""
    try:
        link = urlsplit(element.attr("href"))
    except ValueError:
        return (element.attr("href"),)
    path = url_pattern(link.path) if any_record else link.path
    form = url_pattern(element.attr("form-action"))
    return path, link.query, link.fragment, element.attr("form-method"), form, element.attr("value")
