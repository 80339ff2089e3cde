"""Telling a count in a label, as in "Inbox 3", from a number that identifies something, as in "Room 3"."""

import re

_AMOUNT = re.compile(r"[$€£¥₹]\s?\d|\d\s?(?:[$€£¥₹元]|usd|eur|gbp|chf)", re.IGNORECASE)
_MEASURES = re.compile(
    r"\d\s?(?:second|minute|hour|day|week|month|year|tag|monat|jahr|[kmgt]b\b)", re.IGNORECASE
)
_NO_COUNT = re.compile(r"#|\d\s?%")
_BADGE = re.compile(r"[(\[（]\s*\d|\d\+")
_COUNTED_WORDS = re.compile(
    r"""^\W*\d[\d\s.,]*[^\W\d]                                    # 3 comments
    | \d\s+(?:\w+\s+)?(?:\w+s|item|selected|unread|new)\b       # Delete 2 items
    | \d\s*[条个项件]
    | \b(?:\w+[^\Wsu]s|inbox|cart|basket|bag|unread|new|open|closed|pending|all|\w+en)\W+\d{1,3}$""",
    re.IGNORECASE | re.VERBOSE,
)
# On a control that may write, a number is a count only in brackets, as "99+", or before one of these.
_BRACKETED = re.compile(r"[(\[]\s*\d{1,3}(?:[,.\s]\d{3})*\+?\s*[)\]]|(?<![\d.,])\d{1,3}\+(?!\d)")
_COUNTED_THINGS = re.compile(
    r"(?<![\w#.,-])\d+\s+((?:selected\s+)?(?:item|row|record|file|message|comment|result)|selected)s?\b"
    r"|(?<![\d#.,第-])\d+\s*([条个项件])",
    re.IGNORECASE,
)


def without_counts(label: str) -> str:
    """Remove only sure counts. Another number may be an amount or an id: "Pay 40", "Delete invoice 7"."""
    return _COUNTED_THINGS.sub(lambda found: found[1] or found[2], _BRACKETED.sub("", label))


def has_an_amount(label: str) -> bool:
    return _AMOUNT.search(label) is not None


def has_a_count(label: str) -> bool:
    is_something_else = has_an_amount(label) or _NO_COUNT.search(label) or _MEASURES.search(label)
    return bool(_BADGE.search(label) or _COUNTED_WORDS.search(label)) and not is_something_else
