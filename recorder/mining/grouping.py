"""Grouping of a log's stretches into tasks, by the fields that they fill and by what they write."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise, takewhile
from typing import Literal, NamedTuple

from recorder.mining.moves import Move

# A stretch that is too rare to be a usual way joins a task if it has this much in common with it.
LOOSE = 0.6
# Steps count for little where there are fields to go by.
WEIGHTS = {"field": 1, "ending": 1, "step": 0.15, "way": 0.1}
# The most usual ways of one task that another is compared with.
WAYS_COMPARED = 10

Stretch = Sequence[Move]


class Feature(NamedTuple):
    kind: Literal["field", "ending", "step", "way"]
    """A `way` leads to the work, and says little since tasks share it. A `step` is part of the work."""
    symbol: tuple[str, str]
    screen_key: str = ""


Shares = dict[Feature, float]
"""The share of some stretches that have each feature."""


@dataclass
class _Task:
    members: list[int] = field(default_factory=list)
    features: Counter[Feature] = field(default_factory=Counter)
    ways: list[Shares] = field(default_factory=list)

    @property
    def shares(self) -> Shares:
        return {each: count / len(self.members) for each, count in self.features.items()}


def group_by_task(stretches: Sequence[Stretch], sameness: float) -> list[int]:
    """Return a task number for each stretch. Tasks are numbered in order of first appearance."""
    endings, steady = _usual_endings(stretches), _steady_steps(stretches)
    ways: dict[frozenset[Feature], _Task] = defaultdict(_Task)
    for at, stretch in enumerate(stretches):
        features = set(_features(stretch, endings, steady))
        way = ways[frozenset([each for each in features if each.kind != "way"] or features)]
        way.members.append(at)
        way.features.update(features)
    tasks = _join_branches(_cluster(ways.values(), sameness), stretches)
    numbers = {at: number for number, members in enumerate(sorted(map(sorted, tasks))) for at in members}
    return [numbers[at] for at in range(len(stretches))]


def _usual_endings(stretches: Sequence[Stretch]) -> set[Hashable]:
    """Return the steps that mostly finish something, by their look or by being a stretch's last."""
    moves = [(move, move is stretch[-1]) for stretch in stretches for move in stretch]
    times = Counter(move.symbol for move, _ in moves)
    ends = Counter(
        move.symbol for move, is_last in moves if move.may_finish or (is_last and times[move.symbol] > 2)
    )
    return {symbol for symbol, count in ends.items() if 2 * count > times[symbol] and symbol[0] != "key"}


def _steady_steps(stretches: Sequence[Stretch]) -> set[Hashable]:
    """Return the steps that mostly come before or after the same other one, as stray clicks do not."""
    times = Counter(move.symbol for stretch in stretches for move in stretch)
    pairs = Counter((a.symbol, b.symbol) for stretch in stretches for a, b in pairwise(stretch))
    return {each for pair, count in pairs.items() for each in pair if count > 2 and 2 * count > times[each]}


def _features(stretch: Stretch, endings: set[Hashable], steady: set[Hashable]) -> Iterable[Feature]:
    # With no screens to tell two forms apart, the way to them has to.
    has_begun = not any(move.is_work for move in stretch) or len({move.screen_key for move in stretch}) == 1
    for move in stretch:
        has_begun |= move.is_work
        if move.is_work or move.symbol in endings:
            # Typing and pasting fill the same field.
            symbol = ("input", move.symbol[1]) if move.symbol[0] == "paste" else move.symbol
            yield Feature("field" if move.is_work else "ending", symbol, move.screen_key)
        else:
            is_a_step = has_begun and move.symbol in steady and not move.is_a_switch
            yield Feature("step" if is_a_step else "way", move.symbol)


def _cluster(ways: Iterable[_Task], sameness: float) -> list[list[int]]:
    """Let the commonest ways lead. A task's optional fields give it ways that are one field apart."""
    tasks: list[_Task] = []
    holders: dict[Feature, list[int]] = defaultdict(list)
    for way in sorted(ways, key=lambda each: -len(each.members)):
        own = way.shares
        telling = [each for each in own if each.kind in ("field", "ending")] or list(own)
        related = [tasks[at] for at in sorted({at for each in telling for at in holders[each]})]
        scored = [(_likeness(way, own, each, sameness), each) for each in related]
        score, task = max(scored, key=lambda each: each[0], default=(0, way))
        if not score:
            for each in own:
                holders[each].append(len(tasks))
            tasks.append(task := _Task())
        task.members += way.members
        task.features += way.features
        task.ways += [own][: WAYS_COMPARED - len(task.ways)] if len(way.members) > 1 or not task.ways else []
    return _merge_alike(tasks)


def _merge_alike(tasks: list[_Task]) -> list[list[int]]:
    """Merge tasks that end alike, and of which neither has two fields that the other goes without."""
    kept: dict[frozenset[Feature], list[_Task]] = defaultdict(list)
    for task in sorted(tasks, key=lambda each: -len(each.members)):
        own = task.shares
        peers = kept[
            frozenset(each for each, share in own.items() if each.kind == "ending" and share > 1 / 2)
        ]
        if same := next((each for each in peers[:WAYS_COMPARED] if _fill_the_same(own, each.shares)), None):
            same.members += task.members
            same.features += task.features
        else:
            peers.append(task)
    return [each.members for peers in kept.values() for each in peers]


