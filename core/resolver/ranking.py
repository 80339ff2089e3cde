"""How likely each control on a screen is to be one recorded element."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.resolver.features import Features
from core.resolver.results import Care
from core.resolver.scoring import Comparison
from core.resolver.shortlist import shortlist
from core.resolver.signals import Pair
from core.resolver.translation import code_vouches
from core.resolver.twins import are_twins
from core.resolver.unique_match import least_odds, presume
from core.resolver.vetoes import Veto
from core.resolver.wrappers import group
from core.screen.elements import Element
from core.screen.geometry import Provenance

CANDIDATES = 5
# The odds of a doubted control that has the target's id, name or address, or that would do for a read.
WORTH_ASKING = 0.5
# What passes for a missing target has mostly stood beside it. Knowing those makes the odds this much better.
FAMILIAR = 3


@dataclass(frozen=True)
class Match:
    index: int
    pair: Pair
    chance: float
    agreements: list[str]
    objection: Veto | None


def compare(
    target: Features, elements: Sequence[Element], provenance: Provenance | None
) -> tuple[list[int], Comparison]:
    """The controls on the shortlist: where each is among the elements, and how it compares."""
    live = {Features(elements[index], provenance): index for index in shortlist(target, elements, provenance)}
    comparison = Comparison(target, group(list(live)))
    return [live[pair.new] for pair in comparison.pairs], comparison


def rank(
    target: Features,
    elements: Sequence[Element],
    provenance: Provenance | None,
    *,
    rivals: Sequence[Features],
    care: Care,
    is_in_another_language: bool,
) -> list[Match]:
    """Best first. Their chances and that of "none of them" add up to 1."""
    if not elements:
        return []
    indices, comparison = compare(target, elements, provenance)
    for pair in comparison.pairs if is_in_another_language else ():
        pair.is_translated = code_vouches(pair, elements)
    odds, objections = _admitted(comparison, care)
    for rival in rivals if odds else ():
        # What has been told from the recorded twins exactly is none of them, even if it stands where one did.
        is_a_twin = care == Care.STRICT and rival in (target.lookalikes or ()) and are_twins(target, rival)
        _yield_to(
            rival,
            odds,
            objections,
            comparison,
            spared=odds.keys() - objections.keys() if is_a_twin else set(),
        )
    total = 1 + sum(odds.values())
    return [
        Match(
            indices[at], comparison.pairs[at], odds[at] / total, comparison.agreements(at), objections.get(at)
        )
        for at in sorted(odds, key=odds.__getitem__, reverse=True)[:CANDIDATES]
    ]


def _admitted(comparison: Comparison, care: Care) -> tuple[dict[int, float], dict[int, Veto]]:
    """The odds of the controls that are not ruled out, and the doubts about them."""
    odds: dict[int, float] = {}
    objections = {}
    for at, log_odds in sorted(enumerate(comparison.log_odds), key=lambda each: -each[1]):
        is_named = comparison.pairs[at].says_the_same or comparison.is_identified(at)
        if len(odds) >= CANDIDATES and log_odds < -2 and not is_named:
            continue
        objection = comparison.objection(at, care)
        if objection is None:
            odds[at] = math.exp(log_odds)
        elif not objection.is_final:
            # A doubt keeps the odds below even, and the doubted in their order.
            would_pass = objection.is_strict and least_odds(comparison.pairs[at], False)
            least = WORTH_ASKING if would_pass or comparison.is_identified(at) else 0
            odds[at], objections[at] = max(least, 1 / (1 + math.exp(-log_odds / 2)) ** 2), objection
    _pool_equals(odds, comparison.pairs, objections)
    presume(odds, comparison, odds.keys() - objections.keys())
    if comparison.target.lookalikes is not None:
        odds |= {at: odds[at] * FAMILIAR for at in odds if at not in objections}
    return odds, objections


def _yield_to(
    rival: Features,
    odds: dict[int, float],
    objections: dict[int, Veto],
    comparison: Comparison,
    spared: set[int],
) -> None:
    """A control is not the target as far as it is the rival, and fits the rival better."""
    rivalry = Comparison(rival, [comparison.controls[at] for at in odds])
    theirs, _ = _admitted(rivalry, Care.USUAL)
    # A desktop app's plain text, such as a field's caption, never becomes a control.
    is_plain_text = not (rival.tag or rival.role)
    for place, at in enumerate(odds):
        if (
            place in theirs
            and at not in spared
            and not (is_plain_text and comparison.pairs[at].new.is_control)
        ):
            advantage = math.exp(rivalry.log_odds[place] - comparison.log_odds[at])
            elsewhere = 1 + sum(theirs.values()) - theirs[place]
            claim = min(theirs[place], odds[at] * advantage) / elsewhere
            odds[at] /= 1 + claim
            if claim > 9 and odds[at] < 1:
                objections.setdefault(at, Veto("It is another control that was recorded.", is_final=False))


def _pool_equals(odds: dict[int, float], pairs: list[Pair], objections: dict[int, Veto]) -> None:
    """Two ways to do one thing are no reason to ask, since either will do. The one with the words stays."""
    kept: list[int] = []
    for at in sorted(
        odds.keys() - objections.keys(), key=lambda at: (not pairs[at].says_the_same, -odds[at])
    ):
        first = next((each for each in kept if _do_one_thing(pairs[each], pairs[at])), None)
        if first is None:
            kept.append(at)
        else:
            odds[first] += odds.pop(at)


def _do_one_thing(first: Pair, second: Pair) -> bool:
    """Two links to one address, or one command in a menu and on a toolbar."""
    one, other = first.new, second.new
    if not (one.label and other.label) or one.dialog != other.dialog:
        return False
    if one.address or other.address:
        is_alike = (one.label.letters, one.row) == (other.label.letters, other.row)
        return one.address == other.address and (is_alike or first.leads_to_the_same)
    is_in_a_menu = [each.role.startswith("menuitem") for each in (one, other)]
    is_a_command = len(one.label.meant) > 1 and one.label.meant == other.label.meant
    return is_a_command and one.kind == other.kind and sum(is_in_a_menu) == 1 and not (one.row or other.row)
