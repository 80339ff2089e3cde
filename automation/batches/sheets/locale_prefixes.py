"""Reads a format's locale prefix, such as [$-411], [$-107041E] or [$-ja-JP-x-gannen]."""

import re
from locale import windows_locale
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from automation.batches.sheets.format_codes import UnknownFormat

_SYSTEM_TAGS = {0xF800: "x-sysdate", 0xF400: "x-systime"}
# A language's number, marked so that months are in the genitive.
_GENITIVE = 0xF800


class Prefix(NamedTuple):
    tag: str = ""
    """In lower case, such as `ja-jp-x-gannen`. Empty if the format names no language."""
    calendar: int = 0

    def locale(self) -> Locale | None:
        try:
            return Locale.parse(self.tag.partition("-x-")[0], sep="-") if self.tag else None
        except (UnknownLocaleError, ValueError):
            raise UnknownFormat from None


def prefix_of(tokens: list[str]) -> Prefix:
    """Return a section's prefix. Raise UnknownFormat if it asks for numerals other than 0 to 9."""
    prefix = Prefix()
    for token in map(str.lower, tokens):
        if token.startswith(("[dbnum", "[natnum", "[~")):
            raise UnknownFormat
        if found := re.fullmatch(r"\[\$[^-]*-([0-9a-f]{1,8})\]", token):
            options, language = divmod(int(found[1], 16), 0x10000)
            tag = _tag_of(language)
        elif found := re.fullmatch(r"\[\$[^-]*-([^,]+)(?:,([0-9a-f]{1,4}))?\]", token):
            options, tag = int(found[2] or "0", 16), found[1]
        else:
            continue
        numerals, calendar = divmod(options, 0x100)
        if numerals > 1:
            raise UnknownFormat
        prefix = Prefix(tag, calendar)
    return prefix


def _tag_of(language: int) -> str:
    if language == 0 or language in _SYSTEM_TAGS:
        return _SYSTEM_TAGS.get(language, "")
    number = language - _GENITIVE if language > _GENITIVE else language
    return windows_locale.get(number, "unknown").replace("_", "-").lower()
