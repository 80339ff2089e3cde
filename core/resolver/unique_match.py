"""Raising the odds of the only control that has the target's name, in its label or in the markup.

The weights alone would doubt such a control whenever it has moved and another has taken its place.
"""

from collections.abc import Iterable

from core.language.meaning import Relation, wording_of
from core.language.vocabulary import ACTIONS, STAND_INS
from core.resolver import signals
from core.resolver.features import Features, code_terms
from core.resolver.scoring import Comparison
from core.resolver.signals import Pair

# The minimum odds of the only control with each kind of match. A step that may write needs at least 9.
SAME_WORDS_AND_ADDRESS = 32
SAME_WORDS = 24
SAME_MEANING = 16
SIMILAR_IN_CONTEXT = 12
SAME_IN_CODE = 8
SAME_SPOT = 7
SAME_VERB = 6
# These count only where the target's lookalikes are known.
SAME_IN_ORDER = 2.5
MOSTLY_THE_SAME = 4
PARTLY_THE_SAME = 2
# In CSS pixels.
IN_PLACE = 120
_PREFACES = frozenset({"=show", "=open", "=confirm", "=yes", "=next"})


def boost_unique_match(odds: dict[int, float], comparison: Comparison, undoubted: Iterable[int]) -> None:
    """Raise the odds of the one best namesake, and lower those of controls with no evidence of their own."""
    pairs = comparison.pairs
    claims = {at: minimum_odds(pairs[at], comparison.is_identified(at)) for at in undoubted}
    if not (least := max(claims.values(), default=0)):
        return
    if len(namesakes := [at for at in claims if claims[at] == least]) > 1:
        ranks = {at: _tie_breakers(pairs[at]) for at in namesakes}
        namesakes = [at for at in namesakes if ranks[at] == max(ranks.values())]
    sole, share = _break_tie(comparison, namesakes) if namesakes[1:] else (namesakes[0], least)
    if sole is None or _is_contradicted(pairs[sole]):
        return
    own = odds[sole] = max(odds[sole], min(least, share))
    for at in odds.keys() - {sole}:
        if comparison.is_identified(at):
            odds[at] = odds[at] if pairs[at].labels_agree else min(odds[at], own / 2)
        elif least >= SIMILAR_IN_CONTEXT or at in namesakes or not pairs[at].labels_agree:
            odds[at] /= 5 * (1 + odds[at])


def minimum_odds(pair: Pair, is_identified: bool) -> float:
    """Return the odds that the live control gets if no other matches as well, or 0 if it is no namesake."""
    if pair.is_translated:
        return SAME_WORDS_AND_ADDRESS
    if pair.has_the_same_address:
        if pair.relation == Relation.LONGER:
            return SAME_MEANING
        return SAME_WORDS_AND_ADDRESS if pair.labels_agree else SAME_IN_CODE
    match pair.relation:
        case Relation.SAME | Relation.RENUMBERED:
            return SAME_WORDS
        case Relation.SYNONYM:
            return SAME_MEANING
        case None if _is_its_icon(pair):
            return SAME_MEANING
        case Relation.LONGER if _borrowed_words(pair):
            return SAME_MEANING
    if pair.relation is None and pair.old.element.attr("icon") and pair.old.twin_key == pair.new.twin_key:
        return SAME_IN_CODE
    if _has_got_a_label(pair) or _opens_the_same(pair):
        return SAME_IN_CODE
    if _took_its_forms_verb(pair):
        return SIMILAR_IN_CONTEXT
    gained_an_object = _gained_an_object(pair)
    if (gained_an_object or _stands_in(pair)) and (pair.distance or 0) < IN_PLACE:
        return SIMILAR_IN_CONTEXT
    if is_identified and pair.has_the_same_purpose:
        return SAME_IN_CODE
    if gained_an_object:
        return SAME_VERB
    if pair.shares_a_unique_verb:
        return PARTLY_THE_SAME
    if pair.old.lookalikes is None or not _is_partly_the_same(pair):
        return 0
    return MOSTLY_THE_SAME if (signals.words(pair) or 0) > 0.6 else PARTLY_THE_SAME


def _tie_breakers(pair: Pair) -> tuple[float, ...]:
    """Return the tie-breakers between namesakes, the strongest first."""
    old, closeness = pair.old, 0.0
    if pair.relation == Relation.LONGER and not _is_a_verb(pair):
        closeness = signals.words(pair) or 0
    elif old.label is None and old.was_alone:
        closeness = (signals.position(pair) or 0) * (signals.size(pair) or 0) > 0.5
    return signals.dialog(pair) != 0, signals.landmark(pair) == 1, _borrowed_words(pair), closeness


def _borrowed_words(pair: Pair) -> int:
    """Count the words that the label took from nearby text, as "Add" under "Groups" becomes "Add group"."""
    old, new = pair.old, pair.new
    if not (old.label and new.label) or new.label.letters in wording_of(old.element.nearby or "").letters:
        return 0
    return len((new.label.meant - old.label.meant - ACTIONS) & old.nearby)


def _is_a_verb(pair: Pair) -> bool:
    return any(len(each.terms) == 1 and each.terms[0] in ACTIONS for each in pair.labels or ())


def _gained_an_object(pair: Pair) -> bool:
    return _is_a_verb(pair) and _starts_alike(pair) and (signals.words(pair) or 0) >= 0.4


def _starts_alike(pair: Pair) -> bool:
    """Whether a longer or shorter label keeps the first word, its verb: "Restart server" is not "Server"."""
    if not (pair.labels and pair.relation == Relation.LONGER):
        return False
    old, new = ([term for term in each.terms if term not in _PREFACES] or each.terms for each in pair.labels)
    return old[0] == new[0]


