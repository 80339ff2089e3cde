"""Which screens are the same: those with one structure, whichever record they show."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from core.documents import Document
from core.language.text import stable
from core.screen.elements import DIALOG_ROLES, MESSAGE_ROLES, READ_TEXT, Element, Screen
from core.screen.urls import ANY_ID, origin_of, segments, url_pattern

FRAME = frozenset({"navigation", "banner", "complementary"})
# A page with fewer controls may still be loading, and says nothing about its kind.
LEAST_CONTROLS = 3
# Under one address, screens that have less than this share of the smaller one in common are two.
STILL_THE_SAME = 0.3
# Under two addresses, it takes this share of both to be one.
THE_SAME_ANYWAY = 0.8


def digest(*parts: object) -> str:
    """Mining stores these in the place of a page's words."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=6).hexdigest()


class Kind(Document):
    """One kind of screen. All its texts are digests."""

    name: str
    setting: str
    """The app, and what dialogs are open."""
    path: list[str]
    structure: frozenset[str]


class ScreenIndex:
    """Names each screen after the first one of its kind, so that names outlast a recording."""

    def __init__(self, known: Iterable[Kind] = ()) -> None:
        self.discovered: list[Kind] = []
        self._kinds: dict[tuple[str, int], list[Kind]] = defaultdict(list)
        self._named: dict[int, tuple[Screen, str]] = {}
        for kind in known:
            self._kinds[kind.setting, len(kind.path)].append(kind)

    def place_of(self, screen: Screen) -> str:
        """Empty if nothing is known of the screen."""
        if id(screen) not in self._named:
            self._named[id(screen)] = screen, self._name(screen)
        return self._named[id(screen)][1]

    def _name(self, screen: Screen) -> str:
        seen = _kind_of(screen)
        if len(seen.structure) < LEAST_CONTROLS:
            return seen.name if screen.url or screen.title or screen.with_role(*DIALOG_ROLES) else ""
        kinds = self._kinds[seen.setting, len(seen.path)]
        here = [each for each in kinds if each.path == seen.path]
        nearest = max(here, key=lambda each: _shared(each, seen), default=None)
        if nearest and _shared(nearest, seen) >= STILL_THE_SAME:
            return nearest.name
        if twin := next((each for each in kinds if _is_of_another_record(each, seen, screen)), None):
            return twin.name
        new = seen.replace(name=digest(seen.name, sorted(seen.structure))) if here else seen
        kinds.append(new)
        self.discovered.append(new)
        return new.name


def _kind_of(screen: Screen) -> Kind:
    """A dialog's title may name a record after its first word, as a path may after its first part."""
    dialogs = [stable(each.label).partition(" ") for each in screen.with_role(*DIALOG_ROLES)]
    setting = digest(screen.app or origin_of(screen.url), [first for first, _, _ in dialogs])
    # A window's title names its document, so its controls alone say which kind it is.
    title = "" if screen.app and screen.elements else stable(screen.title or "")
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
    """What the app put there, as against the record, the app's menus and its news."""
    is_content = element.row or element.tag in ("h1", READ_TEXT) or element.role in (None, "option")
    if is_content or element.landmark in FRAME or element.role in MESSAGE_ROLES | DIALOG_ROLES:
        return None
    if element.is_link and not _leads_further_in(element, screen):
        return None
    if element.role == "heading" and element.dialog is not None:
        return None
    return element.role, re.sub(r"\d+", "0", element.attr("name")) or stable(element.label)


def _leads_further_in(link: Element, screen: Screen) -> bool:
    here, there = segments(screen.url), segments(link.attr("href"))
    return there[: len(here)] == here and ANY_ID not in url_pattern("/" + "/".join(there[len(here) :]))


def _shared(one: Kind, other: Kind) -> float:
    return len(one.structure & other.structure) / min(len(one.structure), len(other.structure))


def _is_of_another_record(known: Kind, seen: Kind, screen: Screen) -> bool:
    """Two parts of an app may be built alike, but then the page of one links to the other."""
    both = len(known.structure & seen.structure) / len(known.structure | seen.structure)
    length = len(seen.path) - len(screen.with_role(*DIALOG_ROLES))
    apart = [at for at in range(length) if known.path[at] != seen.path[at]]
    if both < THE_SAME_ANYWAY or len(apart) > 1:
        return False
    if not apart:
        return True
    (at,) = apart
    links = (_path_of(each.attr("href")) for each in screen.elements if each.is_link)
    is_linked = any(list(each[: at + 1]) == known.path[: at + 1] for each in links)
    return at > 1 and ANY_ID not in (known.path[at], seen.path[at]) and not is_linked
