"""The terms in which the upgrade cases are written.

A case is a tuple: what a control does, its Playwright selector in the old app, and then an answer for each
newer version. An answer is the selector of the control that does the same there, a list if several do, SAME
if the old selector still names it, or GONE if nothing visible on that screen does it. A control in a closed
menu is not visible. Every selector must match exactly one visible element.

The answers are model-labelled, from screenshots and the DOM, by what each control does. They were fixed
before the resolver saw them: correct one only if it is wrong about the app.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

SAME = "the old selector"
GONE = []


@dataclass(frozen=True)
class Scene:
    """One page in one state, in each version of an app."""

    name: str
    path: str
    """Relative to the address that the app starts at."""
    cases: list[tuple]
    steps: dict[str, list[Callable]] = field(default_factory=dict)
    """For each version, what to do once the page has loaded."""
    signed_in: bool = True


@dataclass(frozen=True)
class App:
    name: str
    versions: list[str]
    """The old one, then one for each answer of a case."""
    start: Callable
    sign_in: Callable
    scenes: list[Scene]


def visible(page, selector):
    return page.locator(selector).filter(visible=True)


def click(selector, **options):
    return lambda page: visible(page, selector).click(**options)


def double_click(selector, **options):
    return lambda page: visible(page, selector).dblclick(**options)


def hover(selector):
    return lambda page: visible(page, selector).hover()


def choose(selector, value):
    return lambda page: visible(page, selector).select_option(value)


def see(selector):
    return lambda page: visible(page, selector).first.wait_for()


def link(address, within=""):
    return f"{within} a[href='{address}']".strip()


def links(address, count):
    """Return an answer that accepts each of the links to one address."""
    return [f"{link(address)} >> visible=true >> nth={place}" for place in range(count)]
