"""Segmentation of a recording into tasks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.screen.events import MOVES
from recorder.mining.actions import Action
from recorder.mining.boundaries import find_boundaries
from recorder.mining.boundary_overrides import apply_overrides
from recorder.mining.grouping import group_by_task
from recorder.mining.home_screens import cut_at_home
from recorder.mining.moves import Move, to_moves

# With fewer occurrences of a task, its usual steps cannot be told from stray ones.
MIN_OCCURRENCES = 3
# A usual step scores 1, so a task's start moves back past up to three stray steps to include it.
STRAY_PENALTY = 0.3


class Segment(NamedTuple):
    start: int
    end: int
    """Exclusive."""
    task: int


def segment(actions: Sequence[Action], overrides: Mapping[str, bool] | None = None) -> list[Segment]:
    """Return the tasks' segments in order. `overrides` has, by seam, whether editors want a cut there."""
    moves = to_moves(actions)
    starts = sorted({_include_navigation(each, moves) for each in find_boundaries(moves)})
    has_screens = any(action.screen_key for action in actions)
    if has_screens and not _has_clear_boundaries(moves, starts):
        stretches = cut_at_home(actions)
    else:
        stretches = _trim([range(*each) for each in pairwise([0, *starts, len(moves)])], moves)
    if overrides:
        stretches = apply_overrides(stretches, moves, overrides)
    tasks = _tasks(stretches, moves)
    return [Segment(each.start, each.stop, task) for each, task in zip(stretches, tasks, strict=True)]


def _include_navigation(start: int, moves: list[Move]) -> int:
    """Move a task's start back over tab switches and navigation, which always belong to the next task."""
    while start > 1 and moves[start - 1].control[0] in MOVES:
        start -= 1
    return start


def _has_clear_boundaries(moves: list[Move], starts: list[int]) -> bool:
    """Whether one piece of work was finished twice, or two were finished with a fresh start between them."""
    finished, has_worked = dict[int, Hashable](), False
    for at, move in enumerate(moves):
        if move.may_finish and has_worked:
            finished[at] = move.step
        has_worked = move.is_work or (has_worked and not move.may_finish)
    between = range(min(finished, default=0), max(finished, default=0))
    is_repeated = len(set(finished.values())) < len(finished)
    return is_repeated or any(moves[at].starts_afresh and at in between for at in starts)


def _tasks(stretches: list[range], moves: list[Move]) -> list[int]:
    return group_by_task([moves[each.start : each.stop] for each in stretches])


def _trim(stretches: list[range], moves: list[Move]) -> list[range]:
    tasks = _tasks(stretches, moves)
    counts, usage = Counter(tasks), defaultdict[int, Counter[Hashable]](Counter)
    for stretch, task in zip(stretches, tasks, strict=True):
        usage[task].update({moves[at].control for at in stretch})
    usual = {task: {each for each, n in usage[task].items() if 2 * n >= counts[task]} for task in counts}

    parts: list[range] = []
    for stretch, task in zip(stretches, tasks, strict=True):
        start = _best_start(stretch, moves, usual[task]) if counts[task] >= MIN_OCCURRENCES else stretch.start
        parts += filter(None, [range(stretch.start, start), range(start, stretch.stop)])
    tasks = _tasks(parts, moves)
    counts = Counter(tasks)
    return [each for each, task in zip(parts, tasks, strict=True) if _is_a_task(each, moves, counts[task])]


def _best_start(stretch: range, moves: list[Move], usual: set[Hashable]) -> int:
    """Return the start that includes the most of the task's usual steps and the fewest others."""
    best, score, counted = (0.0, stretch.start), 0.0, set()
    for at in reversed(stretch):
        move = moves[at]
        is_usual = move.control in usual and (move.is_work or move.control not in counted)
        score += 1 if is_usual else -STRAY_PENALTY
        counted.add(move.control)
        best = max(best, (score, at))
    # Include the navigation to the task's app, and repeats of its first step.
    start = best[1]
    while start > stretch.start and (
        moves[start - 1].control[0] in MOVES or moves[start - 1].step == moves[start].step
    ):
        start -= 1
    return start


def _is_a_task(stretch: range, moves: list[Move], occurrences: int) -> bool:
    has_effect = any(moves[at].is_work or moves[at].may_finish for at in stretch)
    return has_effect or (len(stretch) > 2 and occurrences > 1)
