"""What a target could be mistaken for is best learnt where it was recorded, since the truth is known."""

from core import limits
from core.resolver.drift import changes_in
from core.resolver.features import Features
from core.resolver.ranking import compare
from core.resolver.twins import are_twins
from core.resolver.unique_match import least_odds
from core.screen.elements import Screen
from core.screen.geometry import Provenance
from core.screen.targets import Target

# In log-odds. Below this, a neighbour would hardly pass for the target even with the target gone.
MISTAKABLE = -3


def with_lookalikes(target: Target, screen: Screen | None) -> Target:
    """Unchanged if the screen does not show the target, since any lookalike might then be the target."""
    if not (target.element and screen and screen.elements):
        return target
    recorded, elements = Features(target.element, target.provenance), screen.elements
    _, comparison = compare(recorded, elements, screen.provenance)
    best = max(comparison.log_odds)
    at = comparison.log_odds.index(best)
    own = comparison.pairs[at]
    if best < 0 or changes_in(own) or comparison.log_odds.count(best) > 1:
        return target
    # Only with the target gone do its fainter likenesses reach the shortlist.
    itself = {id(each.element) for each in comparison.controls[at]}
    if not (others := [each for each in elements if id(each) not in itself]):
        return target.replace(lookalikes=[])
    _, comparison = compare(recorded, others, screen.provenance)
    rest = sorted(zip(comparison.log_odds, comparison.pairs, strict=True), key=lambda each: -each[0])
    twins = [pair.new for _, pair in rest if are_twins(own.new, pair.new)]
    named = [pair.new for _, pair in rest if least_odds(pair, False) or pair.new.look == own.new.look]
    alike = dict.fromkeys([*twins, *named, *(pair.new for odds, pair in rest if odds > MISTAKABLE)])
    kept = [each.element.replace(ref=None, state=None, occluded=None, rect_px=each.rect) for each in alike]
    provenance = target.provenance or Provenance()
    return target.replace(lookalikes=[each.placed(provenance) for each in kept[: limits.TARGET_LOOKALIKES]])
