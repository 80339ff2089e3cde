"""Rules for what never leaves this computer. Browser pages are left to the extension."""

import re
from collections.abc import Callable, Iterable, Sequence

from core.language.secret_words import names_a_secret
from core.screen.elements import FIELD_ROLES, MASK, Element, ElementState
from core.screen.masking import mask_private_text
from desktop.platforms.interface import Window

Excluded = Callable[[], Sequence[str]]
"""Returns the names of the apps that the person has excluded."""
_BROWSER = re.compile(
    r"chrom(e|ium)|firefox|librewolf|waterfox|epiphany|falkon|microsoft.edge"
    r"|\b(brave|safari|opera|vivaldi|arc|zen|orion|(tor|mullvad).browser)\b",
    re.IGNORECASE,
)


def is_browser(window: Window) -> bool:
    """Whether the window shows web pages. A browser's own dialogs, such as its file chooser, do not."""
    return not window.is_dialog and _BROWSER.search(window.app) is not None


def is_excluded_app(window: Window, apps: Iterable[str]) -> bool:
    return window.app.casefold() in (each.casefold() for each in apps)


class PrivacyFilter:
    """A masker for elements. It remembers secret fields, since "Show password" makes one look ordinary."""

    def __init__(self) -> None:
        self._secret: set[str | None] = set()

    def mask(self, element: Element) -> Element:
        state = element.now
        labels = (element.name or "", element.nearby or "", element.attr("placeholder"))
        is_field = element.role in FIELD_ROLES
        if is_field and (state.secret or any(names_a_secret(each, is_desktop=True) for each in labels)):
            self._secret.add(element.ref)
        if element.ref in self._secret:
            state = ElementState(secret=True, filled=bool(state.filled), disabled=state.disabled)
        return element.replace(
            name=element.name and mask_private_text(element.name),
            nearby=element.nearby and mask_private_text(element.nearby),
            dialog=element.dialog and mask_private_text(element.dialog),
            path=element.path and list(map(mask_private_text, element.path)),
            state=state.replace(value=state.value and mask_private_text(state.value)),
        )


def is_private(element: Element) -> bool:
    return element.is_secret or MASK in f"{element.name}{element.now.value}"
