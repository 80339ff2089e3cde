"""Finding a command that a run's input names, such as "Approve" in one run and "Reject" in the next."""

from collections.abc import Callable, Sequence

from core.language.meaning import wording_of
from core.language.text import fold, remove_phrase, stable_text
from core.resolver.features import code_terms
from core.screen.elements import READ_TEXT, Element, Screen

_PRESSED = frozenset({None, "button", "link", "menuitem", "tab"})


def is_a_command(element: Element) -> bool:
    return element.role in _PRESSED and element.tag != READ_TEXT and bool(command_name(element))


def command_name(command: Element) -> str:
    return command.label or command.attr("icon")


def commands_beside(element: Element, screen: Screen) -> list[Element]:
    """Return the commands in the element's landmark or dialog, which is known by its title's first word."""

    def context(each: Element) -> tuple[object, ...]:
        return (
            each.landmark,
            each.dialog is None,
            stable_text(each.dialog or "").partition(" ")[0],
            bool(each.row),
        )

    own = context(element)
    return [each for each in screen.elements if is_a_command(each) and context(each) == own]


def find_commands_named(value: str, commands: Sequence[Element], record_name: str = "") -> list[Element]:
    """Return the commands that `value` names, exactly or else by a synonym, ignoring the record's name."""
    # People type "x" for a dialog's close button.
    meant = wording_of("×" if fold(value) == "x" else value)

    def means_it(each: Element) -> bool:
        if not each.label:
            return code_terms(each.attr("icon")) == meant.meant and not meant.numbers
        said = wording_of(remove_phrase(each.label, record_name))
        return (said.meant, said.numbers) == (meant.meant, meant.numbers)

    tests: list[Callable[[Element], bool]] = [
        lambda each: command_name(each) == value,
        lambda each: fold(value) in (fold(command_name(each)), fold(remove_phrase(each.label, record_name))),
        lambda each: any(term.startswith("=") for term in meant.meant) and means_it(each),
    ]
    named: list[Element] = next(filter(None, (list(filter(test, commands)) for test in tests)), [])
    return [each for each in named if not any(_only_wraps(each, other) for other in named)]


def _only_wraps(outer: Element, inner: Element) -> bool:
    """Whether `outer` only wraps `inner`, as a draggable bar that has the text of its button does."""
    is_in_one_tree = (outer.frame_path, outer.shadow_path) == (inner.frame_path, inner.shadow_path)
    return outer.role is None and is_in_one_tree and (inner.xpath or "").startswith(f"{outer.xpath}/")
