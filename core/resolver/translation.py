"""Recognising a control by its markup, on a page that is in another language than the recording."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit
from zlib import crc32

from core import limits
from core.documents import memoized
from core.language.text import stable_text
from core.resolver.features import TEST_IDS
from core.resolver.labels import same_label
from core.resolver.signals import Pair
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from core.screen.urls import url_pattern

# A translation keeps some labels, such as names and “Wiki”. A new release keeps far more.
UNTRANSLATED_SHARE = 1 / 2
LEAST_COMPARED = 4
# Few enough that a checksum does not give its label away.
LABEL_CHECKSUMS = 256
_DIGIT = re.compile(r"\d")
_NAMING = ("id", "name", *TEST_IDS)


def are_different_languages(one: str | None, other: str | None) -> bool:
    """Whether both languages are known and differ. `en-GB` and `en-US` are one language."""
    old, new = (re.split("[-_]", (each or "").strip().lower())[0] for each in (one, other))
    return old != new and {old, new}.isdisjoint({"", "und"})


def language_key(target: Target, screen: Screen) -> str:
    """Return the key for a translated page's language: its code, or `und` if it does not declare it."""
    is_declared = are_different_languages(target.language, screen.language)
    return (screen.language or "").strip().lower() if is_declared else "und"


def with_label(target: Target, label: str, screen: Screen) -> Target:
    """Return the target as if recorded on this translated screen, without its other recorded words."""
    own = target.control
    attrs = {name: text for name, text in (own.attrs or {}).items() if name in (*_NAMING, "class", "type")}
    dialog = None if own.dialog is None else ""
    element = own.replace(name=label, text=None, attrs=attrs, nearby=None, row=None, dialog=dialog)
    return Target(dom=element, language=screen.language, provenance=target.provenance)


def sample_wording(screen: Screen) -> list[tuple[int, int]] | None:
    return list(islice(dict(_wording(screen)).items(), limits.WORDING_SAMPLE)) or None


def is_translated(target: Target, screen: Screen) -> bool:
    """Whether the page declares another language, or has reworded most of the controls that it has kept."""
    if are_different_languages(target.language, screen.language):
        return True
    recorded, agrees = dict(target.wording or ()), dict[int, bool]()
    for at, control in _controls(screen) if recorded else ():
        if control in recorded and (label := _label_checksum(screen.elements[at])) is not None:
            agrees[control] = agrees.get(control) or recorded[control] == label
    return len(agrees) >= LEAST_COMPARED and sum(agrees.values()) <= UNTRANSLATED_SHARE * len(agrees)


def is_like_recorded_page(target: Target, screen: Screen) -> bool:
    """Whether the page has kept half of the controls that were sampled around the target."""
    recorded = dict(target.wording or ())
    return 2 * len(recorded.keys() & {control for _, control in _controls(screen)}) >= len(recorded)


def _wording(screen: Screen) -> Iterator[tuple[int, int]]:
    """Yield checksums of the code and the label of each control that seems to be no record's."""
    for at, control in _controls(screen):
        if (label := _label_checksum(screen.elements[at])) is not None:
            yield control, label


@memoized
def _controls(screen: Screen) -> list[tuple[int, int]]:
    codes = (
        (at, each.attr("href") if each.is_link else each.attr("id") or each.attr("name"))
        for at, each in enumerate(screen.elements)
        if each.attrs and not each.row
    )
    return [(at, crc32(code.encode())) for at, code in codes if code and not _DIGIT.search(code)]


def _label_checksum(element: Element) -> int | None:
    label = stable_text(element.label)
    return crc32(label.encode()) % LABEL_CHECKSUMS if label else None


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
