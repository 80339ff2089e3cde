"""Segmentation of a recording into tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress, groupby, pairwise
from typing import NamedTuple

from recorder.mining.actions import Action
from recorder.mining.boundaries import find_boundaries
from recorder.mining.boundary_overrides import apply_overrides
from recorder.mining.grouping import group_by_task
from recorder.mining.home_screens import cut_at_home
from recorder.mining.moves import Move, to_moves
from recorder.mining.stages import join_stages
from recorder.mining.untangling import Places, untangle, without_abandoned
from recorder.mining.weights import Weights

# Each round can join two stages of a task.
ROUNDS = 6


class Segment(NamedTuple):
    places: Places
    """The indexes of its actions. They have gaps where it was interrupted."""
    task: int


def segment(
    actions: Sequence[Action], overrides: Mapping[str, bool] | None = None, weights: Weights | None = None
) -> list[Segment]:
    """Return the tasks' segments in order. `overrides` has, by seam, whether editors want a cut there."""
    moves, weights = to_moves(actions), weights or Weights()
    stretches = _cut_by_recurrence(moves, weights)
    if any(action.screen_key for action in actions) and not _has_several_tasks(stretches, moves, weights):
        stretches = [list(each) for each in cut_at_home(actions)]
    if overrides:
        stretches = apply_overrides(stretches, moves, overrides)
    return list(map(Segment, stretches, _tasks(stretches, moves, weights)))


def runs_of(places: Sequence[int]) -> list[range]:
    """Return the unbroken stretches of these places."""
    runs = (list(run) for _, run in groupby(enumerate(places), lambda each: each[1] - each[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in runs]


def _cut_by_recurrence(moves: list[Move], weights: Weights) -> list[Places]:
    starts = sorted({_include_switches(each, moves) for each in find_boundaries(moves, weights)})
    stretches = [list(range(*each)) for each in pairwise([0, *starts, len(moves)]) if moves]
    stretches = _join_all_stages(stretches, moves, weights)
    stretches = untangle(stretches, _tasks(stretches, moves, weights), moves)
    stretches = _join_all_stages(_without_idle(stretches, moves, weights), moves, weights)
    return without_abandoned(stretches, _tasks(stretches, moves, weights), moves)


def _include_switches(start: int, moves: list[Move]) -> int:
    """Move a task's start back over tab switches and navigation, which always belong to the next task."""
    while start > 1 and moves[start - 1].is_a_switch:
        start -= 1
    return start


def _join_all_stages(stretches: list[Places], moves: list[Move], weights: Weights) -> list[Places]:
    for _ in range(ROUNDS):
        joined = join_stages(stretches, _tasks(stretches, moves, weights), moves)
        if len(joined) == len(stretches):
            break
        stretches = joined
    return stretches


def _without_idle(stretches: list[Places], moves: list[Move], weights: Weights) -> list[Places]:
    """Drop the stretches that do no work, unless they look the same thing up again and again."""
    tasks = _tasks(stretches, moves, weights)
    times, working = Counter(tasks), [_does_work(each, moves) for each in stretches]
    # The first steps of a task that someone gave up are no lookup.
    steps = Counter(moves[at].symbol for each in compress(stretches, working) for at in each[:-1])
    return [
        each
        for each, task, does_work in zip(stretches, tasks, working, strict=True)
        if does_work
        or (len(each) > 2 and times[task] > 1 and steps[moves[each[-1]].symbol] < times[task] / 2)
    ]


def _has_several_tasks(stretches: list[Places], moves: list[Move], weights: Weights) -> bool:
    """Whether one piece of work was done twice, or two were finished with a fresh start between them."""
    working = [each for each in stretches if _does_work(each, moves)]
    tasks = _tasks(working, moves, weights)
    finished = [
        each
        for each in working
        if any(moves[at].is_work for at in each) and any(moves[at].may_finish for at in each)
    ]
    return len(set(tasks)) < len(tasks) or any(moves[each[0]].starts_afresh for each in finished[1:])


def _does_work(stretch: Places, moves: list[Move]) -> bool:
    return any(moves[at].is_work or moves[at].may_finish for at in stretch)


def _tasks(stretches: list[Places], moves: list[Move], weights: Weights) -> list[int]:
    return group_by_task([[moves[at] for at in each] for each in stretches], weights.sameness)
