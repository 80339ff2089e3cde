"""What mining weighs against the recurrence in a log."""

from typing import NamedTuple


class Weights(NamedTuple):
    looks: float = 1
    """Of a step's own odds of ending or beginning a task."""
    each_cut: float = 0.25
    """Of those odds at each cut that they speak against."""
    bonus: float = 0.6
    """The nats that each cut earns. Too many cuts can be joined again, and too few are lost."""
    edges: float = 3
    """The nats by which the log's first step is likelier to begin a task, and its last to end one."""
    repeats: float = 0.5
    """The nats that it costs when one task has the same two steps twice."""
    sameness: float = 0.8
    """The share of their work that two usual ways of doing one task have in common."""
