"""Detection of where one task ends and the next begins.

Any action that may finish a task is a candidate, and repetition decides. A step that only ever follows that
action belongs to the same task. A step that follows many different actions begins a new one.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from recorder.mining.moves import Move

# The share that counts as "always", since people deviate.
ALWAYS = 0.85
# A pattern is ignored if chance would produce it with a higher probability than this.
CHANCE = 0.1
# The number of irrelevant actions in a row that are tolerated.
MAX_STRAYS = 1


def find_boundaries(moves: Sequence[Move]) -> list[int]:
    """Return the index of each task's first move, except for the first task."""
    statistics = _Statistics(moves)
    next_starts = {end: statistics.next_start(end) for end in statistics.ends}
    starts = Counter(moves[at].step for at in next_starts.values() if at is not None and at < len(moves))
    goes_on = Counter(moves[end].step for end, at in next_starts.items() if at is None)

    found = []
    for (previous, end), at in zip(pairwise([-1, *statistics.ends]), next_starts.values(), strict=True):
        if at is None or at == len(moves):
            continue
        finish, step = moves[end].step, moves[at].step
        elsewhere = statistics.steps[step].total() - starts[step]
        is_midway = elsewhere > 1 and 3 * elsewhere > statistics.steps[step].total()
        # A repeated step begins the next record, unless the finish is usually only a stage, like signing in.
        begins_again = any(move.step == step for move in moves[previous + 1 : end])
        is_a_stage = 2 * goes_on[finish] > statistics.finishes[finish]
        if not is_midway or not (is_a_stage or (moves[at].is_work and not begins_again)):
            found.append(at)
    return sorted({*found, *_starts_after_lookups(moves, statistics.ends, set(found))})


def _starts_after_lookups(moves: Sequence[Move], ends: list[int], starts: set[int]) -> Iterator[int]:
    """Yield the starts of tasks that follow a lookup, which has no finishing action of its own."""
    # A lookup ends at a fresh start, unless what follows is nearly always the same task.
    finishes = [*(moves[end].step for end in ends), None]
    totals, openings = Counter(finishes), {moves[at].control for at in (0, *starts) if moves}
    leads_to: dict[Hashable, dict[int, int]] = defaultdict(dict)
    read_only = 0
    for at, move in enumerate(moves):
        if at in starts:
            read_only = 0
        starts_afresh = move.navigates or (move.follows_a_pause and move.control in openings)
        if starts_afresh and read_only >= 2 and not moves[at - 1].navigates:
            leads_to[moves[at - 1].control][at] = bisect_left(ends, at)
            read_only = 0
        read_only = -len(moves) if move.is_work or move.may_finish else read_only + 1
    for cases in leads_to.values():
        ((finish, count),) = Counter(finishes[each] for each in set(cases.values())).most_common(1)
        if finish is None or count < ALWAYS * max(len(cases), totals[finish]):
            yield from cases


class _Statistics:
    """Counts of the finishing actions that each step and each control came after."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = moves
        # Adjacent finishing actions, such as "Delete" and its "Yes", count as one.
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
        """Return where the next task starts, or None if this one continues to another finishing action."""
        moves, finish = self.moves, self.moves[end].step
        at = end + 1
        for ahead in range(at, len(moves)):
            if self._continues(finish, moves[ahead]):
                if moves[ahead].is_work or moves[ahead].may_finish:
                    return None
                at = ahead + 1
            elif ahead - at >= MAX_STRAYS or moves[ahead].is_work or self._opens(moves[ahead]):
                break
        while at < len(moves) and self._is_cleanup(finish, moves[at]):
            at += 1
        is_the_only_task = self._share(finish) >= ALWAYS
        return end + 1 if is_the_only_task and at < len(moves) and not self._opens(moves[at]) else at

    def _continues(self, finish: Hashable, move: Move) -> bool:
        after = self.controls[move.control]
        is_no_coincidence = self._share(finish) ** (after[finish] - 1) < CHANCE
        return is_no_coincidence and after[finish] >= ALWAYS * after.total() and not self._opens(move)

    def _is_cleanup(self, finish: Hashable, move: Move) -> bool:
        """Whether the move usually trails this finish, like "Add another" on a confirmation page."""
        after = self.steps[move.step]
        most = max(after.total(), self.finishes[finish] - 1)
        is_usual = after[finish] > 1 and after[finish] >= ALWAYS * most
        return is_usual and not (move.is_work or move.may_finish or self._opens(move))

    def _opens(self, move: Move) -> bool:
        """Whether the move may begin a task: a fresh start, or the recording's first control again."""
        return move.starts_afresh or move.control == self.moves[0].control

    def _share(self, finish: Hashable) -> float:
        return self.finishes[finish] / len(self.ends)