def _stands_in(pair: Pair) -> bool:
    if not (pair.labels and pair.relation == Relation.SIMILAR) or signals.being_no_neighbour(pair) == 0:
        return False
    return tuple(pair.labels[0].meant ^ pair.labels[1].meant) in STAND_INS


def _has_got_a_label(pair: Pair) -> bool:
    """Whether a bare arrow that opened a menu has become a labelled button of the same place and size."""
    old, new = pair.old, pair.new
    is_in_place = (
        pair.distance is not None and pair.distance < IN_PLACE / 2 and (signals.size(pair) or 0) > 0.5
    )
    if old.label or not (new.label and new.opens_something and is_in_place):
        return False
    return not code_terms(" ".join(old.classes)).isdisjoint(code_terms(" ".join(new.classes)))


def _opens_the_same(pair: Pair) -> bool:
    """Whether a menu's button only gained or lost "show" or "open": "View more options", "More options"."""
    if not (pair.labels and pair.relation == Relation.LONGER and pair.new.opens_something):
        return False
    return pair.labels[0].meant ^ pair.labels[1].meant <= {"=show", "=open"}


def _took_its_forms_verb(pair: Pair) -> bool:
    """Whether a submit button took its form's verb, as "Save" under "Add redirect" becomes a new "Create"."""
    old, new = pair.old, pair.new
    if pair.relation != Relation.SIMILAR or not (new.label and old.type == new.type == "submit"):
        return False
    is_new = old.lookalikes is not None and all(each.twin_key != new.twin_key for each in old.lookalikes)
    return is_new and new.label.meant <= old.nearby and bool(old.nearby & new.nearby - ACTIONS)


def _is_its_icon(pair: Pair) -> bool:
    old, new = (
        _known(each.label.meant) if each.label else _known(each.names) or _known(each.icon)
        for each in (pair.old, pair.new)
    )
    return bool(old) and old == new


def _known(terms: frozenset[str]) -> set[str]:
    return {term for term in terms if term[0] == "="} - {"=also"}


def _is_partly_the_same(pair: Pair) -> bool:
    """Whether the label only grew or shrank, or a field has gained or lost its label."""
    is_a_field, has_its_role = pair.old.kind not in ("press", ""), signals.role(pair) == 1
    if pair.relation is None:
        return is_a_field and has_its_role and signals.row(pair) != 0
    if pair.relation == Relation.LONGER:
        return _starts_alike(pair) and (signals.words(pair) or 0) >= 0.5
    return pair.relation == Relation.DOES_MORE and is_a_field and has_its_role


def _break_tie(comparison: Comparison, namesakes: list[int]) -> tuple[int | None, float]:
    """Choose between tied namesakes by order or position, and return the choice and its odds."""
    if comparison.target.lookalikes is not None:
        return _by_order(comparison, namesakes), SAME_IN_ORDER
    unmoved = [at for at in namesakes if (signals.position(comparison.pairs[at]) or 0) > 0.95]
    return (unmoved[0] if len(unmoved) == 1 else None), SAME_SPOT


def _by_order(comparison: Comparison, namesakes: list[int]) -> int | None:
    """Return the namesake at the target's place in reading order. Never for records, which come and go."""
    target, pairs = comparison.target, comparison.pairs
    twins = [each for each in target.lookalikes or () if each.twin_key == target.twin_key]
    namesakes = [at for at in namesakes if pairs[at].new.twin_key == target.twin_key] or namesakes
    places = [each.rect for each in (target, *twins, *(pairs[at].new for at in namesakes))]
    if not twins or len(twins) + 1 != len(namesakes) or None in places or target.is_per_record:
        return None
    before = sum(_reading_order(each) < _reading_order(target) for each in twins)
    return sorted(namesakes, key=lambda at: _reading_order(pairs[at].new))[before]


def _reading_order(element: Features) -> tuple[int, float]:
    x, y, *_ = element.rect or (0, 0)
    return round(y / 20), x


def _is_contradicted(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if pair.is_translated:
        return False
    if old.dialog and not new.dialog and not pair.is_at_least(Relation.SYNONYM):
        return True
    is_in_place = pair.distance is not None and pair.distance < IN_PLACE / 2
    if is_in_place and pair.is_at_least(Relation.RENUMBERED) and signals.row(pair) != 0:
        return False
    if not _is_of_its_kind(pair):
        return True
    # Known lookalikes compete for the control later, in ranking.
    is_unmistakable = old.lookalikes is not None and pair.is_at_least(Relation.SYNONYM)
    if old.address and new.address:
        if pair.has_the_same_address:
            return False
        # A footer repeats the header's links, with addresses of its own.
        if (pair.distance or 0) > signals.FAR and old.lookalikes is None:
            return True
        if (signals.address(pair) or 0) >= 0.7:
            return False
        is_another = signals.are_siblings(old.address.terms, new.address.terms) or signals.row(pair) == 0
        has_moved = pair.is_at_least(Relation.SYNONYM) and (signals.address_words(pair) or 0) > 0.6
        return is_another or not (is_unmistakable or has_moved)
    if is_unmistakable:
        return False
    if signals.are_siblings(old.names, new.names) or signals.field_name(pair) == 0:
        return True
    has_no_roles = bool(old.tag) and not (old.role and new.role)
    return bool(old.address) != bool(new.address) and (has_no_roles or pair.relation == Relation.LONGER)


def _is_of_its_kind(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (old.tag or old.role):
        return new.kind != "text"
    if old.kind == new.kind != "press" and signals.input_type(pair) == 0:
        return False
    return new.is_control and (old.kind in (new.kind, "") or {old.kind, new.kind} == {"press", "toggle"})
