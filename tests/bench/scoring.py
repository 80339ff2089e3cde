"""The measures of Rebmann and van der Aa (2023), for segments that are `(places, task)`."""

from collections import Counter
from statistics import mean


def overlaps(segments, others):
    """For each segment, count the events that it shares with each of the others."""
    owners = {place: number for number, (places, _) in enumerate(others) for place in places}
    return [Counter(owners[each] for each in places if each in owners) for places, _ in segments]


def distance(found, true):
    """Return 1 minus each segment's best intersection over union, averaged over the worse side."""

    def misses(segments, others):
        for (places, _), shared in zip(segments, overlaps(segments, others), strict=True):
            yield 1 - max((n / (len(places) + len(others[at][0]) - n) for at, n in shared.items()), default=0)

    return max(mean(misses(found, true)), mean(misses(true, found))) if found else 1


def task_f1(found, true):
    """Return the F1 over pairs of found segments. Each belongs to the true task that it overlaps most."""

    def pairs(labels):
        return sum(n * (n - 1) for n in Counter(labels).values())

    said = [task for _, task in found]
    # A segment that overlaps no task is in a task of its own.
    real = [true[each.most_common(1)[0][0]][1] if each else object() for each in overlaps(found, true)]
    return 2 * pairs(zip(said, real, strict=True)) / (pairs(said) + pairs(real) or 1)
