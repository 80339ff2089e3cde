"""What an address says about the record that a page shows, or that a link leads to."""

import re
from collections.abc import Sequence
from urllib.parse import urljoin

from core.screen.elements import MASK, Element, Screen
from core.screen.urls import is_id, query_of, segments, url_pattern
from recorder.mining.screen_index import MENUS
from recorder.mining.wording import TITLE_SEPARATOR, humanise

NAMES_A_RECORD = re.compile(r"(?i:(?:^|[_-])(?:id|pk)|^(?:record|ticket|post|number))$|[a-z]I[dD]$")
# Parts of an address that are not the name of a kind of record.
_FILLERS = frozenset(
    {"#", "admin", "app", "browse", "detail", "details", "edit", "index", "list", "show", "view"}
)
RECORD = "Record"


def record_part(screens: Sequence[Screen], values: Sequence[str]) -> int | str | None:
    """Return the query key or last path index in the screens' URLs that names a record, not a tenant."""
    for name, value in query_of(screens[0].url).items():
        if NAMES_A_RECORD.search(name) and is_id(value) and value != MASK:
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
    """Return the path index that names the page’s project or space: 1 in `/projects/office/issues`.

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


def noun_before(parts: Sequence[str], at: int) -> str:
    stems = (re.sub(r"\.\w{2,4}$", "", part) for part in parts[:at] if not is_id(part))
    names = [each for each in stems if each.casefold() not in _FILLERS]
    return singular(humanise("".join(names[-1:]))) or RECORD


def singular(plural: str) -> str:
    return re.sub(r"(?<=ss)es$|(?<=x)es$|(?<![su])s$", "", re.sub(r"ies$", "y", plural))


def _parts(url: str | None) -> list[str]:
    return [*segments(url), *query_of(url).values()]


def spells(link: Element, name: str | None) -> bool:
    """Whether a part of the link's address is this name."""
    return any(url_pattern(f"/{each}", [name or ""]) == "/*" for each in _parts(link.attr("href")))


def leads_to_a_record(element: Element, screen: Screen) -> bool:
    address = element.attr("href") if element.is_link else ""
    named = (value for name, value in query_of(address).items() if NAMES_A_RECORD.search(name))
    there = {each for each in (*segments(address), *named) if is_id(each)}
    return bool(there.difference(_parts(screen.url), [MASK] * (MASK not in segments(address))))


def address_of(link: Element, screen: Screen) -> str:
    try:
        return urljoin(screen.url or "", link.attr("href"))
    except ValueError:
        return ""
