"""Separation of a task from what it is mixed with: a detour before it, or another task in another tab."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import log
from statistics import mode

from core.screen.events import MOVES
from recorder.mining.moves import Move, Symbol

# With fewer occurrences of a task, its usual steps cannot be told from stray ones.
MIN_OCCURRENCES = 3
# A stretch is a whole occurrence if it has this share of the task's usual steps.
WHOLE = 0.8
# The nats that it costs to turn to another task, at a change of tab and elsewhere.
SWITCH, LEAP = 1.5, 5
# The chance of a step in a task that never has it, and outside of all tasks.
STRAY, OUTSIDE = 0.003, 0.03
# How many other stretches may come between two pieces of one occurrence.
MAX_BETWEEN = 3

Places = list[int]


@dataclass(frozen=True, eq=False)
class Habit:
    """How a task is usually done."""

    occurrences: Sequence[Sequence[Move]]

    @cached_property
    def shares(self) -> dict[Symbol, float]:
        counts = Counter(each for own in self.occurrences for each in {move.symbol for move in own})
        return {each: count / len(self.occurrences) for each, count in counts.items() if count > 1}

    @cached_property
    def usual(self) -> set[Symbol]:
        return {each for each, share in self.shares.items() if share > 1 / 2}

    @cached_property
    def work(self) -> set[Symbol]:
        return self.usual & {
            move.symbol for own in self.occurrences for move in own if move.is_work or move.may_finish
        }

    @cached_property
    def twice(self) -> set[Symbol]:
        """The steps that usually come more than once."""
        counts = Counter(
            each
            for own in self.occurrences
            for each, n in Counter(move.symbol for move in own).items()
            if n > 1
        )
        return {each for each, count in counts.items() if 2 * count > len(self.occurrences)}

    @cached_property
    def last(self) -> Symbol | None:
        return mode(
            next((move.symbol for move in own[::-1] if move.symbol in self.usual), None)
            for own in self.occurrences
        )

    @cached_property
    def is_always_finished(self) -> bool:
        """Whether the task ends with the same visible finish, but for two occurrences or one in five."""
        finished = sum(
            any(move.may_finish and move.symbol == self.last for move in own) for own in self.occurrences
        )
        return finished >= max(MIN_OCCURRENCES, min(len(self.occurrences) - 2, WHOLE * len(self.occurrences)))

    def is_done_by(self, symbols: set[Symbol]) -> bool:
        needed = self.work or self.usual
        has_most_steps = 2 * len(self.usual & symbols) > len(self.usual)
        return has_most_steps and len(needed & symbols) >= WHOLE * len(needed)


def habits_of(stretches: Sequence[Places], tasks: Sequence[int], moves: Sequence[Move]) -> dict[int, Habit]:
    members = defaultdict(list)
    for stretch, task in zip(stretches, tasks, strict=True):
        members[task].append([moves[at] for at in stretch])
    return {task: Habit(own) for task, own in members.items() if len(own) >= MIN_OCCURRENCES}


def untangle(stretches: Sequence[Places], tasks: Sequence[int], moves: Sequence[Move]) -> list[Places]:
    """Take whole occurrences out of the stretches, and join the pieces of those that were interrupted."""
    habits = habits_of(stretches, tasks, moves)
    pieces = [
        piece
        for stretch, task in zip(stretches, tasks, strict=True)
        for piece in _separate(stretch, habits.get(task), habits, moves)
    ]
    return _join_pieces(sorted(pieces), list(habits.values()), moves)


def without_abandoned(
    stretches: Sequence[Places], tasks: Sequence[int], moves: Sequence[Move]
) -> list[Places]:
    """Drop the stretches that begin a task as usual, and stop before anything that could finish it."""
    habits = [each for each in habits_of(stretches, tasks, moves).values() if each.is_always_finished]

    def is_abandoned(own: Sequence[Move]) -> bool:
        symbols = {each.symbol for each in own if not each.is_a_switch}
        return not any(each.may_finish for each in own) and any(
            symbols <= each.shares.keys() and each.last not in symbols for each in habits
        )

    return [each for each in stretches if not is_abandoned([moves[at] for at in each])]


def _separate(
    stretch: Places, own: Habit | None, habits: dict[int, Habit], moves: Sequence[Move]
) -> Iterator[Places]:
    symbols = {moves[at].symbol for at in stretch}
    left, held = set(symbols), []
    for habit in sorted(habits.values(), key=lambda each: (each is not own, -len(each.usual))):
        if habit.is_done_by(symbols) and len(habit.usual & left) > 1:
            held.append(habit)
            left -= habit.shares.keys()
    # What is left may be a piece of a task that was interrupted.
    begun = [each for each in habits.values() if len(each.usual & left) > 1]
    owners = (
        _likeliest_owners([moves[at] for at in stretch], [*held, *begun])
        if held and (left or held[1:])
        else [None] * len(stretch)
    )
    parts: dict[object, Places] = defaultdict(list)
    for number, (owner, run) in enumerate(groupby(zip(owners, stretch, strict=True), lambda each: each[0])):
        parts[owner if owner in held else number] += [at for _, at in run]
    for owner, part in parts.items():
        doer = owner if isinstance(owner, Habit) else held[0] if held and len(parts) == 1 else None
        yield from _split_at_edges(part, doer, moves) if doer else [part]


def _split_at_edges(stretch: Places, habit: Habit, moves: Sequence[Move]) -> list[Places]:
    """Split off what comes before a whole occurrence's usual first step, or after its last."""
    symbols = [moves[at].symbol for at in stretch]
    usual = habit.usual & {moves[at].symbol for at in stretch if not moves[at].is_a_switch}
    lasts: dict[Symbol | None, int] = {each: at for at, each in enumerate(symbols) if each in usual}
    start = first = min(lasts.values(), default=0)
    while start and moves[stretch[start - 1]].is_a_switch:
        start -= 1
    begins_anew = start < first or len(usual) == sum(each[0] not in MOVES for each in habit.usual)
    start = (
        start if start > 1 and begins_anew and not any(each in habit.twice for each in symbols[:start]) else 0
    )
    stop = lasts.get(habit.last, len(symbols)) + 1
    stop = stop if len(symbols) - stop > 1 and habit.is_done_by(set(symbols[start:stop])) else len(symbols)
    return list(filter(None, [stretch[:start], stretch[start:stop], stretch[stop:]]))


