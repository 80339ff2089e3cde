"""Finding a control by its markup alone, for a page whose labels are in another language.

A control's markup is compared in several `VIEWS`, from the fewest facts to the most. A view identifies the
control if it had that view to itself on the recorded screen, and one control has it on the live screen.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urljoin
from zlib import crc32

from core.language.meaning import Relation
from core.language.text import fold
from core.resolver.columns import in_column_of
from core.resolver.features import Features
from core.resolver.labels import same_label
from core.resolver.signals import Pair, are_siblings
from core.screen.elements import FIELD_ROLES, MASK, Element, Screen
from core.screen.targets import MarkupView, Target
from core.screen.urls import ANY_ID, is_id, query_of, segments, url_pattern

# The facts that each view adds to a control's kind, names, address and icon.
VIEWS = (
    (),
    ("classes",),
    ("data",),
    ("template",),
    ("classes", "template"),
    ("classes", "data", "template"),
)
_CONTRADICTIONS = (Relation.OPPOSITE, Relation.WIDER, Relation.OTHER_ACTION)


class MarkupMatch(NamedTuple):
    element: Element
    is_by_order: bool
    """Others have the same markup, so only their order tells this one from them."""


def learn_markup(own: Element, screen: Screen) -> list[MarkupView] | None:
    """Return each view of a control, with its place among those of the recorded screen that share it."""
    same = [each for each in screen.elements if (each.xpath, each.ref) == (own.xpath, own.ref)]
    if not (own.xpath and len(same) == 1):
        return None
    in_item = _belongs_to_its_item(own, screen)
    peers = _Peers(own, screen, _item_of(own) if in_item else None)
    views = []
    for view, key in enumerate(peers.keys_of(same[0])):
        groups = peers.sharing(view, key)
        place = next(at for at, group in enumerate(groups) if same[0] in group)
        labels = [fold(group[0].label) for group in groups]
        # A list that is sorted by its labels has another order in another language.
        is_sorted = len(labels) > 2 and labels == sorted(labels)
        views.append(
            MarkupView(key=key, among=len(groups), place=None if is_sorted else place, in_item=in_item)
        )
    return views


def find_by_markup(target: Target, screen: Screen, *, item: str | None = None) -> MarkupMatch | None:
    """Find the control with the target's markup. `item` names its row or item, if not the recorded one."""
    if not (target.markup and (own := target.dom)):
        return None
    if item is None and target.markup[0].in_item:
        item = _item_of(own)
    peers, by_order = _Peers(own, screen, item), None
    for view, recorded in enumerate(target.markup[: len(VIEWS)]):
        groups = peers.sharing(view, recorded.key)
        if len(groups) != recorded.among:
            continue
        if len(groups) == 1:
            found = min(groups[0], key=lambda each: each.xpath != own.xpath)
            return None if _contradicts(own, found) else MarkupMatch(found, is_by_order=False)
        # A label that is still there is not translated, and so is data.
        is_named = any(same_label(group[0].label, own.label) for group in groups if own.label)
        if recorded.place is not None and recorded.place < len(groups) and not is_named:
            by_order = groups[recorded.place][0]
    return MarkupMatch(by_order, is_by_order=True) if by_order and not _contradicts(own, by_order) else None


class _Peers:
    """The controls of one kind on a screen, or in one of its rows or items."""

    def __init__(self, own: Element, screen: Screen, item: str | None) -> None:
        self._url = screen.url or ""
        alike = (each for each in screen.elements if (each.tag, each.role) == (own.tag, own.role))
        self._keys = [(each, self.keys_of(each)) for each in alike if item in (None, _item_of(each))]

    def keys_of(self, element: Element) -> list[int]:
        features = Features(element, None)
        icon, _, data = (element.markup or "").partition(".")
        names = (features.id, re.sub(r"\d+", "0", features.field_name), features.test_id)
        addresses = [_address(element, name, self._url) for name in ("href", "form-action")]
        context = (element.dialog is None, element.landmark, bool(element.frame_path), bool(element.row))
        basics = (features.type, names, addresses, element.attr("form-method"), icon, context)
        facts = {"classes": sorted(_classes(features)), "data": data, "template": features.template}
        return [crc32(repr((basics, [facts[name] for name in view])).encode()) for view in VIEWS]

    def sharing(self, view: int, key: int) -> list[list[Element]]:
        """Return the controls with this key, in the page's order. Those that do one thing are one group."""
        groups: dict[object, list[Element]] = {}
        for at, (element, keys) in enumerate(self._keys):
            if keys[view] == key:
                groups.setdefault(_purpose(element) or at, []).append(element)
        return list(groups.values())


