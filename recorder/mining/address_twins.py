"""Screens that are known only by their addresses, and differ by the name of a record in them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from core.screen.urls import origin_of, segments, url_pattern
from recorder.mining.actions import Action

# A control that was used this often on one screen, and never on another as busy, tells them apart.
TELLING = 3


def find_twins(actions: Sequence[Action]) -> dict[str, str]:
    """Map the key of `/projects/depot/new` to that of `/projects/office/new`, if both have the same use."""
    urls, used = dict[str, str](), defaultdict[str, Counter[str]](Counter)
    for action in actions:
        if action.before.url and not action.before.elements and action.event.element:
            urls.setdefault(action.screen_key, action.before.url)
            used[action.screen_key][action.identity] += 1
    firsts, twins = dict[object, str](), dict[str, str]()
    for key, url in urls.items():
        parts = segments(url_pattern(url))
        # The first part names a section of the app, and the last one a page.
        for at in range(1, len(parts) - 1):
            first = firsts.setdefault((origin_of(url), *parts[:at], None, *parts[at + 1 :]), key)
            if first != key and _have_one_use(used[first], used[key]):
                twins[key] = twins.get(first, first)
    return twins


def _have_one_use(one: Counter[str], other: Counter[str]) -> bool:
    for ours, theirs in ((one, other), (other, one)):
        always = max(TELLING, 0.8 * max(ours.values()))
        if max(theirs.values()) >= TELLING and any(ours[each] >= always for each in ours.keys() - theirs):
            return False
    return 2 * len(one & other) > min(len(one), len(other))
