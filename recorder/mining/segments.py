"""Cuts a recording into segments, and says which of them are the same task."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.screen.events import MOVES
from recorder.mining.actions import Action
from recorder.mining.boundaries import boundaries
from recorder.mining.boundary_overrides import as_ruled
from recorder.mining.grouping import group
from recorder.mining.home_screens import cut_at_home
from recorder.mining.moves import Move, moves_of

# With fewer performances of a task, there is no telling its usual steps from stray ones.
ENOUGH = 3
# A usual step is worth reaching back past three stray ones for.
STRAY = 0.3


class Segment(NamedTuple):
    start: int
    end: int
    """Exclusive."""
    task: int


def segment(actions: Sequence[Action], rulings: Mapping[str, bool] | None = None) -> list[Segment]:
    """In order. What belongs to no task is in no segment. `rulings` say at which seams editors want a cut."""
    moves = moves_of(actions)
    starts = sorted({_with_the_way_there(each, moves) for each in boundaries(moves)})
    has_screens = any(action.place for action in actions)
    if has_screens and not _shows_where_tasks_end(moves, starts):
        stretches = cut_at_home(actions)
    else:
        stretches = _tidied([range(*each) for each in pairwise([0, *starts, len(moves)])], moves)
    if rulings:
        stretches = as_ruled(stretches, moves, rulings)
    return [
        Segment(each.start, each.stop, task)
        for each, task in zip(stretches, _tasks(stretches, moves), strict=True)
    ]


def _with_the_way_there(start: int, moves: list[Move]) -> int:
    """Going to another tab or address begins the next task, however often it has followed this one."""
    while start > 1 and moves[start - 1].control[0] in MOVES:
        start -= 1
    return start


def _shows_where_tasks_end(moves: list[Move], starts: list[int]) -> bool:
    """Whether one piece of work was finished twice, or two with a setting out between them."""
    finished, has_worked = dict[int, Hashable](), False
    for at, move in enumerate(moves):
        if move.may_finish and has_worked:
            finished[at] = move.step
        has_worked = move.is_work or (has_worked and not move.may_finish)
    between = range(min(finished, default=0), max(finished, default=0))
    is_repeated = len(set(finished.values())) < len(finished)
    return is_repeated or any(moves[at].sets_out and at in between for at in starts)


def _tasks(stretches: list[range], moves: list[Move]) -> list[int]:
    return group([moves[each.start : each.stop] for each in stretches])


def _tidied(stretches: list[range], moves: list[Move]) -> list[range]:
    tasks = _tasks(stretches, moves)
    counts, usage = Counter(tasks), defaultdict[int, Counter[Hashable]](Counter)
    for stretch, task in zip(stretches, tasks, strict=True):
        usage[task].update({moves[at].control for at in stretch})
    usual = {task: {each for each, n in usage[task].items() if 2 * n >= counts[task]} for task in counts}

    parts: list[range] = []
    for stretch, task in zip(stretches, tasks, strict=True):
        start = _true_start(stretch, moves, usual[task]) if counts[task] >= ENOUGH else stretch.start
        parts += filter(None, [range(stretch.start, start), range(start, stretch.stop)])
    tasks = _tasks(parts, moves)
    counts = Counter(tasks)
    return [each for each, task in zip(parts, tasks, strict=True) if _is_a_task(each, moves, counts[task])]


def _true_start(stretch: range, moves: list[Move], usual: set[Hashable]) -> int:
    """The start that takes in the most of the task's usual steps and the fewest others."""
    best, score, seen = (0.0, stretch.start), 0.0, set()
    for at in reversed(stretch):
        move = moves[at]
        score += 1 if move.control in usual and (move.is_work or move.control not in seen) else -STRAY
        seen.add(move.control)
        best = max(best, (score, at))
    # It may begin by going to its app, or with one step done several times.
    start = best[1]
    while start > stretch.start and (
        moves[start - 1].control[0] in MOVES or moves[start - 1].step == moves[start].step
    ):
        start -= 1
    return start


def _is_a_task(stretch: range, moves: list[Move], performances: int) -> bool:
    has_effect = any(moves[at].is_work or moves[at].may_finish for at in stretch)
    return has_effect or (len(stretch) > 2 and performances > 1)
