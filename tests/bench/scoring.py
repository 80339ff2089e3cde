"""The measures of Rebmann and van der Aa (2023), for segments that are `(start, end, task)`."""

from collections import Counter
from statistics import mean


def overlap(one, other):
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def distance(found, true):
    """Return 1 minus each segment's best intersection over union, averaged over the worse side."""

    def miss(one, others):
        return 1 - max(overlap(one, each) / (max(one[1], each[1]) - min(one[0], each[0])) for each in others)

    return max(mean(miss(one, b) for one in a) for a, b in ((found, true), (true, found))) if found else 1


def task_f1(found, true):
    """Return the F1 over pairs of found segments. Each belongs to the true task that it overlaps most."""

    def pairs(labels):
        return sum(n * (n - 1) for n in Counter(labels).values())

    said, real = [each[2] for each in found], [max(true, key=lambda t: overlap(each, t))[2] for each in found]
    return 2 * pairs(zip(said, real, strict=True)) / (pairs(said) + pairs(real) or 1)
