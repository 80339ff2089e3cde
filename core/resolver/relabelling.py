"""Detecting a changed label. For a control that may write, a person has to confirm any such change."""

import re
from collections.abc import Iterator

from core.language.counts import has_an_amount
from core.language.text import remove_phrase
from core.language.vocabulary import words_of
from core.messages import say
from core.resolver import signals
from core.resolver.features import LABELLING, Features
from core.resolver.labels import same_as_read, same_label, same_words
from core.resolver.signals import Pair
from core.screen.elements import MASK, READ_TEXT

ANOTHER_ICON = say("It has another icon.")
ANOTHER_NUMBER = say("It has another number.")
ANOTHER_TEXT = {"label": say("It has another label."), "tooltip": say("It has another tooltip.")}
GAINED_LABEL = say("It has gained a label.")
LOST_LABEL = say("It has lost its label.")


def describe_relabelling(pair: Pair, is_identified: bool) -> str | None:
    """Return how the control's label, tooltip or icon has changed, or None."""
    old, new = pair.old, pair.new
    if not (old.label or new.label):
        return ANOTHER_ICON if _has_another_icon(old, new) else None
    if not old.label:
        # An imported selector or a redacted name does not say that the control had no label.
        had_no_label = old.element.attr("icon") or (
            old.kind == "press" and old.rect and old.element.name != MASK
        )
        return GAINED_LABEL if had_no_label else None
    if not new.label:
        return LOST_LABEL
    for part, before, after in _texts(old, new):
        if old.element.row and old.element.row == new.element.row:
            before, after = (remove_phrase(each, old.element.row) for each in (before, after))
        if old.element.attr("numbered"):
            after = re.sub(r"#?\d+", " ", after)  # Its recordings had different numbers.
        if same_label(before, after) or (_is_read(old, new) and same_as_read(before, after)):
            continue
        if not same_words(before, after):
            return ANOTHER_TEXT[part]
        # A record's own page has one "Pay $40", whose amount goes with whichever record is open.
        if not (old.was_alone and (is_identified or has_an_amount(before) or part == "tooltip")):
            return ANOTHER_NUMBER
    return None


def _texts(old: Features, new: Features) -> Iterator[tuple[str, str, str]]:
    """Yield (part, old, new) for each text, so that one that is unchanged cannot excuse one that changed."""
    before, after = old.element, new.element
    yield "label", before.label or before.attr("aria-label"), after.label or after.attr("aria-label")
    # A field's text is what it holds.
    is_shown = after.text and any(map(str.isalpha, after.text)) and new.kind not in ("field", "choice")
    # The extension of 0.1.0 did not keep the text beside a name.
    is_unrecorded = before.text is None and before.ref and before.xpath
    if after.text and is_shown and not is_unrecorded:
        yield "label", before.text or before.label, after.text
    for name in LABELLING:
        if before.attr(name) and after.attr(name):
            yield "tooltip" if name == "title" else "label", before.attr(name), after.attr(name)


def _is_read(*elements: Features) -> bool:
    return any(
        each.tag == READ_TEXT or each.element.confidence is not None or each.is_from_ocr for each in elements
    )


def _has_another_icon(old: Features, new: Features) -> bool:
    """Whether the icon has changed. A class that is only added or removed may just be the control's state."""
    if old.element.attr("icon") and new.element.attr("icon"):
        return old.icon_names != new.icon_names and not old.has_a_bare_icon
    before, after = (set(words_of(" ".join(each.icon_names))) for each in (old, new))
    return old.kind == "press" and signals.are_siblings(before, after)
