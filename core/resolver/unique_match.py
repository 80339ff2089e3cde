"""
A control is known by its name, to people and in the page's code. If only one has it, that is presumed.

The weights alone would doubt it whenever it has moved and left its place to another.
"""

from collections.abc import Iterable

from core.language.meaning import Relation, wording_of
from core.language.vocabulary import ACTIONS, STAND_INS
from core.resolver import signals
from core.resolver.features import Features, code_terms
from core.resolver.scoring import Comparison
from core.resolver.signals import Pair

# The least odds of the only control with each. Below 9 they are too little for a step that changes data.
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


def presume(odds: dict[int, float], comparison: Comparison, undoubted: Iterable[int]) -> None:
    """Raises the presumed control's odds. Another stays its rival only with evidence of its own."""
    pairs = comparison.pairs
    claims = {
        at: (least, *_setting(pairs[at]))
        for at in undoubted
        if (least := least_odds(pairs[at], comparison.is_identified(at)))
    }
    if not claims:
        return
    best = max(claims.values())
    least, namesakes = best[0], [at for at in claims if claims[at] == best]
    sole, share = _among(comparison, namesakes) if namesakes[1:] else (namesakes[0], least)
    if sole is None or _is_contradicted(pairs[sole]):
        return
    own = odds[sole] = max(odds[sole], min(least, share))
    for at in odds.keys() - {sole}:
        if comparison.is_identified(at):
            odds[at] = odds[at] if pairs[at].says_the_same else min(odds[at], own / 2)
        elif least >= SIMILAR_IN_CONTEXT or at in namesakes or not pairs[at].says_the_same:
            odds[at] /= 5 * (1 + odds[at])


def least_odds(pair: Pair, is_identified: bool) -> float:
    if pair.is_translated:
        return SAME_WORDS_AND_ADDRESS
    if pair.leads_to_the_same:
        if pair.relation == Relation.LONGER:
            return SAME_MEANING
        return SAME_WORDS_AND_ADDRESS if pair.says_the_same else SAME_IN_CODE
    match pair.relation:
        case Relation.SAME | Relation.RENUMBERED:
            return SAME_WORDS
        case Relation.SYNONYM:
            return SAME_MEANING
        case None if _is_its_icon(pair):
            return SAME_MEANING
        case Relation.LONGER if _echoes(pair):
            return SAME_MEANING
    if pair.relation is None and pair.old.element.attr("icon") and pair.old.look == pair.new.look:
        return SAME_IN_CODE
    if _has_got_a_label(pair) or _opens_the_same(pair):
        return SAME_IN_CODE
    if _says_what_its_form_does(pair):
        return SIMILAR_IN_CONTEXT
    gained_an_object = _gained_an_object(pair)
    if (gained_an_object or _stands_in(pair)) and (pair.distance or 0) < IN_PLACE:
        return SIMILAR_IN_CONTEXT
    if is_identified and pair.has_the_same_purpose:
        return SAME_IN_CODE
    if gained_an_object:
        return SAME_VERB
    if pair.does_the_same_once:
        return PARTLY_THE_SAME
    if pair.old.lookalikes is None or not _is_partly_the_same(pair):
        return 0
    return MOSTLY_THE_SAME if (signals.words(pair) or 0) > 0.6 else PARTLY_THE_SAME


def _setting(pair: Pair) -> tuple[float, ...]:
    """What tells namesakes apart, the most telling first."""
    old, closeness = pair.old, 0.0
    if pair.relation == Relation.LONGER and not _is_a_verb(pair):
        closeness = signals.words(pair) or 0
    elif old.label is None and old.was_alone:
        closeness = (signals.position(pair) or 0) * (signals.size(pair) or 0) > 0.5
    return signals.dialog(pair) != 0, signals.landmark(pair) == 1, _echoes(pair), closeness


def _echoes(pair: Pair) -> int:
    """How many words its label took from the target's surroundings: "Add" under "Groups" is "Add group"."""
    old, new = pair.old, pair.new
    if not (old.label and new.label) or new.label.letters in wording_of(old.element.nearby or "").letters:
        return 0
    return len((new.label.meant - old.label.meant - ACTIONS) & old.nearby)


def _is_a_verb(pair: Pair) -> bool:
    return any(len(each.terms) == 1 and each.terms[0] in ACTIONS for each in pair.labels or ())


