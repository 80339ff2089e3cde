"""The last resort: matching a shape that a vision model saw, by its kind and position."""

from collections.abc import Sequence

from core.messages import say
from core.resolver.features import kind_of
from core.resolver.results import Candidate
from core.screen.elements import Element
from core.screen.geometry import Provenance, Rect, overlap, to_document
from core.screen.targets import Target

# Two boxes that a model draws around one control share this much of their area.
SAME_BOX = 0.7


def rank_shapes(
    target: Target, elements: Sequence[Element], provenance: Provenance | None
) -> list[Candidate]:
    """Rank elements by overlap with the shape, skipping those that earlier stages could judge."""
    if not (target.vision and target.vision.rect_px):
        return []
    shape = (target.vision.type or "").lower()
    box = to_document(target.vision.rect_px, target.provenance or Provenance())
    scores = {}
    for index, element in enumerate(elements):
        is_new = element.confidence is not None or target.element is None
        if is_new and element.rect_px and _is_a(element, shape) and not (target.label and element.label):
            score = min(_shared(box, to_document(element.rect_px, provenance or Provenance())) / SAME_BOX, 1)
            if score > 0:
                scores[index] = score
    trust = target.vision.confidence or 0.85
    share = trust / max(sum(scores.values()), 1)
    reason = say("It has the same shape and position.")
    return [
        Candidate(index=index, confidence=round(scores[index] * share, 3), reason=reason)
        for index in sorted(scores, key=scores.__getitem__, reverse=True)
    ]


def _is_a(element: Element, shape: str) -> bool:
    name = (element.role or element.tag or "").lower()
    return not (shape and name) or shape == name or kind_of(shape) == kind_of(name) != ""


def _shared(a: Rect, b: Rect) -> float:
    across, down = overlap(a, b)
    return across * down / (a[2] * a[3] + b[2] * b[3] - across * down) if across and down else 0
