"""Different controls that do the same step: one control in two layouts, or a choice between commands."""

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
from recorder.mining.alignment import Step, only_navigates
from recorder.mining.screen_index import MENUS

# A choice needs this many occurrences, and no control that is used in more than this share of them.
MIN_OCCURRENCES = 3
USUAL_SHARE = 2 / 3


def find_substitutes(occurrences: Sequence[Mapping[Step, Action]]) -> dict[Step, Step]:
    """Map each step to the earlier occurrence's step that it substitutes for. Pass the latest first."""
    names: dict[Step, Step] = {}
    for at in reversed(range(len(occurrences) - 1)):
        for earlier in reversed(occurrences[at + 1 :]):
            own, theirs = (substitute(each, names) for each in (occurrences[at], earlier))
            if own.keys() - theirs.keys() and theirs.keys() - own.keys():
                for step, other in _pair_steps(own, theirs):
                    joined = {old: other if new == step else new for old, new in names.items()}
                    joined[step] = other
                    if all(len(substitute(each, joined)) == len(each) for each in occurrences):
                        names = joined
    groups = defaultdict(list)
    for occurrence in occurrences:
        for step, action in occurrence.items():
            groups[names.get(step, step)].append(action)
    kept = {step for step in set(names.values()) if is_one_control(groups[step]) or is_a_choice(groups[step])}
    return {step: other for step, other in names.items() if other in kept}


def is_one_control(actions: Sequence[Action]) -> bool:
    """Whether the actions all used the same control, whatever its label was on each screen."""
    distinct = {each.control: each for each in actions}.values()
    return all(each.event.type in ENTRIES for each in distinct) or all(
        _is_reworded(*pair) or (all(map(_is_alone, pair)) and _never_coexist(*pair))
        for pair in combinations(distinct, 2)
    )


def is_a_choice(actions: Sequence[Action]) -> bool:
    """Whether the actions choose between commands, as Approve and Reject do and two ways to save do not."""
    ((_, most),) = Counter(each.control for each in actions).most_common(1)
    if len(actions) < MIN_OCCURRENCES or most > USUAL_SHARE * len(actions) or is_one_control(actions):
        return False
    relations = (_relation(*pair) for pair in combinations(actions, 2))
    return all(map(_presses_command, actions)) and any(each <= Relation.OTHER_OBJECT for each in relations)


def substitute(occurrence: Mapping[Step, Action], names: Mapping[Step, Step]) -> dict[Step, Action]:
    return {names.get(step, step): action for step, action in occurrence.items()}


def _pair_steps(own: Mapping[Step, Action], theirs: Mapping[Step, Action]) -> Iterator[tuple[Step, Step]]:
    paired = {step: step for step in own if step in theirs}

    def unpaired(steps: Mapping[Step, Action]) -> list[Step]:
        return [step for step in steps if step not in paired and step not in paired.values()]

    for step in unpaired(own):
        alike = [other for other in unpaired(theirs) if _is_reworded(own[step], theirs[other])]
        if len(alike) == 1:
            paired[step] = alike[0]

    # In a redesigned form, the only unpaired field on each side is the same field.
    fields = [[step for step in unpaired(each) if each[step].event.type in ENTRIES] for each in (own, theirs)]
    if [len(each) for each in fields] == [1, 1]:
        (step,), (other,) = fields
        beside = [(own[a], theirs[b]) for a, b in paired.items() if own[a].screen_key == own[step].screen_key]
        is_another_layout = any(a.control != b.control for a, b in beside if a.event.type in ENTRIES)
        pair = own[step], theirs[other]
        if is_another_layout and _are_alike(*pair) and _never_coexist(*pair):
            paired[step] = other

    before: dict[Step | None, Step] = {then: first for first, then in pairwise(theirs)}
    before[None] = list(theirs)[-1]
    following: Step | None = None
    for step in reversed(list(own)):
        alternative = before.get(paired.get(following)) if following is None or following in paired else None  # type: ignore[arg-type]
        if step not in paired and alternative is not None and alternative in unpaired(theirs):
            pair = own[step], theirs[alternative]
            if _are_alike(*pair) and all(map(_presses_command, pair)):
                paired[step] = alternative
        following = step
    return ((step, other) for step, other in paired.items() if step != other)


def _control(action: Action) -> Element:
    return action.event.element or Element()


def _are_alike(one: Action, other: Action) -> bool:
    """Whether both are the same kind of action, in the same part of the same page."""

    def context(action: Action) -> tuple[object, ...]:
        event, element = action.event, _control(action)
        kind = "input" if event.type == "paste" else event.type
        state = event.value if kind in ("check", "key") else None
        return kind, state, url_pattern(action.before.url), element.dialog is None, element.landmark

    is_known = all(each.event.element and each.before.elements for each in (one, other))
    return is_known and context(one) == context(other) and not (one.was_refused or other.was_refused)


def _relation(one: Action, other: Action) -> Relation:
    labels = [_control(each).label for each in (one, other)]
    return relate(*map(wording_of, labels)) if all(labels) else Relation.UNRELATED


def _is_reworded(one: Action, other: Action) -> bool:
    relation = _relation(one, other)
    if not (_are_alike(one, other) and relation >= Relation.SIMILAR):
        return False
    is_a_field = one.event.type in ENTRIES and _control(one).role != "radio"
    return (is_a_field or _presses_command(one)) and (relation == Relation.SAME or _never_coexist(one, other))


def _never_coexist(one: Action, other: Action) -> bool:
    return not any(
        fold(each.label) == fold(_control(action).label)
        for action, screen in ((one, other.before), (other, one.before))
        for each in screen.elements
    )


def _is_alone(action: Action) -> bool:
    return len(commands_beside(_control(action), action.before)) == 1


def _presses_command(action: Action) -> bool:
    element = _control(action)
    is_pressed = action.event.type == "click" and is_a_command(element) and element.landmark not in MENUS
    return is_pressed and action.has_effect and not only_navigates(action)
