"""Finds a control by what a run's input calls it: "Approve" one time, and "Reject" the next."""

from collections.abc import Callable, Sequence

from core.language.meaning import wording_of
from core.language.text import fold, stable, without
from core.resolver.features import code_terms
from core.screen.elements import READ_TEXT, Element, Screen

_PRESSED = frozenset({None, "button", "link", "menuitem", "tab"})


def is_a_command(element: Element) -> bool:
    return element.role in _PRESSED and element.tag != READ_TEXT and bool(name_of(element))


def name_of(command: Element) -> str:
    return command.label or command.attr("icon")


def commands_beside(element: Element, screen: Screen) -> list[Element]:
    """Those in the same part of the page, or the same dialog. Its title may go on with a record's name."""

    def setting(each: Element) -> tuple[object, ...]:
        return each.landmark, each.dialog is None, stable(each.dialog or "").partition(" ")[0], bool(each.row)

    own = setting(element)
    return [each for each in screen.elements if is_a_command(each) and setting(each) == own]


def called_for(value: str, commands: Sequence[Element], subject: str = "") -> list[Element]:
    """By their own words, and failing that by others for the same. A label may name the `subject` too."""
    # Nobody has a key for the cross on a dialog.
    meant = wording_of("×" if fold(value) == "x" else value)

    def means_it(each: Element) -> bool:
        if not each.label:
            return code_terms(each.attr("icon")) == meant.meant and not meant.numbers
        said = wording_of(without(each.label, subject))
        return (said.meant, said.numbers) == (meant.meant, meant.numbers)

    tests: list[Callable[[Element], bool]] = [
        lambda each: name_of(each) == value,
        lambda each: fold(value) in (fold(name_of(each)), fold(without(each.label, subject))),
        lambda each: any(term.startswith("=") for term in meant.meant) and means_it(each),
    ]
    named: list[Element] = next(filter(None, (list(filter(test, commands)) for test in tests)), [])
    return [each for each in named if not any(_only_holds(each, other) for other in named)]


def _only_holds(outer: Element, inner: Element) -> bool:
    """A bar that can be dragged has no words but those of the button on it."""
    is_in_one_tree = (outer.frame_path, outer.shadow_path) == (inner.frame_path, inner.shadow_path)
    return outer.role is None and is_in_one_tree and (inner.xpath or "").startswith(f"{outer.xpath}/")
