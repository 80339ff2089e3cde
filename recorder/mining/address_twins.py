"""Screens that are known only by their addresses, and differ by the name of a record in them."""

from collections import defaultdict
from collections.abc import Sequence

from core.screen.urls import origin_of, segments, url_pattern
from recorder.mining.actions import Action


def find_twins(actions: Sequence[Action]) -> dict[str, str]:
    """Map the key of `/projects/depot/new` to that of `/projects/office/new`, if both have the same use."""
    urls, used = dict[str, str](), defaultdict[str, set[str]](set)
    for action in actions:
        if action.before.url and not action.before.elements and action.event.element:
            urls.setdefault(action.screen_key, action.before.url)
            used[action.screen_key].add(action.identity)
    firsts, twins = dict[object, str](), dict[str, str]()
    for key, url in urls.items():
        parts = segments(url_pattern(url))
        # The first part names a section of the app, and the last one a page.
        for at in range(1, len(parts) - 1):
            first = firsts.setdefault((origin_of(url), *parts[:at], None, *parts[at + 1 :]), key)
            if first != key and 2 * len(used[first] & used[key]) > min(len(used[first]), len(used[key])):
                twins[key] = twins.get(first, first)
    return twins
