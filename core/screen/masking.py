"""What is private in a desktop app's text. It may be half typed, or misread, so its start is enough."""

import re

from core.screen.elements import MASK

_PRIVATE = re.compile(
    r"""
      [\w.%+-]{1,64}@[\w.-]*
    | (?<![\d.,-])(?:[2-6]\d{8,} | [2-6]\d{3}(?:[ -]\d{4,6}) (?:[ -]?\d){1,})(?![\d-])    # a card's number
    """,
    re.VERBOSE,
)


def masked(text: str) -> str:
    return _PRIVATE.sub(MASK, text)