def _purpose(element: Element) -> tuple[str, ...] | None:
    """Return what a link or submit button shares with its duplicates, such as above and below a record."""
    form = re.match(r".*/form\[\d+\]", element.xpath or "") if element.attr("form-method") else None
    sends = element.attr("href") if element.is_link else form[0] if form and element.role == "button" else ""
    return (sends, element.label, _item_of(element)) if sends else None


def _address(element: Element, attribute: str, page: str) -> list[object]:
    """Return an address without its ids, and with `=` for each part that the page's own address has too.

    That covers a project's name, and a language's code.
    """
    written = element.attr(attribute)
    if not written or written.startswith(("#", "javascript:")):
        return [re.sub(r"\d+", "0", written)]
    try:
        url = urljoin(page, written)
    except ValueError:
        return [written]
    parts, asked = url_pattern(url, [element.row or ""]).split("/")[1:], query_of(page)
    shared = {at for at, (a, b) in enumerate(zip(segments(url), segments(page), strict=False)) if a == b}
    # A page that is named in its address is named again in the links to its other views.
    shared |= {at for at, part in enumerate(segments(url)) if at and [part] == segments(page)[1:][-1:]}
    path = [part if part == ANY_ID or at not in shared else "=" for at, part in enumerate(parts)]
    own = {*segments(page), *asked.values()}
    query = {
        name: "*"
        if _is_data(value, element) or _is_a_way_back(value, page)
        else "="
        if value in own
        else value
        for name, value in query_of(url).items()
    }
    return [path, sorted(query.items())]


def _is_a_way_back(value: str, page: str) -> bool:
    """Whether a parameter holds the page's own address, to return to."""
    return "/" in value and segments(value) == segments(page)


def _classes(features: Features) -> set[str]:
    """Return the classes without their numbers, which may be a record's id."""
    return {re.sub(r"\d+", "0", each) for each in features.classes}


def _is_data(value: str, element: Element) -> bool:
    return is_id(value) or MASK in value or fold(value) == fold(element.row or MASK)


def _item_of(element: Element) -> str:
    return element.row or element.attr("item").partition("\n")[0]


def _belongs_to_its_item(element: Element, screen: Screen) -> bool:
    """Whether its row's name says what it acts on. A row of a form or of a menu only has a caption."""
    if not _item_of(element):
        return False
    features = Features(element, None)
    if element.is_link:
        address, own = element.attr("href"), _item_of(element)
        others = [each.attr("href") for each in in_column_of(element, screen) if _item_of(each) != own]
        parts = (*segments(address), *query_of(address).values())
        return not others or address in others or any(_is_data(each, element) for each in parts)
    is_a_named_field = element.role in FIELD_ROLES and re.fullmatch(r"(?!.*\[\])\D+", features.field_name)
    return not (features.id or is_a_named_field)


def _contradicts(recorded: Element, live: Element) -> bool:
    """Whether its words or its classes say that it does something else, as a button with two states does."""
    pair = Pair(Features(recorded, None), Features(live, None))
    is_restyled = pair.old.kind == "press" and are_siblings(_classes(pair.old), _classes(pair.new))
    return pair.relation in _CONTRADICTIONS or is_restyled


def find_in_each_item(target: Target, screen: Screen, *, careful: bool) -> Sequence[Element]:
    """Return the control with the target's markup in each of the screen's rows or items."""
    by_item: dict[str, list[Element]] = {}
    for each in screen.elements:
        by_item.setdefault(_item_of(each), []).append(each)
    found = (
        find_by_markup(target, screen.replace(elements=elements), item=item)
        for item, elements in by_item.items()
        if item
    )
    return [each.element for each in found if each and not (careful and each.is_by_order)]