def _fill_the_same(one: Shares, other: Shares) -> bool:
    shares = [sorted((one.get(each, 0), other.get(each, 0))) for each in one | other if each.kind == "field"]
    exclusive = sum(most > 0.8 and least < 0.15 for least, most in shares)
    return exclusive < min(2, sum(least > 1 / 2 for least, _ in shares)) and not _each_has_its_own(one, other)


def _each_has_its_own(one: Shares, other: Shares) -> bool:
    """Whether each nearly always has two steps of work that the other goes without."""
    return all(
        sum(each.kind != "way" and share > 0.8 and theirs.get(each, 0) < 0.15 for each, share in ours.items())
        > 1
        for ours, theirs in ((one, other), (other, one))
    )


def _likeness(way: _Task, own: Shares, task: _Task, sameness: float) -> float:
    """Return how like the task's nearest way this one is, or 0 if it is another task."""
    is_usual = len(way.members) > 2 and 10 * len(way.members) > len(task.members)
    if _each_has_its_own(own, task.shares):
        return 0
    scores = ((_similarity(own, other), other) for other in task.ways if not _compete(own, other))
    least = sameness if is_usual else LOOSE
    return max(
        (score for score, other in scores if score >= least or _are_a_field_apart(own, other)), default=0
    )


def _similarity(one: Shares, other: Shares) -> float:
    shared = sum(WEIGHTS[each.kind] * min(share, other.get(each, 0)) for each, share in one.items())
    return 2 * shared / sum(WEIGHTS[each.kind] * share for own in (one, other) for each, share in own.items())


def _compete(one: Shares, other: Shares) -> bool:
    """Whether they have no field in common, or each has an ending of its own, as Approve and Reject."""
    (fields, their_fields), (endings, their_endings) = (
        _of_kind("field", one, other),
        _of_kind("ending", one, other),
    )
    is_other_work = fields and their_fields and fields.isdisjoint(their_fields)
    return bool(is_other_work or (endings - their_endings and their_endings - endings))


def _are_a_field_apart(one: Shares, other: Shares) -> bool:
    (fields, their_fields), (endings, their_endings) = (
        _of_kind("field", one, other),
        _of_kind("ending", one, other),
    )
    return len(fields ^ their_fields) == 1 and bool(fields and their_fields) and endings == their_endings


def _of_kind(kind: str, *ways: Shares) -> list[set[Feature]]:
    return [{each for each in way if each.kind == kind} for way in ways]


class _Answer(NamedTuple):
    """What came of a task's first form."""

    screen_key: str
    is_a_form: bool
    """Whether the person went on to fill in fields without choosing anything."""
    was_loaded: bool


def _join_branches(tasks: list[list[int]], stretches: Sequence[Stretch]) -> list[list[int]]:
    """Join tasks that send the same form, and differ only because the app answered differently."""
    senders: dict[Hashable, list[tuple[int, _Answer, set[Hashable]]]] = defaultdict(list)
    for number, members in enumerate(tasks):
        forms = [found for at in members if (found := _first_form(stretches[at]))]
        if 2 * len(forms) > len(members):
            (((form, answer), _),) = Counter((form, answer) for form, answer, _ in forms).most_common(1)
            typed = Counter(value for *_, values in forms for value in values)
            constants = {value for value, count in typed.items() if count == len(forms) > 2}
            senders[form].append((number, answer, constants))
    leaders = list(range(len(tasks)))
    for own in senders.values():
        for (first, one, ours), (second, other, theirs) in combinations(own[:WAYS_COMPARED], 2):
            is_unseen = not one.screen_key.strip() and one.was_loaded and other.was_loaded
            # A command that is typed into a form chooses the task, and is no answer of the app's.
            is_chosen = bool(ours - theirs and theirs - ours)
            if (
                (one.is_a_form or other.is_a_form)
                and (one.screen_key != other.screen_key or is_unseen)
                and not is_chosen
            ):
                leaders[second] = leaders[first]
    joined: dict[int, list[int]] = defaultdict(list)
    for leader, members in zip(leaders, tasks, strict=True):
        joined[leader] += members
    return list(joined.values())


def _first_form(stretch: Stretch) -> tuple[Hashable, _Answer, set[Hashable]] | None:
    """Return the first form that the stretch sends before more work, what came of it, and its values."""
    start = next((at for at, move in enumerate(stretch) if move.is_work), len(stretch))
    fields = list(takewhile(lambda move: move.is_work, stretch[start:]))
    rest = stretch[start + len(fields) + 1 :]
    if not any(move.is_work for move in rest):
        return None
    button = stretch[start + len(fields)]
    then = next(move for move in rest if not move.is_a_switch)
    answer = _Answer(rest[0].screen_key, then.is_work, rest[0].symbol[0] == "navigate")
    values: set[Hashable] = {(move.symbol, move.value) for move in fields if move.value}
    return (frozenset(move.symbol for move in fields), button.step), answer, values
