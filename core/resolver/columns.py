"""The controls that stand in one place in each row or item of a list."""

import re

from core.screen.elements import Element, Screen


def in_column_of(control: Element, screen: Screen) -> list[Element]:
    """Return the controls that stand in the same place as this one in each of its list's rows or items."""

    def place(element: Element) -> str:
        return re.sub(r"(?<!/t[dh])\[\d+\]", "", element.xpath or "")

    own = place(control)
    return [each for each in screen.elements if each.role == control.role and place(each) == own]


def ticked_beside(box: Element, screen: Screen) -> list[Element]:
    """Return the ticked boxes of its list's other rows or items."""
    own = box.row or box.attr("item")
    ticked = (each for each in in_column_of(box, screen) if each.now.checked)
    return [each for each in ticked if (each.row or each.attr("item")) not in ("", own)]
