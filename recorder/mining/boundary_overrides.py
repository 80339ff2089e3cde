"""Editors' splits and joins of segments, applied to later recordings."""

from collections.abc import Mapping, Sequence

from recorder.mining.moves import Move
from recorder.mining.screen_index import digest


def seam(last: Move, first: Move) -> str:
    """Return the key of the boundary between two steps, which is the same in every recording."""
    return digest(last.step, first.step)


def apply_overrides(
    stretches: Sequence[list[int]], moves: Sequence[Move], cuts: Mapping[str, bool]
) -> list[list[int]]:
    result: list[list[int]] = []
    for first, *rest in stretches:
        last = result[-1][-1] if result else first
        if last < first and cuts.get(seam(moves[last], moves[first])) is False:
            result[-1] += range(last + 1, first + 1)
        else:
            result.append([first])
        for at in rest:
            if cuts.get(seam(moves[result[-1][-1]], moves[at])):
                result.append([])
            result[-1].append(at)
    return sorted(result)
