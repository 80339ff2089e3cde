"""Turning the signals' scores into odds. Each signal has five weights:

agrees      for how far a control agrees with the target
differs     for how far it differs
leads       for its lead over every other control, which discounts whatever many of them share
trails      for its lag behind the best control, since a difference means little after a complete redesign
confirms    for agreeing while the label does too: a position tells twins apart, but not other controls
"""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.resolver import signals
from core.resolver.features import Features
from core.resolver.results import Caution
from core.resolver.signals import SIGNALS, Pair
from core.resolver.vetoes import Case, Veto, find_vetoes

Array = NDArray[np.float64]
ASPECTS = ("agrees", "differs", "leads", "trails", "confirms")
_IDENTIFYING = np.array([each in signals.IDENTIFYING for each in SIGNALS])


@cache
def weights() -> tuple[Array, float]:
    """Return the weights in the order of `Comparison.features`, and the prior log-odds of any control."""
    return read_weights(json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))


def read_weights(table: dict[str, Any]) -> tuple[Array, float]:
    rows = [table["signals"][signal.__name__] for signal in SIGNALS]
    return np.array([row[aspect] for aspect in ASPECTS for row in rows]), table["prior"]


class Comparison:
    """The signals' scores for one recorded element against live controls, each with its wrappers."""

    def __init__(self, target: Features, controls: Sequence[Sequence[Features]]) -> None:
        self.target, self.controls = target, controls
        pairs = [[Pair(target, element) for element in control] for control in controls]
        """For each control, the pair with the element that best represents it."""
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
        confirms = self.agrees * [[any(pair.labels_agree for pair in each)] for each in pairs]
        self.features = np.hstack([self.agrees, differs, self.leads, trails, confirms])

    @cached_property
    def log_odds(self) -> list[float]:
        """For each control, the log-odds that it is the target, against the target being absent."""
        vector, prior = weights()
        return list((self.features @ vector + prior).tolist())

    def is_identified(self, at: int) -> bool:
        """Whether only this control has the target's id, name, test id or address."""
        return self._identified[at]

    @cached_property
    def _identified(self) -> list[bool]:
        return list(((self.agrees >= 0.9) & (self.leads > 0) & _IDENTIFYING).any(axis=1).tolist())

    def find_veto(self, at: int, caution: Caution) -> Veto | None:
        return next(iter(self.vetoes(at, caution)), None)

    def vetoes(self, at: int, caution: Caution) -> list[Veto]:
        others = [each.new for each in self.pairs if each is not self.pairs[at]]
        return find_vetoes(Case(self.pairs[at], others, self.is_identified(at), caution))

    def agreements(self, at: int) -> list[str]:
        scores = self.agrees[at].tolist()
        said = [word for word, score in zip(SIGNALS.values(), scores, strict=True) if word and score >= 0.8]
        return [word for word in said if word != "meaning" or "label" not in said]
