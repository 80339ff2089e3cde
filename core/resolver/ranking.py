"""Ranking the controls on a screen by their probability of being the target."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.language.meaning import Relation
from core.messages import say
from core.resolver import signals
from core.resolver.element_table import ElementTable
from core.resolver.features import Features
from core.resolver.results import Caution
from core.resolver.scoring import Comparison
from core.resolver.shortlist import shortlist, unchanged_and_namesakes
from core.resolver.signals import Pair
from core.resolver.translation import markup_confirms
from core.resolver.twins import are_twins
from core.resolver.unique_match import boost_unique_match, minimum_odds
from core.resolver.vetoes import Veto
from core.resolver.wrappers import group

CANDIDATES = 5
# The minimum odds of a doubted control that has the target's id, name or address, or would pass for a read.
MINIMUM_DOUBTED_ODDS = 0.5
# Multiplies the odds if the target's lookalikes are known, since they cause most wrong matches.
KNOWN_LOOKALIKES_FACTOR = 3


@dataclass(frozen=True)
class Match:
    index: int
    pair: Pair
    chance: float
    agreements: list[str]
    veto: Veto | None


def compare(
    target: Features, table: ElementTable, indices: Sequence[int] = ()
) -> tuple[list[int], Comparison]:
    """Compare the target with these elements, or with a shortlist. Return the controls' indices as well."""
    live = {table.features(index): index for index in indices or shortlist(target, table)}
    comparison = Comparison(target, group(list(live)))
    return [live[pair.new] for pair in comparison.pairs], comparison


def rank(
    target: Features,
    table: ElementTable,
    competitors: Callable[[], Sequence[Features]],
    caution: Caution,
    *,
    is_translated: bool,
) -> list[Match]:
    """Return the best matches first. The chances of all controls and that of "none of them" add up to 1."""
    if not table.elements:
        return []
    indices, comparison = compare(
        target, table, () if is_translated else unchanged_and_namesakes(target, table)
    )
    for pair in comparison.pairs if is_translated else ():
        pair.is_translated = markup_confirms(pair, table.elements)
    odds, vetoes = _odds_and_vetoes(comparison, caution)
    is_unrivalled = (
        len(comparison.pairs) == 1 and _is_unchanged(comparison.pairs[0]) and not target.is_in_a_list
    )
    for competitor in competitors() if odds and not is_unrivalled else ():
        # A control that the strict rules told from the recorded twins is none of them, wherever it is.
        is_a_twin = competitor in (target.lookalikes or ()) and are_twins(target, competitor)
        spared = odds.keys() - vetoes.keys() if is_a_twin and caution == Caution.STRICT else set()
        _discount_for(competitor, odds, vetoes, comparison, spared)
    total = 1 + sum(odds.values())
    return [
        Match(indices[at], comparison.pairs[at], odds[at] / total, comparison.agreements(at), vetoes.get(at))
        for at in sorted(odds, key=odds.__getitem__, reverse=True)[:CANDIDATES]
    ]


def _is_unchanged(pair: Pair) -> bool:
    """Whether the control has the target's label, and its place in the page's structure or on the screen."""
    in_place = signals.selector(pair)
    return pair.relation == Relation.SAME and bool(pair.distance == 0 if in_place is None else in_place)


def _odds_and_vetoes(comparison: Comparison, caution: Caution) -> tuple[dict[int, float], dict[int, Veto]]:
    """Return the odds of the controls that are not ruled out, and the non-final vetoes against them."""
    odds: dict[int, float] = {}
    vetoes = {}
    for at, log_odds in sorted(enumerate(comparison.log_odds), key=lambda each: -each[1]):
        is_named = comparison.pairs[at].labels_agree or comparison.is_identified(at)
        if len(odds) >= CANDIDATES and log_odds < -2 and not is_named:
            continue
        veto = comparison.find_veto(at, caution)
        if veto is None:
            odds[at] = math.exp(log_odds)
        elif not veto.is_final:
            # A non-final veto keeps the odds below even, and keeps the doubted controls in order.
            would_pass = veto.is_strict and minimum_odds(comparison.pairs[at], False)
            least = MINIMUM_DOUBTED_ODDS if would_pass or comparison.is_identified(at) else 0
            odds[at], vetoes[at] = max(least, 1 / (1 + math.exp(-log_odds / 2)) ** 2), veto
    _merge_equivalents(odds, comparison.pairs, vetoes)
    boost_unique_match(odds, comparison, odds.keys() - vetoes.keys())
    if comparison.target.lookalikes is not None:
        odds |= {at: odds[at] * KNOWN_LOOKALIKES_FACTOR for at in odds if at not in vetoes}
    return odds, vetoes


def _discount_for(
    competitor: Features,
    odds: dict[int, float],
    vetoes: dict[int, Veto],
    comparison: Comparison,
    spared: set[int],
) -> None:
    """Lower the odds of each control as far as it matches another recorded element better than the target."""
    contest = Comparison(competitor, [comparison.controls[at] for at in odds])
    theirs, _ = _odds_and_vetoes(contest, Caution.USUAL)
    # A desktop app's plain text, such as a field's caption, never becomes a control.
    is_plain_text = not (competitor.tag or competitor.role)
    for place, at in enumerate(odds):
        own = comparison.pairs[at]
        has_its_label = own.relation == Relation.SAME != Pair(competitor, own.new).relation
        is_unchanged = has_its_label and signals.selector(own)
        is_exempt = at in spared or is_unchanged or (is_plain_text and own.new.is_control)
        if place in theirs and not is_exempt:
            advantage = math.exp(contest.log_odds[place] - comparison.log_odds[at])
            elsewhere = 1 + sum(theirs.values()) - theirs[place]
            claim = min(theirs[place], odds[at] * advantage) / elsewhere
            odds[at] /= 1 + claim
            if claim > 9 and odds[at] < 1:
                vetoes.setdefault(at, Veto(say("It is another control that was recorded."), is_final=False))


def _merge_equivalents(odds: dict[int, float], pairs: list[Pair], vetoes: dict[int, Veto]) -> None:
    """Merge the odds of equivalent controls, as either will do. The one with the target's label is kept."""
    kept: list[int] = []
    for at in sorted(odds.keys() - vetoes.keys(), key=lambda at: (not pairs[at].labels_agree, -odds[at])):
        first = next((each for each in kept if _do_one_thing(pairs[each], pairs[at])), None)
        if first is None:
            kept.append(at)
        else:
            odds[first] += odds.pop(at)


def _do_one_thing(first: Pair, second: Pair) -> bool:
    """Whether both lead to one address, post one form, or are one command in a menu and on a toolbar."""
    one, other = first.new, second.new
    if not (one.label and other.label) or one.dialog != other.dialog:
        return False
    if one.plain_submission and one.plain_submission == other.plain_submission:
        return True
    if one.address or other.address:
        is_alike = (one.label.letters, one.row) == (other.label.letters, other.row)
        return one.address == other.address and (is_alike or first.has_the_same_address)
    is_in_a_menu = [each.role.startswith("menuitem") for each in (one, other)]
    is_a_command = len(one.label.meant) > 1 and one.label.meant == other.label.meant
    return is_a_command and one.kind == other.kind and sum(is_in_a_menu) == 1 and not (one.row or other.row)
