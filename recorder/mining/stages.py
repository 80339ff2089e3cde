"""Joining of stretches that are only stages of one task, as before and after a Save halfway."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import log
from statistics import fmean

from recorder.mining.moves import Move

# The share that counts as "always", since people deviate.
ALWAYS = 0.7
# The nats that each exception takes from the evidence, and that a pause adds to a seam's odds of being a cut.
EXCEPTION, PAUSE = 2, 3


def join_stages(
    stretches: Sequence[list[int]], tasks: Sequence[int], moves: Sequence[Move]
) -> list[list[int]]:
    """Join each stretch that always leads to the next one's kind, or always follows the last one's."""
    joined = _pairs_to_join(stretches, tasks, moves)
    seconds = {second for _, second in joined}
    steps = [{moves[at].symbol for at in each} for each in stretches]
    # An attempt is a stage that the next one does all over again.
    attempts = {
        tasks[at]
        for at, pair in enumerate(pairwise(tasks))
        if pair in joined and len(steps[at] - steps[at + 1]) < 2
    }
    found = [list(each) for each in stretches[:1]]
    for (last, task), stretch in zip(pairwise(tasks), stretches[1:], strict=True):
        is_one_more_line = task in seconds and not moves[found[-1][-1]].may_finish
        if (last, task) in joined or (last == task and (is_one_more_line or task in attempts)):
            found[-1] += stretch
        else:
            found.append(list(stretch))
    return found


def _pairs_to_join(
    stretches: Sequence[list[int]], tasks: Sequence[int], moves: Sequence[Move]
) -> set[tuple[int, int]]:
    times, pairs, looks = Counter(tasks), Counter(pairwise(tasks)), defaultdict(list)
    for pair, (before, after) in zip(pairwise(tasks), pairwise(stretches), strict=True):
        last, then = moves[before[-1]], moves[after[0]]
        looks[pair].append(last.end_odds + then.start_odds + PAUSE * then.follows_a_pause)

    def evidence(hits: int, own: int, other: int) -> float:
        """Weigh "`own` always comes with `other`" against chance, counting `own`'s repeats or not."""
        cases = ((times[own], len(tasks)), (times[own] - pairs[own, own], len(tasks) - times[own]))
        held = ((tries, of) for tries, of in cases if hits >= ALWAYS * tries)
        return max(
            ((hits - 1) * log(of / times[other]) - EXCEPTION * (tries - hits) for tries, of in held),
            default=0,
        )

    # The more kinds there are, the likelier it is that two of them meet by chance.
    needed = 1 + log(max(1, sum(count > 1 for count in times.values())))
    margins = {
        pair: max(evidence(hits, *pair), evidence(hits, *pair[::-1]))
        - needed
        - max(0, fmean(looks[pair])) / 2
        for pair, hits in pairs.items()
        if pair[0] != pair[1]
    }
    joined, firsts, seconds = set(), set(), set()
    for first, second in sorted(
        (pair for pair in margins if margins[pair] > 0), key=lambda pair: -margins[pair]
    ):
        # A join changes what the next one is weighed against, so that has to wait for another round.
        if first not in seconds and second not in firsts:
            firsts.add(first)
            seconds.add(second)
            joined.add((first, second))
    return joined
