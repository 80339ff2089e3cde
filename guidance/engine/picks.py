"""The control that a person chose or pointed at, followed from one screen to the next."""

from core.screen.elements import Element, Screen
from core.screen.looks import twins_of
from core.screen.resolver import find_element
from core.screen.targets import Target
from core.screen.text import stable
from guidance.engine.state import Pick, PickWay


def pick_of(way: PickWay, target: Target, screen: Screen) -> Pick:
    element = target.element or Element()
    refs = [each.ref for each in twins_of(element, screen)]
    if element.ref not in refs:
        return Pick(way=way, target=target)
    return Pick(way=way, target=target, place=refs.index(element.ref), among=len(refs))


def follow(pick: Pick, screen: Screen, *, is_used: bool) -> Element | None:
    """None once it has gone. Its twin does not take its place."""
    then = pick.target.element or Element()
    now = screen.element_with(then.ref)
    # A virtual list gives the same element to another row, but a toggle changes its own label when used.
    if now and now.row == then.row and (is_used or stable(now.label) == stable(then.label)):
        return now
    twins = twins_of(then, screen)
    if len(twins) == pick.among:
        return twins[pick.place]
    if pick.among > 1 or is_used:
        return None
    index = find_element(pick.target, screen, careful=True).index
    return None if index is None else screen.elements[index]
