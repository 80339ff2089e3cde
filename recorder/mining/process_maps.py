"""A process map: a workflow's steps from top to bottom, and how often each followed which."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from recorder.mining.alignment import Step

# In CSS pixels. The stylesheet gives each step's row the same height.
ROW = 52
WIDTH = 132
USUAL_LANE, OTHER_LANE = 66, 108
WIDEST_LINE = 7


@dataclass(frozen=True)
class Node:
    x: int
    y: int
    is_usual: bool


@dataclass(frozen=True)
class Edge:
    line: str
    """An SVG path."""
    count: int
    width: float
    label_at: tuple[float, float]


@dataclass(frozen=True)
class ProcessMap:
    nodes: list[Node]
    edges: list[Edge]
    width: int = WIDTH

    @property
    def height(self) -> int:
        return ROW * len(self.nodes)


def process_map(
    steps: Sequence[Step], usual: Collection[Step], paths: Sequence[Sequence[Step]]
) -> ProcessMap:
    nodes = {
        step: Node(USUAL_LANE if step in usual else OTHER_LANE, row * ROW + ROW // 2, step in usual)
        for row, step in enumerate(steps)
    }
    counts = Counter(pair for path in paths for pair in pairwise(each for each in path if each in nodes))
    edges = [
        _edge(nodes[start], nodes[end], count, len(paths), list(nodes.values()))
        for (start, end), count in reversed(counts.most_common())
    ]
    return ProcessMap(list(nodes.values()), edges)


def _edge(start: Node, end: Node, count: int, total: int, nodes: Sequence[Node]) -> Edge:
    """Return a straight line down, or a curve if a step is in the way or the edge leads back up."""
    width, middle = round(1 + (WIDEST_LINE - 1) * count / total, 1), (start.y + end.y) / 2
    passed = [each for each in nodes if start.y < each.y < end.y and each.x == start.x == end.x]
    if passed or end.y < start.y:
        bend = start.x - min(60, 22 + 6 * abs(end.y - start.y) // ROW)
        line = f"M{start.x} {start.y}C{bend} {start.y} {bend} {end.y} {end.x} {end.y}"
        return Edge(line, count, width, ((start.x + end.x) / 8 + bend * 0.75, middle))
    line = f"M{start.x} {start.y}C{start.x} {middle} {end.x} {middle} {end.x} {end.y}"
    return Edge(line, count, width, ((start.x + end.x) / 2, middle))
