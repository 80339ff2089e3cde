"""Recognition of screens by their structure, whichever record they show."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from core.documents import Document
from core.language.text import stable_text
from core.screen.elements import DIALOG_ROLES, MESSAGE_ROLES, READ_TEXT, Element, Screen
from core.screen.urls import ANY_ID, origin_of, segments, url_pattern

MENUS = frozenset({"navigation", "banner", "complementary"})
# A page with fewer controls may still be loading, and says nothing about its kind.
MIN_CONTROLS = 3
# Screens with one URL pattern are one kind if they share this much of the smaller one's controls.
SAME_URL_OVERLAP = 0.3
# Screens with different URL patterns are one kind if they share this much of all their controls.
OTHER_URL_OVERLAP = 0.8


def digest(*parts: object) -> str:
    """Return a short hash, which mining stores in place of a page's words."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=6).hexdigest()


class Kind(Document):
    """One kind of screen. All its texts are digests."""

    name: str
    setting: str
    """A digest of the app and of the open dialogs."""
    path: list[str]
    structure: frozenset[str]


class ScreenIndex:
    """The known kinds of screen. A screen's key is the name of its kind, and is stable across recordings."""

    def __init__(self, known: Iterable[Kind] = (), site_of: Callable[[str], str] = str) -> None:
        self._site_of = site_of
        self.discovered: list[Kind] = []
        self._kinds: dict[tuple[str, int], list[Kind]] = defaultdict(list)
        self._named: dict[int, tuple[Screen, str]] = {}
        for kind in known:
            self._kinds[kind.setting, len(kind.path)].append(kind)

    def key_for(self, screen: Screen) -> str:
        """Return the screen's key, which is empty if nothing is known about the screen."""
        if id(screen) not in self._named:
            self._named[id(screen)] = screen, self._name(screen)
        return self._named[id(screen)][1]

    def _name(self, screen: Screen) -> str:
        current = _kind_of(screen, screen.app or self._site_of(origin_of(screen.url)))
        if len(current.structure) < MIN_CONTROLS:
            return current.name if screen.url or screen.title or screen.with_role(*DIALOG_ROLES) else ""
        kinds = self._kinds[current.setting, len(current.path)]
        here = [each for each in kinds if each.path == current.path]
        nearest = max(here, key=lambda each: _overlap(each, current), default=None)
        if nearest and _overlap(nearest, current) >= SAME_URL_OVERLAP:
            return nearest.name
        if twin := next((each for each in kinds if _is_of_another_record(each, current, screen)), None):
            return twin.name
        new = current.replace(name=digest(current.name, sorted(current.structure))) if here else current
        kinds.append(new)
        self.discovered.append(new)
        return new.name


def _kind_of(screen: Screen, app: str) -> Kind:
    # A dialog's title is split like a path, since the words after its first may name a record.
    dialogs = [stable_text(each.label).partition(" ") for each in screen.with_role(*DIALOG_ROLES)]
    setting = digest(app, [first for first, _, _ in dialogs])
    # A window's title names its document, so its controls alone say which kind it is.
    title = "" if screen.app and screen.elements else stable_text(screen.title or "")
    path = _path_of(screen.url) if screen.url else (digest(title),)
    path += tuple(digest(rest) for _, _, rest in dialogs)
    own = (each for each in screen.elements if (each.dialog is not None) == bool(dialogs))
    features = (_feature(each, screen) for each in own)
    structure = frozenset(digest(each) for each in features if each)
    return Kind(name=digest(setting, path), setting=setting, path=list(path), structure=structure)


@lru_cache(maxsize=1000)
def _path_of(url: str) -> tuple[str, ...]:
    return tuple(each if each == ANY_ID else digest(each) for each in url_pattern(url).split("/"))


def _feature(element: Element, screen: Screen) -> tuple[str | None, str] | None:
    """Return the element's part in the screen's structure, or None for record data, menus and messages."""
    is_content = element.row or element.tag in ("h1", READ_TEXT) or element.role in (None, "option")
    if is_content or element.landmark in MENUS or element.role in MESSAGE_ROLES | DIALOG_ROLES:
        return None
    if element.is_link and not _links_to_subpage(element, screen):
        return None
    if element.role == "heading" and element.dialog is not None:
        return None
    return element.role, re.sub(r"\d+", "0", element.attr("name")) or stable_text(element.label)


def _links_to_subpage(link: Element, screen: Screen) -> bool:
    here, there = segments(screen.url), segments(link.attr("href"))
    return there[: len(here)] == here and ANY_ID not in url_pattern("/" + "/".join(there[len(here) :]))


def _overlap(one: Kind, other: Kind) -> float:
    return len(one.structure & other.structure) / min(len(one.structure), len(other.structure))


def _is_of_another_record(known: Kind, current: Kind, screen: Screen) -> bool:
    """Whether the screen is the known kind with another record in its URL."""
    # Two sections of an app may be built alike too, but then a page of one links to the other.
    both = len(known.structure & current.structure) / len(known.structure | current.structure)
    length = len(current.path) - len(screen.with_role(*DIALOG_ROLES))
    apart = [at for at in range(length) if known.path[at] != current.path[at]]
    if both < OTHER_URL_OVERLAP or len(apart) > 1:
        return False
    if not apart:
        return True
    (at,) = apart
    links = (_path_of(each.attr("href")) for each in screen.elements if each.is_link)
    is_linked = any(list(each[: at + 1]) == known.path[: at + 1] for each in links)
    return at > 1 and ANY_ID not in (known.path[at], current.path[at]) and not is_linked
