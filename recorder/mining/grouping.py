"""Which stretches of work are the same task."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, TypeVar

from recorder.mining.moves import Move
from recorder.mining.screen_index import digest

# The share of their steps that two performances of one task have in common.
ALIKE = 0.5
# Many tasks go the same way to their work, so getting there counts for this much.
ON_THE_WAY = 0.3

_Task = TypeVar("_Task")


class Profile(NamedTuple):
    """What a performance is recognised by."""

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
                # A click with no name is known by where it led.
                way.add(_digest(*(move.control if move.control[1] else (*move.step, move.leads_to))))
        return cls(frozenset(work), frozenset(ends), frozenset(way))

    @property
    def size(self) -> float:
        return len(self.work) + len(self.ends) + ON_THE_WAY * len(self.way)

    def likeness(self, other: "Profile") -> float:
        """Two uses of one form are two tasks if they share no field, or end as Approve and Reject do."""
        shared = Profile(self.work & other.work, self.ends & other.ends, self.way & other.way)
        is_other_work = self.work and other.work and not shared.work
        is_other_end = self.ends - other.ends and other.ends - self.ends
        return 0 if is_other_work or is_other_end else 2 * shared.size / (self.size + other.size)


_digest = lru_cache(maxsize=10_000)(digest)


def group(stretches: Sequence[Sequence[Move]]) -> list[int]:
    """A number for each stretch, in the order in which the tasks first appear."""
    profiles = list(map(Profile.of, stretches))
    leaders = _leaders(Counter(profiles))
    joined = _joined_by_the_app(stretches, [leaders[each] for each in profiles])
    numbers: dict[int, int] = {}
    return [numbers.setdefault(each, len(numbers)) for each in joined]


def most_alike(
    profile: Profile, known: Iterable[tuple[Profile, _Task]], unlike: Sequence[Profile] = ()
) -> _Task | None:
    """The first of those that it is most like, if that is enough."""
    closer = (
        each for each in known if all(each[0].likeness(one) <= each[0].likeness(profile) for one in unlike)
    )
    best = max(closer, key=lambda each: profile.likeness(each[0]), default=None)
    return best[1] if best and profile.likeness(best[0]) >= ALIKE else None


def _leaders(counts: Counter[Profile]) -> dict[Profile, int]:
    """The commonest way of doing a task leads it, and rarer ways join the leader that they are most like."""
    found: dict[Profile, int] = {}
    leaders: list[Profile] = []
    having: dict[str, list[int]] = defaultdict(list)
    for profile, _ in counts.most_common():
        related = sorted({leader for step in chain(*profile) for leader in having[step]})
        best = most_alike(profile, ((leaders[each], each) for each in related))
        if best is None:
            best = len(leaders)
            leaders.append(profile)
            for step in chain(*profile):
                having[step].append(best)
        found[profile] = best
    return found


def _joined_by_the_app(stretches: Sequence[Sequence[Move]], tasks: list[int]) -> list[int]:
    """Where the app answers one form in several ways, what follows each answer is a branch of one task."""
    answers: dict[Hashable, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for stretch, task in zip(stretches, tasks, strict=True):
        at = next((at for at, move in enumerate(stretch) if move.may_finish), len(stretch))
        if any(move.is_work for move in stretch[at:]):
            answers[stretch[at].step][task].add(stretch[at + 1].place)
    merged: dict[int, int] = {}
    for places in answers.values():
        first, *rest = places
        merged |= {task: merged.get(first, first) for task in rest if places[task] != places[first]}
    return [merged.get(task, task) for task in tasks]
