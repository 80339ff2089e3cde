"""Where an editor has split or joined segments, later recordings are cut the same way."""

from collections.abc import Mapping, Sequence

from recorder.mining.moves import Move
from recorder.mining.screen_index import digest


def seam(last: Move, first: Move) -> str:
    """The same wherever the one step is followed by the other."""
    return digest(last.step, first.step)


def as_ruled(stretches: Sequence[range], moves: Sequence[Move], rulings: Mapping[str, bool]) -> list[range]:
    ruled: list[range] = []
    for stretch in stretches:
        start = stretch.start
        if ruled and rulings.get(seam(moves[ruled[-1][-1]], moves[start])) is False:
            start = ruled.pop().start
        for at in stretch[1:]:
            if rulings.get(seam(moves[at - 1], moves[at])):
                ruled.append(range(start, at))
                start = at
        ruled.append(range(start, stretch.stop))
    return ruled
