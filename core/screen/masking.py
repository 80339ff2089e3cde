"""Masking private data in text that the extension has not seen, even if it is half typed or misread."""

import re

from core.screen.elements import MASK

# The same kinds as in extension/src/shared/private-text.ts.
_PRIVATE = re.compile(
    r"""
      [\w.%+-]{1,64}@[\w.-]*
    | (?<![\d.,-])(?:[2-6]\d{8,} | [2-6]\d{3}(?:[ -]\d{4,6}) (?:[ -]?\d){1,})(?![\d-])    # a card's number
    | (?<!\d)\+\d(?:[ ().-]{0,2}\d){7,14} | \(\d{2,5}\)(?:[ .-]?\d){6,9}                  # a phone's
    | (?<![\w./:-])(?!\d\d[/-]\d\d[/-]\d{4})
      (?:0\d{1,4}(?:[ /-]?\d){7,9} | \d{3}[ .-]\d{3}[ .-]\d{4})(?!\d|:\d)
    | \b(?:[sr]k[_-](?:live|test|proj)[_-]|gh[pousr]_|xox[abprs]-|glpat-|stepmark_|AKIA|eyJ)[\w.-]{12,}
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    r"(?i)(\b(?:(?:verification|security|confirmation|one-time|sign-in|access) ?code|OTP)\b\D{0,12}"
    r"|\bPIN(?: is| to)?[\s:=]+)\d{3}[ -]?\d{1,5}"
)
# A plain lower-case word after "password" is part of the sentence, and one in braces names a secret.
_NAMED_SECRET = re.compile(
    r"(\b(?i:pass(?:word|phrase|code)|pwd|secret|token|(?:api|access) ?key)(?: (?:is|to|as))?[\s:=]+)"
    r"(?!\{)(?=\S*(?:\d|\w[-_!#$%&*]|[a-z][A-Z]))\S{4,}"
)


def mask_private_text(text: str) -> str:
    return _PRIVATE.sub(MASK, mask_named_secrets(text))


def mask_named_secrets(text: str) -> str:
    """Mask each value that follows a word such as "password", "key" or "code"."""
    return _CODE.sub(rf"\1{MASK}", _NAMED_SECRET.sub(rf"\1{MASK}", text))
