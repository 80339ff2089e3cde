"""Detection of where one task ends and the next begins, from what recurs in the log.

Within a task, each step leads to its own few next steps. At its end, any task may follow. So some steps can
end a task and some can begin one, and the log is cut wherever one of each meet. The two sets are chosen to
give the shortest description of the log. What a step looks like decides only where the log does not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import lgamma, log
from statistics import fmean

import numpy as np

from recorder.mining.moves import Move
from recorder.mining.weights import Weights

# A pair of steps that comes again within this many has come again in one task, unless the log is cut between.
LONGEST_TASK = 80
# The nats that it takes to say that a step ends a task.
ENDING = 0.7
END, START = 0, 1

Flag = tuple[int, int]
"""END or START, and the number of a step."""


def find_boundaries(moves: Sequence[Move], weights: Weights) -> list[int]:
    """Return the index of each task's first move, except for the first task."""
    model = _Model(moves, weights)
    looks = {flag for flag, odds in model.odds.items() if odds >= 0}
    tried = [model.improve(flags) for flags in (looks, model.around(START, 0), model.around(END, -1))]
    _, best = min(tried, key=lambda each: each[0])
    # One cut too many is joined again as a stage, so whatever looks like an end or a fresh start may be one.
    best |= {flag for flag in looks if model.is_usual(flag[1]) and (flag[0] == END or model.odds[flag] >= 2)}
    return [
        at for at, (a, b) in enumerate(pairwise(model.steps), 1) if (END, a) in best and (START, b) in best
    ]


