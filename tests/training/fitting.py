"""A conditional logit: each control, and "none of them", competes to be the target."""

import numpy as np

from core.resolver.scoring import ASPECTS
from core.resolver.signals import SIGNALS

ROUNDS = 500
PENALTY = 2e-4


def fit_weights(examples):
    """Return the weights. Agreeing can only help and differing can only harm, which keeps them readable."""
    features = np.vstack([each.features for each in examples])
    features = np.hstack([features, np.ones_like(features[:, :1])])
    owners = np.repeat(range(len(examples)), [len(each.features) for each in examples])
    is_right = np.array([row == each.answer for each in examples for row in range(len(each.features))])
    signs = np.array(
        [*(-1 if aspect in ("differs", "trails") else 1 for aspect in ASPECTS for _ in SIGNALS), 0]
    )

    weights, momentum, scale = (np.zeros(len(signs), np.float32) for _ in range(3))
    for turn in range(1, ROUNDS + 1):
        odds = np.exp((features @ weights).astype(float))
        errors = odds / (1 + np.bincount(owners, odds))[owners] - is_right
        gradient = errors.astype(np.float32) @ features / len(examples) + PENALTY * weights * abs(signs)
        # Adam.
        momentum += 0.1 * (gradient - momentum)
        scale += 0.01 * (gradient**2 - scale)
        step = momentum / (1 - 0.9**turn) / (np.sqrt(scale / (1 - 0.99**turn)) + 1e-8)
        weights -= 0.15 * (1 - turn / ROUNDS) * step
        weights[weights * signs < 0] = 0

    table = weights[:-1].reshape(len(ASPECTS), len(SIGNALS)).T.astype(float).round(2) + 0
    learnt = {
        signal.__name__: dict(zip(ASPECTS, row.tolist(), strict=True))
        for signal, row in zip(SIGNALS, table, strict=True)
    }
    return {"version": 1, "prior": round(float(weights[-1]), 2), "signals": learnt}
