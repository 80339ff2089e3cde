"""Editors' splits and joins of segments, applied to later recordings."""

from collections.abc import Mapping, Sequence

from recorder.mining.moves import Move
from recorder.mining.screen_index import digest


def seam(last: Move, first: Move) -> str:
    """Return the key of the boundary between two steps, which is the same in every recording."""
    return digest(last.step, first.step)


def apply_overrides(
    stretches: Sequence[range], moves: Sequence[Move], cuts: Mapping[str, bool]
) -> list[range]:
    result: list[range] = []
    for stretch in stretches:
        start = stretch.start
        if result and cuts.get(seam(moves[result[-1][-1]], moves[start])) is False:
            start = result.pop().start
        for at in stretch[1:]:
            if cuts.get(seam(moves[at - 1], moves[at])):
                result.append(range(start, at))
                start = at
        result.append(range(start, stretch.stop))
    return result
