"""What no script should touch, whoever asks."""

import re
from collections.abc import Sequence
from urllib.parse import urljoin

from core.protocol.autopilot import Handover
from core.screen.elements import Element, Screen
from core.screen.urls import origin_matches, origin_of

_CAPTCHA = re.compile(
    r"captcha|turnstile|not a robot|(you are|you['’]re|i am|i['’]m) (a )?human", re.IGNORECASE
)


def hazard_in(
    screen: Screen, control: Element | None, origins: Sequence[str], *, commits: bool
) -> Handover | None:
    if any(map(_is_a_captcha, screen.elements if commits else filter(None, [control]))):
        return Handover(
            kind="captcha", words="This page wants to know that you are a person. Do this step yourself."
        )
    there = _destination_of(control, screen) if control else ""
    if there and not any(origin_matches(each, there) for each in origins):
        return Handover(
            kind="person", words=f"This leads to {origin_of(there) or 'another app'}, where I don’t work."
        )
    return None


def signature_of(element: Element) -> Element:
    """What a client knows it by, if the page draws it anew."""
    parts = element.model_dump(include={"ref", "tag", "role", "name", "row", "nearby", "dialog"})
    kept = {name: element.attr(name) for name in ("name", "href") if element.attr(name)}
    return Element(**parts, attrs=kept or None)


def _is_a_captcha(element: Element) -> bool:
    """The badge of one that asks nothing has only links."""
    said = [element.label, element.attr("name"), element.attr("id"), *(element.frame_path or ())]
    return element.role in ("checkbox", "textbox") and _CAPTCHA.search(" ".join(said)) is not None


def _destination_of(control: Element, screen: Screen) -> str:
    address = control.attr("href")
    if address.startswith(("#", "javascript:", "blob:")) or not address:
        return ""
    try:
        return urljoin(screen.url or "", address)
    except ValueError:
        return address
