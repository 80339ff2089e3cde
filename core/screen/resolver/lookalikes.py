"""What a target could be mistaken for is best learnt where it was recorded, since the truth is known."""

from core import limits
from core.screen.elements import Screen
from core.screen.geometry import Provenance
from core.screen.resolver.drift import changes_in
from core.screen.resolver.presuming import least_odds
from core.screen.resolver.ranking import compare
from core.screen.resolver.traits import Traits
from core.screen.targets import Target

# In log-odds. Below this, a neighbour would hardly pass for the target even with the target gone.
MISTAKABLE = -3


def with_lookalikes(target: Target, screen: Screen | None) -> Target:
    """Unchanged if the screen does not show the target, since any lookalike might then be the target."""
    if not (target.element and screen and screen.elements):
        return target
    _, comparison = compare(Traits(target.element, target.provenance), screen.elements, screen.provenance)
    (odds, own), *rest = sorted(
        zip(comparison.log_odds, comparison.pairs, strict=True), key=lambda each: -each[0]
    )
    if odds < 0 or changes_in(own) or any(other == odds for other, _ in rest):
        return target
    named = [pair.new for _, pair in rest if least_odds(pair, False) or pair.new.look == own.new.look]
    alike = dict.fromkeys([*named, *(pair.new for other, pair in rest if other > MISTAKABLE)])
    kept = [each.element.but(ref=None, state=None, occluded=None, rect_px=each.rect) for each in alike]
    provenance = target.provenance or Provenance()
    return target.but(lookalikes=[each.placed(provenance) for each in kept[: limits.TARGET_LOOKALIKES]])
