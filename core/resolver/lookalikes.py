"""Learning a target's lookalikes from the recorded screen, where the right element is known."""

from core import limits
from core.resolver.drift import describe_drift
from core.resolver.element_table import ElementTable, table_of
from core.resolver.features import Features
from core.resolver.markup import learn_markup
from core.resolver.ranking import compare
from core.resolver.translation import sample_wording
from core.resolver.twins import are_twins
from core.resolver.unique_match import minimum_odds
from core.screen.elements import Screen
from core.screen.geometry import Provenance
from core.screen.targets import Target

# In log-odds. Below this, a neighbour would hardly pass for the target even with the target gone.
MISTAKABLE = -3


def with_markup(target: Target, screen: Screen) -> Target:
    """Add what finds the target when its page is in another language."""
    if not target.dom:
        return target
    return target.replace(markup=learn_markup(target.dom, screen), wording=sample_wording(screen))


def with_lookalikes(target: Target, screen: Screen | None) -> Target:
    """Add the target's lookalikes, unless it is not clearly on the screen: one might then be the target."""
    if not (target.element and screen and screen.elements):
        return target
    recorded, elements = Features(target.element, target.provenance), screen.elements
    target = with_markup(target, screen)
    _, comparison = compare(recorded, table_of(screen))
    best = max(comparison.log_odds)
    at = comparison.log_odds.index(best)
    own = comparison.pairs[at]
    if best < 0 or describe_drift(own) or comparison.log_odds.count(best) > 1:
        return target
    # Compare again without the target, so that weaker lookalikes reach the shortlist.
    itself = {id(each.element) for each in comparison.controls[at]}
    if not (others := [each for each in elements if id(each) not in itself]):
        return target.replace(lookalikes=[])
    _, comparison = compare(recorded, ElementTable(others, screen.provenance))
    rest = sorted(zip(comparison.log_odds, comparison.pairs, strict=True), key=lambda each: -each[0])
    twins = [pair.new for _, pair in rest if are_twins(own.new, pair.new)]
    named = [
        pair.new for _, pair in rest if minimum_odds(pair, False) or pair.new.twin_key == own.new.twin_key
    ]
    alike = dict.fromkeys([*twins, *named, *(pair.new for odds, pair in rest if odds > MISTAKABLE)])
    kept = [each.element.replace(ref=None, state=None, occluded=None, rect_px=each.rect) for each in alike]
    provenance = target.provenance or Provenance()
    return target.replace(lookalikes=[each.placed(provenance) for each in kept[: limits.TARGET_LOOKALIKES]])
