"""
A control is known by its name, to people and in the page's code. If just one has the target's, it is presumed.

The weights alone would doubt it whenever it has moved and left its place to another.
"""

from collections.abc import Iterable

from core.screen.resolver import signals
from core.screen.resolver.meaning import Relation
from core.screen.resolver.signals import Pair
from core.screen.resolver.vocabulary import ACTIONS, STAND_INS
from core.screen.resolver.weighing import Comparison

# The least odds of the only control with each. The last two are too little for a step that changes data.
SAME_WORDS = 24
SAME_MEANING = 16
SIMILAR_IN_PLACE = 12
SAME_IN_CODE = 8
SAME_VERB = 6
# In CSS pixels.
IN_PLACE = 120


def presume(odds: dict[int, float], comparison: Comparison, undoubted: Iterable[int]) -> None:
    """Raises the presumed control's odds. Another stays its rival only with evidence of its own."""
    pairs = comparison.pairs
    claims = {
        at: (_by_name(pairs[at], comparison.is_identified(at)), *_setting(pairs[at])) for at in undoubted
    }
    best = max(claims.values(), default=(0,))
    sole, *equals = [at for at in claims if claims[at] == best] or [0]
    if not best[0] or equals or _is_contradicted(pairs[sole]):
        return
    own = odds[sole] = max(odds[sole], best[0])
    for at in odds.keys() - {sole}:
        if comparison.is_identified(at):
            odds[at] = odds[at] if pairs[at].says_the_same else min(odds[at], own / 2)
        elif best[0] == SAME_WORDS or not pairs[at].says_the_same:
            odds[at] /= 5 * (1 + odds[at])


def _by_name(pair: Pair, is_identified: bool) -> float:
    match pair.relation:
        case Relation.SAME | Relation.RENUMBERED:
            return SAME_WORDS
        case Relation.SYNONYM:
            return SAME_MEANING
        case None if _is_its_icon(pair):
            return SAME_MEANING
    gained_an_object = _gained_an_object(pair)
    if (gained_an_object or _stands_in(pair)) and (pair.distance or 0) < IN_PLACE:
        return SIMILAR_IN_PLACE
    if is_identified and pair.has_the_same_purpose:
        return SAME_IN_CODE
    return SAME_VERB if gained_an_object else 0


def _setting(pair: Pair) -> tuple[bool, bool]:
    """What tells namesakes apart."""
    return signals.dialog(pair) != 0, signals.landmark(pair) == 1


def _gained_an_object(pair: Pair) -> bool:
    if not (pair.labels and pair.relation == Relation.LONGER):
        return False
    short, long = sorted((each.terms for each in pair.labels), key=len)
    return short[0] in ACTIONS and long[: len(short)] == short and len(long) <= len(short) + 2


def _stands_in(pair: Pair) -> bool:
    if not (pair.labels and pair.relation == Relation.KIN) or signals.being_no_neighbour(pair) == 0:
        return False
    return tuple(pair.labels[0].meant ^ pair.labels[1].meant) in STAND_INS


def _is_its_icon(pair: Pair) -> bool:
    old, new = (
        {term for term in (each.label.meant if each.label else each.icon | each.names) if term[0] == "="}
        for each in (pair.old, pair.new)
    )
    return bool(old) and old == new


def _is_contradicted(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if old.tag or old.role:
        if not new.is_control or old.kind not in (new.kind, ""):
            return True
    elif new.kind == "text":
        return True
    if old.kind != "press" and signals.input_type(pair) == 0:
        return True
    if old.address and new.address:
        return (signals.address(pair) or 0) < 0.7
    if signals.are_siblings(old.names, new.names):
        return True
    return bool(old.tag) and not (old.role and new.role) and bool(old.address) != bool(new.address)