class _Model:
    """The length of the log's description, in nats, kept up to date as flags are set and cleared."""

    def __init__(self, moves: Sequence[Move], weights: Weights) -> None:
        numbers: dict[object, int] = {}
        self.steps = [numbers.setdefault(each.symbol, len(numbers)) for each in moves]
        self._times, self._weights = Counter(self.steps), weights
        self._pairs = Counter(pairwise(self.steps))
        self._pairs_of: dict[Flag, list[tuple[int, int]]] = defaultdict(list)
        for pair in self._pairs:
            self._pairs_of[END, pair[0]].append(pair)
            self._pairs_of[START, pair[1]].append(pair)
        self.odds = self._odds(moves)
        # A step that was done once shows nothing, so its look decides.
        self._free = [flag for flag in self.odds if self._times[flag[1]] > 1]
        self._fixed = {
            flag for flag, odds in self.odds.items() if self._times[flag[1]] == 1 and odds > (0, -1)[flag[0]]
        }
        self._hints = defaultdict[tuple[int, int], float](float)
        for pair, (last, move) in zip(pairwise(self.steps), pairwise(moves), strict=True):
            self._hints[pair] += (
                move.follows_a_pause
                - move.carries
                + min(0, last.end_odds + move.start_odds + 2) * weights.each_cut
                + weights.bonus * (not last.is_work)
            )
        self._repeats, count = _repeats_across(self.steps, moves)
        self._cuts_in_repeat = np.zeros(count, np.int32)
        self._flags: set[Flag] = set()
        self._ends, self._starts, self._cuts, self._length = Counter[int](), Counter[int](), 0, 0.0

    def is_usual(self, step: int) -> bool:
        return self._times[step] > 1

    def around(self, side: int, at: int) -> set[Flag]:
        """Return the flags that cut the log wherever its first or its last step comes again."""
        pairs = (pair for step in self.steps[at:][:1] for pair in self._pairs_of[side, step])
        return {flag for first, second in pairs for flag in ((END, first), (START, second))}

    def improve(self, flags: set[Flag]) -> tuple[float, set[Flag]]:
        """Change one flag or two at a time, for as long as that shortens the description."""
        self._toggle(sorted(self._flags ^ (flags.intersection(self._free) | self._fixed)))
        usual = [pair for pair, times in self._pairs.items() if times > 1]
        changes = [[flag] for flag in self._free] + [[(END, a), (START, b)] for a, b in usual]
        # These move a task's end or its start by one step.
        changes += [[(side, a), (side, b)] for a, b in usual if a != b for side in (END, START)]
        changes += [self._shift(a, b) for a, b in usual if a != b]
        has_improved = True
        while has_improved:
            has_improved = False
            for change in changes:
                before = self._length
                self._toggle(change)
                if self._length < before - 1e-6:
                    has_improved = True
                else:
                    self._toggle(change)
        return self._length, set(self._flags)

    def _shift(self, first: int, second: int) -> list[Flag]:
        """Return the flags that pass a step between the end of tasks and their start."""
        return [(END, first), (END, second), (START, second)]

    def _odds(self, moves: Sequence[Move]) -> dict[Flag, float]:
        seen = defaultdict(list)
        for step, move in zip(self.steps, moves, strict=True):
            seen[END, step].append(move.end_odds)
            seen[START, step].append(move.start_odds)
        odds = {
            flag: fmean(own) * self._weights.looks * (1 + log(len(own)) / 2) for flag, own in seen.items()
        }
        for flag in [(START, self.steps[0]), (END, self.steps[-1])] if moves else []:
            odds[flag] += self._weights.edges * (1 + log(self._times[flag[1]]))
        return odds

    def _toggle(self, flags: Iterable[Flag]) -> None:
        for flag in flags:
            sign = -1 if flag in self._flags else 1
            self._flags ^= {flag}
            is_a_task_alone = (START - flag[0], flag[1]) in self._flags
            self._length -= sign * (self.odds[flag] - is_a_task_alone * self._times[flag[1]] * ENDING)
            for pair in self._pairs_of[flag]:
                if ((START, pair[1]) if flag[0] == END else (END, pair[0])) in self._flags:
                    self._cut(pair, sign)

    def _cut(self, pair: tuple[int, int], sign: int) -> None:
        """Cut between every such pair of steps or, with a sign of -1, join them again."""
        (first, second), times = pair, self._pairs[pair]
        self._length -= sign * self._hints[pair]
        if (repeats := self._repeats.get(pair)) is not None:
            cuts = self._cuts_in_repeat[repeats]
            self._cuts_in_repeat[repeats] = cuts + sign
            self._length -= sign * self._weights.repeats * np.count_nonzero(cuts == (sign < 0))
        if self._times[first] > 1 and self._times[second] > 1:
            self._length -= sign * self._naming(second, times) + self._of_cuts(first, second)
            self._ends[first] += sign * times
            self._starts[second] += sign * times
            self._cuts += sign * times
            self._length += self._of_cuts(first, second)

    def _of_cuts(self, end: int, start: int) -> float:
        """Return the nats that say how often one step ends a task, and how often another begins one."""
        return (
            lgamma(self._cuts + 1)
            + self._naming(start, self._starts[start])
            + (ENDING - lgamma(ends) if (ends := self._ends[end]) else 0)
        )

    def _naming(self, step: int, times: int) -> float:
        """Return the nats for a step that comes so often in one place, in a Chinese restaurant process."""
        return log(len(self.steps) / self._times[step]) - lgamma(times) if times else 0


def _repeats_across(
    steps: Sequence[int], moves: Sequence[Move]
) -> tuple[dict[tuple[int, int], np.ndarray], int]:
    """Number the stretches after which a pair of steps comes again. Return those that each pair lies in."""
    pairs, last = list(pairwise(steps)), dict[tuple[int, int], int]()
    found: dict[tuple[int, int], list[int]] = defaultdict(list)
    count, may_end = 0, -1
    for at, pair in enumerate(pairs):
        # Filling in one line after another is no new task.
        if 1 < at - last.get(pair, -LONGEST_TASK) < LONGEST_TASK and may_end >= last[pair]:
            for each in set(pairs[last[pair] : at]):
                found[each].append(count)
            count += 1
        last[pair], may_end = at, may_end if moves[at].is_work else at
    return {pair: np.array(own) for pair, own in found.items()}, count
