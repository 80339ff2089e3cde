"""Segmentation at the home screen, the fallback for a recording that repeats nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from core.conditions.page_types import page_type
from recorder.mining.actions import Action


@dataclass(frozen=True)
class Visit:
    """A stay on one screen, however many actions it took."""

    screen_key: str
    actions: range
    is_form: bool
    resumed: bool
    """Whether the screen had stayed open, as behind a date picker. That does not count as a return."""


def cut_at_home(actions: Sequence[Action]) -> list[range]:
    """Return the workflows as ranges of the actions."""
    visits = _visits(actions)
    if len(visits) <= 1:
        return [range(len(actions))] if any(action.has_effect for action in actions) else []
    homes = _homes(visits)
    return _cut_at(homes, visits, actions) or _cut_at(homes[:1], visits, actions)


def _visits(actions: Sequence[Action]) -> list[Visit]:
    if not actions:
        return []
    screens = [action.before for action in actions]
    if actions[-1].after:
        screens.append(actions[-1].after)
    visits, opened, earlier, start = [], set(), set(), 0
    for screen_key, group in groupby(screens, actions[0].index.key_for):
        stay = list(group)
        is_form = page_type(stay[0]) == "form"
        resumed = is_form and stay[0].document is not None and (screen_key, stay[0].document) in opened
        # A window stays open behind its dialogs, and any screen while the person is in another app.
        resumed = resumed or (screen_key in earlier and bool(stay[0].app or screens[start - 1].app))
        earlier.add(screen_key)
        visits.append(Visit(screen_key, range(start, min(start + len(stay), len(actions))), is_form, resumed))
        opened.add((screen_key, stay[-1].document))
        start += len(stay)
    return visits


def _homes(visits: list[Visit]) -> list[str]:
    """Return the most visited screen, and a second one if it is visited as often."""
    counts = Counter(visit.screen_key for visit in visits if not visit.resumed)
    most = max(counts.values())
    if most < 2:
        return []
    forms = {visit.screen_key for visit in visits if visit.is_form}
    tied = [screen_key for screen_key, count in counts.items() if count == most]
    tied = [screen_key for screen_key in tied if screen_key not in forms] or tied[:1]
    # If three or more tie, they are the screens of one repeated task, and only the first is home.
    return tied if len(tied) <= 2 else tied[:1]


def _cut_at(homes: list[str], visits: list[Visit], actions: Sequence[Action]) -> list[range]:
    stretches: list[range] = []
    start: int | None = None
    visited: set[str] = set()
    for visit, following in zip(visits, [*visits[1:], None], strict=True):
        at_home = visit.screen_key in homes
        if start is not None and (at_home or (visit.screen_key in visited and not visit.resumed)):
            stretches.append(range(start, visit.actions.start))
            start, visited = None, set()
        if not at_home:
            start = visit.actions.start if start is None else start
            visited.add(visit.screen_key)
        elif following and following.screen_key not in homes:
            start = _departure(visit, actions)
    if start is not None:
        stretches.append(range(start, len(actions)))

    trips = [each for each in stretches if each and actions[each.start].screen_key in homes]
    if len(trips) == 1 and stretches[-1] == trips[0] and len(stretches) <= 2:
        return [_single_task(stretches, actions)]
    return [each for each in stretches if each in trips or not homes or _is_a_task(each, actions)]


def _departure(home: Visit, actions: Sequence[Action]) -> int:
    """Return the index of the action that leaves home, or of the first action that prepares it."""
    start = home.actions[-1]
    while start > home.actions.start and actions[start - 1].prepares(actions[start]):
        start -= 1
    return start


def _single_task(stretches: list[range], actions: Sequence[Action]) -> range:
    """Return one range for a single trip from home, with its lead-up and all data entry around it."""
    work = [index for index, action in enumerate(actions) if action.does_work]
    return range(min([stretches[0].start, *work]), max([stretches[-1].stop - 1, *work]) + 1)


def _is_a_task(stretch: range, actions: Sequence[Action]) -> bool:
    """Whether the stretch is a task. A lone click that only leads home is not."""
    if len(stretch) != 1:
        return len(stretch) > 1
    action = actions[stretch.start]
    is_tail = stretch.stop == len(actions) and action.after is None
    return is_tail or action.does_work or bool(action.event.element and not action.event.element.is_link)
