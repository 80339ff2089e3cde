"""Which stretches of work are the same task."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from recorder.mining.moves import Move

# The share of their steps that two performances of one task have in common.
ALIKE = 0.5
# Many tasks go the same way to their work, so getting there counts for this much.
ON_THE_WAY = 0.3

Profile = frozenset[tuple[Hashable, float]]


def group(stretches: Sequence[Sequence[Move]]) -> list[int]:
    """A number for each stretch, in the order in which the tasks first appear."""
    profiles = list(map(_profile, stretches))
    leaders = _leaders(Counter(profiles))
    joined = _joined_by_the_app(stretches, [leaders[each] for each in profiles])
    numbers: dict[int, int] = {}
    return [numbers.setdefault(each, len(numbers)) for each in joined]


def _profile(stretch: Sequence[Move]) -> Profile:
    return frozenset(
        (move.step, 1) if move.is_work or move.may_finish else (move.control, ON_THE_WAY) for move in stretch
    )


def _leaders(counts: Counter[Profile]) -> dict[Profile, int]:
    """The commonest way of doing a task leads it, and rarer ways join the leader that they are most like."""
    found: dict[Profile, int] = {}
    sizes: list[float] = []
    having: dict[Hashable, list[int]] = defaultdict(list)
    for profile, _ in counts.most_common():
        size = sum(weight for _, weight in profile)
        shared: dict[int, float] = defaultdict(float)
        for step, weight in profile:
            for leader in having[step]:
                shared[leader] += weight
        likeness = {leader: 2 * both / (size + sizes[leader]) for leader, both in shared.items()}
        best = max(likeness, key=lambda leader: (likeness[leader], -leader), default=None)
        if best is None or likeness[best] < ALIKE:
            best = len(sizes)
            sizes.append(size)
            for step, _ in profile:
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
