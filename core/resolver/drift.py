"""Describing how a found control differs from its target. Another record, count or window size is ignored."""

from core.language.meaning import Relation, relate
from core.language.text import shorten
from core.messages import say
from core.resolver import signals
from core.resolver.signals import Pair


def describe_drift(pair: Pair) -> list[str]:
    old, new = pair.old, pair.new
    changes: list[str] = []
    if _is_reworded(pair):
        label = shorten(new.element.label, 80)
        changes.append(
            say("It is now called “{label}”.", label=label) if label else say("It no longer has a label.")
        )
    if signals.role(pair) == 0:
        changes.append(say("It is another kind of control."))
    if 0 in (signals.identifier(pair), signals.field_name(pair), signals.test_id(pair)):
        changes.append(say("It has another name in the page’s code."))
    if old.address and new.address and old.address.pattern != new.address.pattern and not _is_alike(pair):
        changes.append(say("It leads to another address."))
    if bool(old.dialog) != bool(new.dialog):
        changes.append(
            say("It has moved into a dialog.") if new.dialog else say("It is no longer in a dialog.")
        )
    elif signals.landmark(pair) == 0 or _is_redrawn(pair):
        changes.append(say("It has moved or looks different."))
    return changes


def _is_reworded(pair: Pair) -> bool:
    """Whether the main label has changed, even if the tooltip is the same."""
    old, new = pair.old.label, pair.new.label
    return relate(old, new) < Relation.RENUMBERED if old and new else bool(old or new)


def _is_alike(pair: Pair) -> bool:
    """Whether two links in the same place differ only by their record, whose id may be any word."""
    return bool(signals.selector(pair)) and (signals.address_words(pair) or 0) >= 0.5


def _is_redrawn(pair: Pair) -> bool:
    if signals.selector(pair) != 0 or (signals.structure(pair) or 1) > 0.85:
        return False
    return (signals.style(pair) or 0) < 0.6 and bool(pair.old.classes or pair.new.classes)