def _gained_an_object(pair: Pair) -> bool:
    return _is_a_verb(pair) and _starts_alike(pair) and (signals.words(pair) or 0) >= 0.4


def _starts_alike(pair: Pair) -> bool:
    """A label's first word says what it does. Without it, "Restart server" is only "Server"."""
    if not (pair.labels and pair.relation == Relation.LONGER):
        return False
    old, new = ([term for term in each.terms if term not in _PREFACES] or each.terms for each in pair.labels)
    return old[0] == new[0]


def _stands_in(pair: Pair) -> bool:
    if not (pair.labels and pair.relation == Relation.KIN) or signals.being_no_neighbour(pair) == 0:
        return False
    return tuple(pair.labels[0].meant ^ pair.labels[1].meant) in STAND_INS


def _has_got_a_label(pair: Pair) -> bool:
    """A bare arrow that opened a menu is now a button that does, in its place and of its size."""
    old, new = pair.old, pair.new
    is_in_place = (
        pair.distance is not None and pair.distance < IN_PLACE / 2 and (signals.size(pair) or 0) > 0.5
    )
    if old.label or not (new.label and new.opens_something and is_in_place):
        return False
    return not code_terms(" ".join(old.classes)).isdisjoint(code_terms(" ".join(new.classes)))


def _opens_the_same(pair: Pair) -> bool:
    """A menu's button need not say that it shows: "View more options" is "More options"."""
    if not (pair.labels and pair.relation == Relation.LONGER and pair.new.opens_something):
        return False
    return pair.labels[0].meant ^ pair.labels[1].meant <= {"=show", "=open"}


def _says_what_its_form_does(pair: Pair) -> bool:
    """Under "Add redirect", "Save" may become "Create", unless such a button stood there already."""
    old, new = pair.old, pair.new
    if pair.relation != Relation.KIN or not (new.label and old.type == new.type == "submit"):
        return False
    is_new = old.lookalikes is not None and all(each.look != new.look for each in old.lookalikes)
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
    """A label that grew or shrank, or a field that has gained or lost one."""
    is_a_field, has_its_role = pair.old.kind not in ("press", ""), signals.role(pair) == 1
    if pair.relation is None:
        return is_a_field and has_its_role and signals.row(pair) != 0
    if pair.relation == Relation.LONGER:
        return _starts_alike(pair) and (signals.words(pair) or 0) >= 0.5
    return pair.relation == Relation.DOES_MORE and is_a_field and has_its_role


def _among(comparison: Comparison, namesakes: list[int]) -> tuple[int | None, float]:
    """Which of several that nothing else tells apart, and its odds."""
    if comparison.target.lookalikes is not None:
        return _by_order(comparison, namesakes), SAME_IN_ORDER
    unmoved = [at for at in namesakes if (signals.position(comparison.pairs[at]) or 0) > 0.95]
    return (unmoved[0] if len(unmoved) == 1 else None), SAME_SPOT


def _by_order(comparison: Comparison, namesakes: list[int]) -> int | None:
    """The second of two is the second of two. Records come and go, so their order says nothing."""
    target, pairs = comparison.target, comparison.pairs
    twins = [each for each in target.lookalikes or () if each.look == target.look]
    namesakes = [at for at in namesakes if pairs[at].new.look == target.look] or namesakes
    places = [each.rect for each in (target, *twins, *(pairs[at].new for at in namesakes))]
    if not twins or len(twins) + 1 != len(namesakes) or None in places or target.is_a_records:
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
    # If its namesakes are known, they will lay their own claims.
    is_beyond_mistaking = old.lookalikes is not None and pair.is_at_least(Relation.SYNONYM)
    if old.address and new.address:
        if pair.leads_to_the_same:
            return False
        # A footer repeats the header's links, with addresses of its own.
        if (pair.distance or 0) > signals.FAR and old.lookalikes is None:
            return True
        if (signals.address(pair) or 0) >= 0.7:
            return False
        is_another = signals.are_siblings(old.address.terms, new.address.terms) or signals.row(pair) == 0
        has_moved = pair.is_at_least(Relation.SYNONYM) and (signals.address_words(pair) or 0) > 0.6
        return is_another or not (is_beyond_mistaking or has_moved)
    if is_beyond_mistaking:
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
