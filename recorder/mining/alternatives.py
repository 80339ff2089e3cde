"""Different controls that do one step: the same one in another layout, or those that people choose among."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from core.language.meaning import Relation, relate, wording_of
from core.language.text import fold
from core.resolver.named_controls import commands_beside, is_a_command
from core.screen.elements import Element
from core.screen.events import ENTRIES
from core.screen.urls import url_pattern
from recorder.mining.actions import Action
from recorder.mining.alignment import Step, only_leads_on
from recorder.mining.screen_index import FRAME

# With fewer performances, or with one control used more often than this, the others are only variants.
LEAST_PERFORMANCES = 3
USUAL_SHARE = 2 / 3


def stand_ins(performances: Sequence[Mapping[Step, Action]]) -> dict[Step, Step]:
    """For each step that does the work of an earlier performance's, that one. The latest is first."""
    names: dict[Step, Step] = {}
    for at in reversed(range(len(performances) - 1)):
        for earlier in reversed(performances[at + 1 :]):
            own, theirs = (_renamed(each, names) for each in (performances[at], earlier))
            if own.keys() - theirs.keys() and theirs.keys() - own.keys():
                for step, other in _pairs(own, theirs):
                    joined = {old: other if new == step else new for old, new in names.items()} | {
                        step: other
                    }
                    if all(len(_renamed(each, joined)) == len(each) for each in performances):
                        names = joined
    groups = defaultdict(list)
    for performance in performances:
        for step, action in performance.items():
            groups[names.get(step, step)].append(action)
    kept = {step for step in set(names.values()) if is_one_control(groups[step]) or is_a_choice(groups[step])}
    return {step: other for step, other in names.items() if other in kept}


def is_one_control(actions: Sequence[Action]) -> bool:
    """Whatever it was called on each screen."""
    looks = {each.control: each for each in actions}.values()
    return all(each.event.type in ENTRIES for each in looks) or all(
        _is_reworded(*pair) or (all(map(_is_alone, pair)) and _never_meet(*pair))
        for pair in combinations(looks, 2)
    )


def is_a_choice(actions: Sequence[Action]) -> bool:
    """Such as between Approve and Reject. “Save” and “Save and close” are two ways to do one thing."""
    ((_, most),) = Counter(each.control for each in actions).most_common(1)
    if len(actions) < LEAST_PERFORMANCES or most > USUAL_SHARE * len(actions) or is_one_control(actions):
        return False
    return all(map(_presses, actions)) and any(
        _relation(*pair) <= Relation.OTHER_OBJECT for pair in combinations(actions, 2)
    )


def _renamed(performance: Mapping[Step, Action], names: Mapping[Step, Step]) -> dict[Step, Action]:
    return {names.get(step, step): action for step, action in performance.items()}


def _pairs(own: Mapping[Step, Action], theirs: Mapping[Step, Action]) -> Iterator[tuple[Step, Step]]:
    paired = {step: step for step in own if step in theirs}

    def rest(steps: Mapping[Step, Action]) -> list[Step]:
        return [step for step in steps if step not in paired and step not in paired.values()]

    for step in rest(own):
        alike = [other for other in rest(theirs) if _is_reworded(own[step], theirs[other])]
        if len(alike) == 1:
            paired[step] = alike[0]

    # Where a form was laid out anew, the one field that is left over on each side is the same.
    fields = [[step for step in rest(each) if each[step].event.type in ENTRIES] for each in (own, theirs)]
    if [len(each) for each in fields] == [1, 1]:
        (step,), (other,) = fields
        beside = [(own[a], theirs[b]) for a, b in paired.items() if own[a].place == own[step].place]
        is_another_layout = any(a.control != b.control for a, b in beside if a.event.type in ENTRIES)
        if (
            is_another_layout
            and _are_alike(own[step], theirs[other])
            and _never_meet(own[step], theirs[other])
        ):
            paired[step] = other

    before: dict[Step | None, Step] = {then: first for first, then in pairwise(theirs)}
    before[None] = list(theirs)[-1]
    following: Step | None = None
    for step in reversed(list(own)):
        rival = before.get(paired.get(following)) if following is None or following in paired else None  # type: ignore[arg-type]
        if step not in paired and rival is not None and rival in rest(theirs):
            pair = own[step], theirs[rival]
            if _are_alike(*pair) and all(map(_presses, pair)):
                paired[step] = rival
        following = step
    return ((step, other) for step, other in paired.items() if step != other)


def _control(action: Action) -> Element:
    return action.event.element or Element()


def _are_alike(one: Action, other: Action) -> bool:
    """The same kind of action, in the same part of the same page."""

    def setting(action: Action) -> tuple[object, ...]:
        event, element = action.event, _control(action)
        kind = "input" if event.type == "paste" else event.type
        state = event.value if kind in ("check", "key") else None
        return kind, state, url_pattern(action.before.url), element.dialog is None, element.landmark

    is_known = all(each.event.element and each.before.elements for each in (one, other))
    return is_known and setting(one) == setting(other) and not (one.was_refused or other.was_refused)


def _relation(one: Action, other: Action) -> Relation:
    labels = [_control(each).label for each in (one, other)]
    return relate(*map(wording_of, labels)) if all(labels) else Relation.UNRELATED


def _is_reworded(one: Action, other: Action) -> bool:
    relation = _relation(one, other)
    if not (_are_alike(one, other) and relation >= Relation.KIN):
        return False
    is_a_field = one.event.type in ENTRIES and _control(one).role != "radio"
    return (is_a_field or _presses(one)) and (relation == Relation.SAME or _never_meet(one, other))


def _never_meet(one: Action, other: Action) -> bool:
    return not any(
        fold(each.label) == fold(_control(action).label)
        for action, screen in ((one, other.before), (other, one.before))
        for each in screen.elements
    )


def _is_alone(action: Action) -> bool:
    return len(commands_beside(_control(action), action.before)) == 1


def _presses(action: Action) -> bool:
    element = _control(action)
    is_pressed = action.event.type == "click" and is_a_command(element) and element.landmark not in FRAME
    return is_pressed and action.has_effect and not only_leads_on(action)
