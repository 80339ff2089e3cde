"""
Turns the signals into odds. Each signal has five weights, for when a control:

agrees      with the target
differs     from it
leads       every other control in agreeing, which discounts whatever many of them share
trails      another control, since a difference means little after a redesign has left nothing the same
confirms    its label, since a position tells twins apart but says little of a control with another label
"""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from core.resolver import signals
from core.resolver.features import Features
from core.resolver.results import Care
from core.resolver.signals import SIGNALS, Pair
from core.resolver.vetoes import Case, Veto, objection_to

Array = NDArray[np.float64]
ASPECTS = ("agrees", "differs", "leads", "trails", "confirms")
_COLUMNS = {signal: column for column, signal in enumerate(SIGNALS)}
_IDENTIFYING = [
    _COLUMNS[each] for each in (signals.identifier, signals.field_name, signals.test_id, signals.address)
]


@cache
def weights() -> tuple[Array, float]:
    """In the order of a comparison's features, and the log-odds of a control of which nothing is known."""
    table = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    rows = [table["signals"][signal.__name__] for signal in SIGNALS]
    return np.array([row[aspect] for aspect in ASPECTS for row in rows]), table["prior"]


class Comparison:
    """One recorded element beside several live controls, each an element with its wrappers."""

    def __init__(self, target: Features, controls: Sequence[Sequence[Features]]) -> None:
        self.target, self.controls = target, controls
        pairs = [[Pair(target, element) for element in control] for control in controls]
        rows = np.array([[signal(pair) for signal in SIGNALS] for each in pairs for pair in each], float)
        starts = np.cumsum([0, *map(len, controls[:-1])])
        scores = np.fmax.reduceat(rows, starts)
        likeness = iter(np.fmax(rows, 0).sum(axis=1).tolist())
        self.pairs = [
            max(each, key=lambda pair: (target.is_control and pair.new.is_control, next(likeness)))
            for each in pairs
        ]
        """For each control, the element that stands for it."""

        self.agrees = np.fmax(scores, 0)
        ranked = np.sort(np.vstack([np.zeros(len(SIGNALS)), self.agrees]), axis=0)
        self.leads = np.maximum(self.agrees - ranked[-2], 0)
        differs, trails = np.fmax(1 - scores, 0), np.fmax(ranked[-1] - scores, 0)
        confirms = self.agrees * [[any(pair.says_the_same for pair in each)] for each in pairs]
        self.features = np.hstack([self.agrees, differs, self.leads, trails, confirms])

    @cached_property
    def log_odds(self) -> list[float]:
        """That each is the target, against the target not being on the screen."""
        vector, prior = weights()
        return list((self.features @ vector + prior).tolist())

    def is_identified(self, at: int) -> bool:
        """Whether it alone has the target's id, name, test id or address."""
        return any(self.agrees[at, each] >= 0.9 and self.leads[at, each] > 0 for each in _IDENTIFYING)

    def objection(self, at: int, care: Care) -> Veto | None:
        others = [each.new for each in self.pairs if each is not self.pairs[at]]
        return objection_to(Case(self.pairs[at], others, self.is_identified(at), care))

    def agreements(self, at: int) -> list[str]:
        scores = self.agrees[at].tolist()
        said = [word for word, score in zip(SIGNALS.values(), scores, strict=True) if word and score >= 0.8]
        return [word for word in said if word != "meaning" or "label" not in said]
