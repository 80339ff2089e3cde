"""What neither the autopilot nor the agent may touch: CAPTCHAs, and links that leave the site."""

import re
from collections.abc import Sequence
from urllib.parse import urljoin

from core.messages import say
from core.protocol.autopilot import Handover
from core.screen.elements import Element, Screen
from core.screen.urls import origin_matches, origin_of

_CAPTCHA = re.compile(
    r"captcha|turnstile|not a robot|(you are|you['’]re|i am|i['’]m) (a )?human", re.IGNORECASE
)


def find_hazard(
    screen: Screen, control: Element | None, origins: Sequence[str], *, commits: bool
) -> Handover | None:
    if any(map(_is_a_captcha, screen.elements if commits else filter(None, [control]))):
        words = say("This page wants to know that you are a person. Do this step yourself.")
        return Handover(kind="captcha", words=words)
    there = _destination_of(control, screen) if control else ""
    if there and not any(origin_matches(each, there) for each in origins):
        words = (
            say("This leads to {origin}, where I don’t work.", origin=origin)
            if (origin := origin_of(there))
            else say("This leads to another app, where I don’t work.")
        )
        return Handover(kind="person", words=words)
    return None


def signature_of(element: Element) -> Element:
    """Return the features by which a client finds the element again if the page redraws it."""
    parts = element.model_dump(include={"ref", "tag", "role", "name", "row", "nearby", "dialog"})
    kept = {name: element.attr(name) for name in ("name", "href") if element.attr(name)}
    return Element(**parts, attrs=kept or None)


def _is_a_captcha(element: Element) -> bool:
    """Whether it is a CAPTCHA's checkbox or field. An invisible CAPTCHA's badge has only links."""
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
