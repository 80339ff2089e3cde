"""What never leaves this computer. A browser's pages are the extension's, which knows each site's rules."""

import re
from collections.abc import Iterable

from core.language.secret_words import names_a_secret
from core.screen.elements import FIELD_ROLES, MASK, Element, ElementState
from core.screen.masking import masked
from desktop.platforms.interface import Window

_BROWSER = re.compile(
    r"chrom(e|ium)|firefox|librewolf|waterfox|epiphany|falkon|microsoft.edge"
    r"|\b(brave|safari|opera|vivaldi|arc|zen|orion|(tor|mullvad).browser)\b",
    re.IGNORECASE,
)


def shows_pages(window: Window) -> bool:
    """A browser's own dialogs, as for choosing a file, are like any other app's."""
    return not window.is_dialog and _BROWSER.search(window.app) is not None


def is_among(window: Window, apps: Iterable[str]) -> bool:
    return window.app.casefold() in (each.casefold() for each in apps)


class PrivacyFilter:
    """A field that was secret stays so, since "Show password" makes it an ordinary one."""

    def __init__(self) -> None:
        self._secret: set[str | None] = set()

    def about(self, element: Element) -> Element:
        state = element.now
        labels = (element.name or "", element.nearby or "", element.attr("placeholder"))
        if element.role in FIELD_ROLES and (
            state.secret or any(names_a_secret(each, is_desktop=True) for each in labels)
        ):
            self._secret.add(element.ref)
        if element.ref in self._secret:
            state = ElementState(secret=True, filled=bool(state.filled), disabled=state.disabled)
        return element.replace(
            name=element.name and masked(element.name),
            nearby=element.nearby and masked(element.nearby),
            dialog=element.dialog and masked(element.dialog),
            path=element.path and list(map(masked, element.path)),
            state=state.replace(value=state.value and masked(state.value)),
        )


def is_private(element: Element) -> bool:
    return element.is_secret or MASK in f"{element.name}{element.now.value}"
