"""What a step changed on the page, and whether the page proves that a task is done."""

import re
from collections.abc import Sequence

from automation.agent.engine.relevance import likeliest_first
from core.language.sentences import in_quotes
from core.language.text import fold, shorten
from core.messages import say, sentences, series
from core.protocol.tasks import Conclusion
from core.screen.elements import FIELD_ROLES, MESSAGE_ROLES, Element, Screen
from core.screen.urls import origin_of
from recorder.mining.screen_index import digest

NO_EFFECT, SOME_EFFECT = say("Nothing changed on the page."), say("The page changed.")
NEW_ELEMENTS_LISTED = 3
# With fewer letters and digits, a quotation could be anywhere.
EVIDENCE_CHARS = 2
# These controls' labels say what can be done, not what has been done, so they are no evidence.
ONLY_LABELLED = frozenset({*FIELD_ROLES, "checkbox", "radio", "switch"})
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?|\d+ ?(s|secs?|seconds?|mins?|minutes?)\b")


def fingerprint_of(screen: Screen) -> str:
    """Return a digest of the screen that ignores clocks."""
    said = [(_without_clocks(each), each.now.as_json(), each.occluded) for each in screen.elements]
    return digest(screen.url, screen.provenance and screen.provenance.scroll, said)


def describe_effect(before: Screen, after: Screen) -> str:
    if fingerprint_of(before) == fingerprint_of(after):
        return NO_EFFECT
    new = after.replace(elements=_new_elements([before], after))
    listed = [new.elements[at] for at in likeliest_first(new, "")[:NEW_ELEMENTS_LISTED]]
    shown = series(in_quotes(_excerpt(each.label, 80)) for each in listed)
    address = shorten((after.url or "").removeprefix(origin_of(after.url)), 80)
    move = say("Now at {address}.", address=address) if after.url != before.url else ""
    news = say("New: {labels}.", labels=shown) if listed else ""
    return sentences(move, news) or SOME_EFFECT


def conclude(summary: str, quotation: str, earlier: Sequence[Screen], now: Screen) -> Conclusion:
    """Verify the model's quotation. Text that was there earlier, or that is in a field, proves nothing.

    `earlier` holds the task's first screen and the screen of its last write.
    """
    wanted = fold(quotation).strip("“”\"'… ")

    def find_quoted(elements: list[Element]) -> Element | None:
        eligible = (each for each in elements if each.role not in ONLY_LABELLED)
        return next((each for each in eligible if wanted in fold(each.label)), None)

    if errors := [each for each in now.messages if each.now.invalid]:
        doubt = say("The page says “{text}”.", text=_excerpt(errors[0].label, 200))
    elif len(re.findall(r"\w", wanted)) < EVIDENCE_CHARS or not find_quoted(now.elements):
        doubt = say("Nothing on the page shows it.")
    elif shown := find_quoted(_new_elements(earlier, now)):
        proof = say("The page now says “{text}”.", text=_excerpt(shown.label, 300))
        return Conclusion(words=summary, evidence=proof)
    else:
        doubt = say("The page says “{text}”, but it said that before.", text=_excerpt(quotation, 200))
    return Conclusion(words=summary, doubt=doubt)


def _new_elements(earlier: Sequence[Screen], after: Screen) -> list[Element]:
    """Return the new elements. A message that is shown again is new, and a reloaded heading is not."""

    def key(element: Element) -> tuple[object, ...]:
        return (element.ref if element.role in MESSAGE_ROLES else None, _without_clocks(element))

    old = {key(each) for screen in earlier for each in screen.elements}
    return [each for each in after.elements if each.label and key(each) not in old]


def _without_clocks(element: Element) -> str:
    return _CLOCK.sub("", element.label)


def _excerpt(text: str, chars: int) -> str:
    return shorten(text, chars).removesuffix(".")
