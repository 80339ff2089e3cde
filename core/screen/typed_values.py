"""Values of a declared type: checking them as they are given, and comparing them."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from core import limits
from core.language.formatted_values import amounts_in
from core.language.text import fold, shorten
from core.messages import say
from core.screen.bindings import Slot

YES, NO = "yes", "no"
# As people and spreadsheets write them in each of Stepmark's languages.
_SPELLINGS = {
    **dict.fromkeys(
        ["yes", "y", "true", "1", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero", "はい"], YES
    ),
    **dict.fromkeys(["no", "n", "false", "0", "nein", "falsch", "non", "faux", "falso", "いいえ"], NO),
}


def clean_value(slot: Slot, text: str) -> str:
    """Return the value as a run keeps it, or raise ValueError with the rest of a sentence about its input."""
    text, shown = text.strip(), shorten(text, 40)
    match slot.type:
        case "number" if not re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text):
            # Translators: It follows the name of an input.
            raise ValueError(say("is “{value}”, and takes a number such as 1234.5.", value=shown))
        case "number" if "," in text and len(amounts_in(text)) > 1:
            # Translators: It follows the name of an input.
            raise ValueError(
                say(
                    "is “{value}”, whose comma may mark thousands or decimals. Use a point, or none.",
                    value=shown,
                )
            )
        case "date" if not as_date(text):
            # Translators: It follows the name of an input.
            raise ValueError(say("is “{value}”, and takes a date such as 2026-03-31.", value=shown))
        case "date":
            return str(as_date(text))
        case "yes_no" if text.lower() not in _SPELLINGS:
            # Translators: It follows the name of an input.
            raise ValueError(say("is “{value}”, and takes yes or no.", value=shown))
        case "yes_no":
            return _SPELLINGS[text.lower()]
        case "choice" if text not in slot.choices:
            alike = [each for each in slot.choices if fold(each) == fold(text)]
            if len(alike) != 1:
                # Translators: It follows the name of an input.
                raise ValueError(
                    say(
                        "is “{value}”, and takes one of: {choices}.",
                        value=shown,
                        choices=", ".join(slot.choices),
                    )
                )
            return alike[0]
        case "list":
            return "\n".join(_clean_items(items_of(text)))
    return text


def items_of(text: str) -> list[str]:
    return [each.strip() for each in text.splitlines() if each.strip()]


def as_date(text: str) -> date | None:
    if parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip()):
        with suppress(ValueError):
            return date(*map(int, parts.groups()))
    return None


def is_same_text(one: str, other: str) -> bool:
    """Compare, ignoring case and spacing. An accent may be all that tells two names apart."""
    return one.casefold().split() == other.casefold().split()


def compare(one: str, other: str) -> set[int]:
    """Return how two dates or numbers may compare: -1, 0 or 1. “1.250” can be read in two ways."""
    if (first := as_date(one)) and (second := as_date(other)):
        return {(first > second) - (first < second)}
    ours, theirs = ([Decimal(each) for each in amounts_in(text.strip())] for text in (one, other))
    return {int(a.compare(b)) for a in ours for b in theirs}


def _clean_items(items: list[str]) -> list[str]:
    if len(items) > limits.LOOP_ROWS:
        # Translators: It follows the name of an input.
        raise ValueError(say("has more than {most:,} items.", most=limits.LOOP_ROWS))
    seen = set()
    for each in items:
        if each in seen:
            # Translators: It follows the name of an input.
            raise ValueError(say("has “{item}” twice.", item=shorten(each, 40)))
        seen.add(each)
    return items
