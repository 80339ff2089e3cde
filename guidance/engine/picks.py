"""Tracking the control that a person chose or pointed at, from one screen to the next."""

import math

from core.resolver import find_element
from core.resolver.labels import same_label, same_words
from core.resolver.sameness import twins_of
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, centre, contains, pictured_region, to_document
from core.screen.targets import Target
from guidance.engine.state import Pick, PickWay

# In CSS pixels. Rounding moves a control no further.
MAX_SHIFT = 2


def create_pick(way: PickWay, target: Target, screen: Screen) -> Pick:
    element = target.element or Element()
    refs = [each.ref for each in twins_of(element, screen)]
    if element.ref not in refs:
        return Pick(way=way, target=target)
    return Pick(way=way, target=target, place=refs.index(element.ref), among=len(refs))


def place_in_screenshot(chosen: Target, described: Target | None, screen: Screen) -> Target | None:
    """Place a candidate in another's screenshot. None if it is outside it, or if the page has moved since."""
    if not (described and described.dom and described.place and described.provenance and chosen.place):
        return None
    if chosen.dom and chosen.dom.ref == described.dom.ref:
        return described
    anchor = screen.element_with(described.dom.ref)
    then, now = described.provenance, screen.provenance or Provenance()
    if not (anchor and anchor.rect_px):
        return None
    centres = [centre(to_document(described.place, then)), centre(to_document(anchor.rect_px, now))]
    place = to_document(chosen.place, now)
    parts = {name: part.replace(rect_px=place) for name in ("dom", "a11y") if (part := getattr(chosen, name))}
    is_shown = contains(to_document(pictured_region(then), then), centre(place))
    return chosen.replace(**parts).placed(then) if is_shown and math.dist(*centres) <= MAX_SHIFT else None


def find_picked(pick: Pick, screen: Screen, *, is_used: bool, careful: bool = True) -> Element | None:
    """Find the picked control again, never a twin in its stead. `careful` is for a step that may write."""
    then = pick.target.element or Element()
    now = screen.element_with(then.ref)
    # A virtual list gives the same element to another row, but a toggle changes its own label when used.
    if now and now.row == then.row and (is_used or _is_as_picked(pick, now)):
        return now
    twins = twins_of(then, screen)
    in_its_item = [each for each in twins if _is_as_picked(pick, each)]
    if len(twins) == pick.among and len(in_its_item) == 1:
        return in_its_item[0]
    if len(twins) == pick.among and not careful and twins[pick.place] in in_its_item:
        return twins[pick.place]
    if pick.among > 1 or is_used:
        return None
    index = find_element(pick.target, screen, careful=True).index
    return None if index is None else screen.elements[index]


def _is_as_picked(pick: Pick, element: Element) -> bool:
    """Whether the element has the picked label and, if it had twins, the same text around it."""
    then = pick.target.element or Element()
    if pick.among > 1:
        return same_label(element.label, then.label) and element.nearby == then.nearby
    return same_words(element.label, then.label)