def _likeliest_owners(moves: Sequence[Move], habits: Sequence[Habit]) -> list[Habit | None]:
    """Give each move to one of the tasks or to none, by the Viterbi algorithm."""
    owners, costs, trail = [*habits, None], [0.0] * (len(habits) + 1), []
    for last, move in zip([None, *moves], moves, strict=False):
        is_a_seam = (
            last and not last.is_a_switch and (move.is_a_switch or move.start_odds + last.end_odds > 0)
        )
        change = SWITCH if is_a_seam else LEAP
        best = min(range(len(owners)), key=costs.__getitem__)
        trail.append([at if cost <= costs[best] + change else best for at, cost in enumerate(costs)])
        chances = [
            1 if move.is_a_switch else each.shares.get(move.symbol, STRAY) if each else OUTSIDE
            for each in owners
        ]
        costs = [
            min(cost, costs[best] + change) - log(chance) for cost, chance in zip(costs, chances, strict=True)
        ]
    at, found = min(range(len(owners)), key=costs.__getitem__), []
    for sources in reversed(trail):
        found.append(owners[at])
        at = sources[at]
    return found[::-1]


def _join_pieces(pieces: Sequence[Places], habits: Sequence[Habit], moves: Sequence[Move]) -> list[Places]:
    def symbols(places: Places) -> set[Symbol]:
        return {moves[at].symbol for at in places if not moves[at].is_a_switch}

    def is_whole(places: Places) -> bool:
        own = symbols(places)
        return any(each.is_done_by(own) for each in habits)

    def completes(head: Places, tail: Places) -> bool:
        first, second = symbols(head), symbols(tail)
        return any(
            each.is_done_by(first | second)
            and all(
                2 * len(part & each.shares.keys()) > len(part) and not each.is_done_by(part)
                for part in (first, second)
            )
            and len(first & second & each.usual) <= 1
            for each in habits
        )

    found: list[Places] = []
    for piece in pieces:
        recent = (
            each
            for each in reversed(found[-MAX_BETWEEN - 1 :])
            if not (is_whole(each) and is_whole(piece)) and completes(each, piece)
        )
        if head := next(recent, None):
            head[:] = sorted(head + piece)
        else:
            found.append(list(piece))
    return found
