"""Grouping of the stretches of a recording that are the same task."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, TypeVar

from recorder.mining.moves import Move
from recorder.mining.screen_index import digest

# Two occurrences of one task have at least this share of their steps in common.
MIN_SIMILARITY = 0.5
# The weight of a navigation step. It is low, since many tasks share their navigation.
WAY_WEIGHT = 0.3

_Task = TypeVar("_Task")


class Profile(NamedTuple):
    """An occurrence's fingerprint: digests of its data entry, finishing actions and navigation."""

    work: frozenset[str]
    ends: frozenset[str]
    way: frozenset[str]

    @classmethod
    def of(cls, stretch: Sequence[Move]) -> "Profile":
        work, ends, way = set[str](), set[str](), set[str]()
        for move in stretch:
            if move.is_work or (move.may_finish and move.control[0] != "key"):
                (work if move.is_work else ends).add(_digest(*move.step))
            else:
                # A click on an unnamed control is identified by where it led.
                way.add(_digest(*(move.control if move.control[1] else (*move.step, move.leads_to))))
        return cls(frozenset(work), frozenset(ends), frozenset(way))

    @property
    def size(self) -> float:
        return len(self.work) + len(self.ends) + WAY_WEIGHT * len(self.way)

    def similarity(self, other: "Profile") -> float:
        """Return a score up to 1. It is 0 if they share no field, or end differently (Approve, Reject)."""
        shared = Profile(self.work & other.work, self.ends & other.ends, self.way & other.way)
        is_other_work = self.work and other.work and not shared.work
        is_other_end = self.ends - other.ends and other.ends - self.ends
        return 0 if is_other_work or is_other_end else 2 * shared.size / (self.size + other.size)


_digest = lru_cache(maxsize=10_000)(digest)


def group_by_task(stretches: Sequence[Sequence[Move]]) -> list[int]:
    """Return a task number for each stretch. Tasks are numbered in order of first appearance."""
    profiles = list(map(Profile.of, stretches))
    leaders = _cluster(Counter(profiles))
    joined = _join_branches(stretches, [leaders[each] for each in profiles])
    numbers: dict[int, int] = {}
    return [numbers.setdefault(each, len(numbers)) for each in joined]


def best_match(
    profile: Profile, known: Iterable[tuple[Profile, _Task]], unlike: Sequence[Profile] = ()
) -> _Task | None:
    """Return the most similar known task, if similar enough. Skip those closer to a profile in `unlike`."""
    closer = (
        (own, task)
        for own, task in known
        if all(own.similarity(other) <= own.similarity(profile) for other in unlike)
    )
    best = max(closer, key=lambda each: profile.similarity(each[0]), default=None)
    return best[1] if best and profile.similarity(best[0]) >= MIN_SIMILARITY else None


def _cluster(counts: Counter[Profile]) -> dict[Profile, int]:
    """Assign each profile a cluster. The commonest profiles lead, and rarer ones join the most similar."""
    found: dict[Profile, int] = {}
    leaders: list[Profile] = []
    by_step: dict[str, list[int]] = defaultdict(list)
    for profile, _ in counts.most_common():
        related = sorted({leader for step in chain(*profile) for leader in by_step[step]})
        best = best_match(profile, ((leaders[each], each) for each in related))
        if best is None:
            best = len(leaders)
            leaders.append(profile)
            for step in chain(*profile):
                by_step[step].append(best)
        found[profile] = best
    return found


def _join_branches(stretches: Sequence[Sequence[Move]], tasks: list[int]) -> list[int]:
    """Merge tasks that submit the same form and differ only because the app answered differently."""
    answers: dict[Hashable, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for stretch, task in zip(stretches, tasks, strict=True):
        at = next((at for at, move in enumerate(stretch) if move.may_finish), len(stretch))
        if any(move.is_work for move in stretch[at:]):
            answers[stretch[at].step][task].add(stretch[at + 1].screen_key)
    merged: dict[int, int] = {}
    for screen_keys in answers.values():
        first, *rest = screen_keys
        merged |= {task: merged.get(first, first) for task in rest if screen_keys[task] != screen_keys[first]}
    return [merged.get(task, task) for task in tasks]
