"""What a step has changed, and whether the page bears out that a task is done."""

import re
from collections.abc import Sequence

from automation.agent.engine.relevance import likeliest_first
from core.language.text import fold, shorten
from core.protocol.tasks import Conclusion
from core.screen.elements import FIELD_ROLES, MESSAGE_ROLES, Element, Screen
from core.screen.urls import origin_of
from recorder.mining.screen_index import digest

NO_EFFECT, SOME_EFFECT = "Nothing changed on the page.", "The page changed."
NEWS_TOLD = 3
# With fewer letters and digits, a quotation could be anywhere.
EVIDENCE_CHARS = 2
# Their labels say what can be done, and not what has been.
ONLY_LABELLED = frozenset({*FIELD_ROLES, "checkbox", "radio", "switch"})
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?|\d+ ?(s|secs?|seconds?|mins?|minutes?)\b")


def fingerprint_of(screen: Screen) -> str:
    """The same for as long as nothing but a clock has changed."""
    said = [(_said_by(each), each.now.as_json(), each.occluded) for each in screen.elements]
    return digest(screen.url, screen.provenance and screen.provenance.scroll, said)


def effect_of(before: Screen, after: Screen) -> str:
    if fingerprint_of(before) == fingerprint_of(after):
        return NO_EFFECT
    news = after.replace(elements=_news([before], after))
    told = [news.elements[at] for at in likeliest_first(news, "")[:NEWS_TOLD]]
    shown = ", ".join(_quoted(each.label, 80) for each in told)
    address = shorten((after.url or "").removeprefix(origin_of(after.url)), 80)
    parts = [f"Now at {address}." * (after.url != before.url), f"New: {shown}." * bool(told)]
    return " ".join(filter(None, parts)) or SOME_EFFECT


def conclude(summary: str, quotation: str, earlier: Sequence[Screen], now: Screen) -> Conclusion:
    """`earlier` are the task's first screen and that of its last write.

    The model only says where to look. What was there already, or is in a field, shows nothing.
    """
    wanted = fold(quotation).strip("“”\"'… ")

    def saying(elements: list[Element]) -> Element | None:
        telling = (each for each in elements if each.role not in ONLY_LABELLED)
        return next((each for each in telling if wanted in fold(each.label)), None)

    if errors := [each for each in now.messages if each.now.invalid]:
        doubt = f"The page says {_quoted(errors[0].label, 200)}."
    elif len(re.findall(r"\w", wanted)) < EVIDENCE_CHARS or not saying(now.elements):
        doubt = "Nothing on the page shows it."
    elif shown := saying(_news(earlier, now)):
        return Conclusion(words=summary, evidence=f"The page now says {_quoted(shown.label, 300)}.")
    else:
        doubt = f"The page says {_quoted(quotation, 200)}, but it said that before."
    return Conclusion(words=summary, doubt=doubt)


def _news(earlier: Sequence[Screen], after: Screen) -> list[Element]:
    """A message that is shown again is news, and a heading that is loaded again is not."""

    def key(element: Element) -> tuple[object, ...]:
        return (element.ref if element.role in MESSAGE_ROLES else None, _said_by(element))

    old = {key(each) for screen in earlier for each in screen.elements}
    return [each for each in after.elements if each.label and key(each) not in old]


def _said_by(element: Element) -> str:
    return _CLOCK.sub("", element.label)


def _quoted(text: str, chars: int) -> str:
    return f"“{shorten(text, chars).removesuffix('.')}”"
