"""
Where one task ends and the next begins.

Any action that may finish a task is a candidate. Repetition then decides: what only ever follows that action
belongs to the same task, and a task begins with a step that follows all sorts of things.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from recorder.mining.moves import Move

# The share that counts as always, since people stray.
ALWAYS = 0.85
# What coincidence would bring about more often than this shows nothing.
CHANCE = 0.1
# So many actions in a row may be beside the point.
STRAYS = 1


def boundaries(moves: Sequence[Move]) -> list[int]:
    """The index of each task's first move, but for the first task's."""
    habits = _Habits(moves)
    landings = {end: habits.next_start(end) for end in habits.ends}
    starts = Counter(moves[at].step for at in landings.values() if at is not None and at < len(moves))
    goes_on = Counter(moves[end].step for end, at in landings.items() if at is None)

    found = []
    for (previous, end), at in zip(pairwise([-1, *habits.ends]), landings.values(), strict=True):
        if at is None or at == len(moves):
            continue
        finish, step = moves[end].step, moves[at].step
        elsewhere = habits.steps[step].total() - starts[step]
        is_midway = elsewhere > 1 and 3 * elsewhere > habits.steps[step].total()
        # Doing a step again begins the next record, unless the finish is mostly a stage, as signing in is.
        begins_again = any(move.step == step for move in moves[previous + 1 : end])
        is_a_stage = 2 * goes_on[finish] > habits.finishes[finish]
        if not is_midway or not (is_a_stage or (moves[at].is_work and not begins_again)):
            found.append(at)
    return sorted({*found, *_after_looking(moves, habits.ends, set(found))})


def _after_looking(moves: Sequence[Move], ends: list[int], starts: set[int]) -> Iterator[int]:
    """No action finishes looking something up. It ends by setting out, if not always for one task."""
    finishes = [*(moves[end].step for end in ends), None]
    totals, openings = Counter(finishes), {moves[at].control for at in (0, *starts) if moves}
    leads_to: dict[Hashable, dict[int, int]] = defaultdict(dict)
    looked = 0
    for at, move in enumerate(moves):
        if at in starts:
            looked = 0
        sets_out = move.navigates or (move.follows_a_pause and move.control in openings)
        if sets_out and looked >= 2 and not moves[at - 1].navigates:
            leads_to[moves[at - 1].control][at] = bisect_left(ends, at)
            looked = 0
        looked = -len(moves) if move.is_work or move.may_finish else looked + 1
    for cases in leads_to.values():
        ((finish, count),) = Counter(finishes[each] for each in set(cases.values())).most_common(1)
        if finish is None or count < ALWAYS * max(len(cases), totals[finish]):
            yield from cases


class _Habits:
    """For each step, which finishing actions it came after."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = moves
        # "Delete" and its "Yes" are one.
        finishing = {at for at, move in enumerate(moves) if move.may_finish}
        self.ends = sorted(at for at in finishing if at + 1 not in finishing)
        self.finishes: Counter[Hashable] = Counter(moves[end].step for end in self.ends)
        self.steps: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self.controls: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for end, stop in zip([-1, *self.ends], [*self.ends, len(moves) - 1], strict=True):
            stretch, finish = moves[end + 1 : stop + 1], moves[end].step if end >= 0 else None
            for step in {move.step for move in stretch}:
                self.steps[step][finish] += 1
            for control in {move.control for move in stretch}:
                self.controls[control][finish] += 1

    def next_start(self, end: int) -> int | None:
        """None if the task goes on to another finishing action."""
        moves, finish = self.moves, self.moves[end].step
        at = end + 1
        for ahead in range(at, len(moves)):
            if self._continues(finish, moves[ahead]):
                if moves[ahead].is_work or moves[ahead].may_finish:
                    return None
                at = ahead + 1
            elif ahead - at >= STRAYS or moves[ahead].is_work or self._opens(moves[ahead]):
                break
        while at < len(moves) and self._tidies_up(finish, moves[at]):
            at += 1
        is_the_only_task = self._share(finish) >= ALWAYS
        return end + 1 if is_the_only_task and at < len(moves) and not self._opens(moves[at]) else at

    def _continues(self, finish: Hashable, move: Move) -> bool:
        after = self.controls[move.control]
        is_no_coincidence = self._share(finish) ** (after[finish] - 1) < CHANCE
        return is_no_coincidence and after[finish] >= ALWAYS * after.total() and not self._opens(move)

    def _tidies_up(self, finish: Hashable, move: Move) -> bool:
        """Such as "Add another" on the page that says thank you. Other tasks may end the same way."""
        after = self.steps[move.step]
        is_usual = after[finish] > 1 and after[finish] >= ALWAYS * max(
            after.total(), self.finishes[finish] - 1
        )
        return is_usual and not (move.is_work or move.may_finish or self._opens(move))

    def _opens(self, move: Move) -> bool:
        """The recording's first action began a task, and may begin others."""
        return move.sets_out or move.control == self.moves[0].control

    def _share(self, finish: Hashable) -> float:
        return self.finishes[finish] / len(self.ends)
