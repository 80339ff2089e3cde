"""The fingerprint by which an occurrence is matched with the workflows of earlier recordings."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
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
