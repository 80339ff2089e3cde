"""Grouping elements that are one control, such as a link, the list item around it and the span inside it."""

from collections.abc import Sequence

from core.resolver.features import Features
from core.screen.geometry import grown, overlap

# In CSS pixels. A link may stick out of its list item.
SLACK = 4


def group(elements: Sequence[Features]) -> list[list[Features]]:
    controls: list[list[Features]] = []
    for one in elements:
        if control := next((each for each in controls if _belongs_to(each, one)), None):
            control.append(one)
        else:
            controls.append([one])
    return controls


def _belongs_to(control: list[Features], one: Features) -> bool:
    for other in control:
        if one.xpath and other.xpath and one.document == other.document:
            outer, inner = (one, other) if len(one.xpath) < len(other.xpath) else (other, one)
            is_inside = inner.xpath.startswith(f"{outer.xpath}/")
        else:
            inner, outer = sorted((one, other), key=_area)
            is_inside = _holds(outer, inner) and not _are_peers(outer, inner)
        if is_inside and _only_wraps(outer, inner):
            return True
    return False


def _only_wraps(outer: Features, inner: Features) -> bool:
    if outer.label and inner.label and outer.label.letters == inner.label.letters:
        return True
    if inner.is_control and outer.is_control:
        return False
    return outer.is_control or (bool(outer.rect and inner.rect) and _area(inner) >= 0.5 * _area(outer))


def _are_peers(one: Features, other: Features) -> bool:
    """Whether two overlapping boxes are separate controls, such as a dialog's button above the page's."""
    is_apart = (one.dialog, one.element.frame_path) != (other.dialog, other.element.frame_path)
    return is_apart or (one.tag, one.role) == (other.tag, other.role)


def _holds(outer: Features, inner: Features) -> bool:
    if not (outer.rect and inner.rect):
        return False
    across, down = overlap(grown(outer.rect, SLACK), inner.rect)
    return across * down >= 0.99 * _area(inner) > 0


def _area(element: Features) -> float:
    return element.rect[2] * element.rect[3] if element.rect else 0
