"""
People know a control by what it says. If just one says what the target said, it is presumed to be the target.

The weights alone would doubt it whenever it has moved and left its place to another.
"""

from collections.abc import Iterable

from core.screen.resolver import signals
from core.screen.resolver.meaning import Relation
from core.screen.resolver.signals import Pair
from core.screen.resolver.vocabulary import ACTIONS

# The least odds of the only control with the same words, with the same meaning, and with an object added to
# the verb. Once that has also moved, they are too little for a step that changes data.
SAME_WORDS, SAME_MEANING, SAME_VERB, SAME_VERB_ELSEWHERE = 24, 16, 12, 6


def sole_namesake(pairs: dict[int, Pair]) -> tuple[int, float] | None:
    """Which it is, and its odds."""
    odds = {at: _presumed_odds(pair) for at, pair in pairs.items()}
    best = max(odds.values(), default=0)
    closest = [at for at in odds if odds[at] == best]
    if not best or len(closest) > 1 or _is_contradicted(pairs[closest[0]]):
        return None
    return closest[0], best


def _presumed_odds(pair: Pair) -> float:
    if pair.relation is None:
        return SAME_MEANING if _is_its_icon(pair) else 0
    if pair.relation >= Relation.RENUMBERED:
        return SAME_WORDS
    if pair.relation == Relation.SYNONYM:
        return SAME_MEANING
    if pair.relation == Relation.LONGER and pair.labels:
        short, long = sorted((each.terms for each in pair.labels), key=len)
        if short[0] in ACTIONS and long[: len(short)] == short and len(long) <= len(short) + 2:
            return SAME_VERB if (pair.distance or 0) < 3 * signals.NEAR else SAME_VERB_ELSEWHERE
    return 0


def _is_its_icon(pair: Pair) -> bool:
    old, new = (
        _known(each.label.meant if each.label else each.icon | each.names) for each in (pair.old, pair.new)
    )
    return bool(old) and old == new


def _known(terms: Iterable[str]) -> set[str]:
    return {term for term in terms if term[0] == "="}


def _is_contradicted(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (old.is_control and new.is_control and old.kind == new.kind):
        return True
    if signals.input_type(pair) == 0 and old.kind != "press":
        return True
    # `billing_street` and `shipping_street` are siblings, where a renamed one would be longer or all new.
    if old.names & new.names and old.names - new.names and new.names - old.names:
        return True
    if old.address and new.address:
        return (signals.address(pair) or 0) < 0.7
    return not (old.role and new.role) and bool(old.address) != bool(new.address)
