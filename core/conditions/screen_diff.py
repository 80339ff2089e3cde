"""What changed between two screens."""

from collections import Counter

from core.documents import Document, Words
from core.language.text import stable_text
from core.messages import say, say_count
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.urls import query_of, segments


class Comparison(Document):
    changed: bool
    confidence: float
    reason: Words
    appeared: list[Element]
    vanished: list[Element]
    altered: list[Element]
    """Elements that are on both screens, with another state or content."""

    @property
    def errors(self) -> list[str]:
        """The error messages that have appeared."""
        return [each.label for each in self.appeared if each.role == "alert" and each.now.invalid]


def compare_screens(before: Screen, after: Screen) -> Comparison:
    """Return what changed between two screens, ignoring movement, clocks and counters."""
    before, after = _without_ocr_text(before), _without_ocr_text(after)
    appeared, vanished = _surplus(after, before), _surplus(before, after)
    contents = {_content(element) for element in before.elements}
    new = {id(element) for element in appeared}
    altered = [each for each in after.elements if id(each) not in new and _content(each) not in contents]
    if (segments(before.url), query_of(before.url)) != (segments(after.url), query_of(after.url)):
        changed, confidence, reason = True, 1.0, say("The address changed.")
    elif count := len(appeared) + len(vanished) + len(altered):
        changed, confidence = True, min(1.0, 0.6 + 0.1 * count)
        reason = say_count("{count} thing on the page changed.", "{count} things on the page changed.", count)
    else:
        # Text outside controls, headings and messages is not scanned, so it may have changed unseen.
        changed, confidence, reason = False, 0.9, say("Nothing on the page changed.")
    return Comparison(
        changed=changed,
        confidence=confidence,
        reason=reason,
        appeared=appeared,
        vanished=vanished,
        altered=altered,
    )


def new_errors(before: Screen, after: Screen) -> list[str]:
    if not (alerts := after.with_role("alert")):
        return []
    return compare_screens(Screen(elements=before.with_role("alert")), Screen(elements=alerts)).errors


def _without_ocr_text(screen: Screen) -> Screen:
    """Drop the text that OCR read, since only some screens have it and no two readings are the same."""
    if not screen.text_read:
        return screen
    return screen.replace(elements=[each for each in screen.elements if each.tag != READ_TEXT])


def _identity(element: Element) -> tuple[object, ...]:
    return (
        element.role or element.tag,
        stable_text(element.label),
        element.attr("name"),
        stable_text(element.row or ""),
    )


def _content(element: Element) -> tuple[object, ...]:
    state = element.now.replace(flagged=None) if element.now.flagged else element.now
    return (*_identity(element), stable_text(element.text or ""), state)


def _surplus(screen: Screen, other: Screen) -> list[Element]:
    available = Counter(map(_identity, other.elements))
    surplus = []
    for element in screen.elements:
        identity = _identity(element)
        available[identity] -= 1
        if available[identity] < 0:
            surplus.append(element)
    return surplus
