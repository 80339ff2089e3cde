"""Formats a workbook's numbers and texts as their cells show them, such as 501 as 00501."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from babel import Locale, numbers

from automation.batches.sheets.cells import Cell
from automation.batches.sheets.dates import format_datetime, is_date_format
from automation.batches.sheets.format_codes import DIGITS, UnknownFormat, literal, section_for, sections_of
from automation.batches.sheets.locale_prefixes import prefix_of

_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def number_cell(number: float, code: str, locale: Locale, epoch: datetime) -> Cell:
    """Return the cell for a stored number, which its format may make a date. Excel keeps 15 digits."""
    value = Decimal(f"{number:.15g}")
    tokens, has_sign = section_for(value, code)
    if not is_date_format(tokens):
        return Cell(text=_format_number(abs(value), has_sign, tokens, locale), value=f"{value:f}")
    text = format_datetime(number, epoch, tokens, locale)
    when = epoch + timedelta(seconds=round(number * 86400))
    if any(re.fullmatch(r"(?i)\[(h+|m+|s+)\]", each) for each in tokens):
        return Cell(text=text)  # A duration is no time of day.
    return Cell(text=text, value=(when.time() if number < 1 else when).isoformat())


def format_text(text: str, code: str) -> str:
    """Return a text with whatever its format puts around it."""
    sections = sections_of(code)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    return "".join(text if each == "@" else literal(each) for each in sections[-1]).strip()


def _format_number(size: Decimal, has_sign: bool, tokens: list[str], locale: Locale) -> str:
    prefix_of(tokens)  # Raises for numerals other than 0 to 9.
    lower = [each.lower() for each in tokens]
    is_a_fraction = "/" in tokens and "?" in tokens
    has_thai_digits = lower[:1] == ["t"]
    if {"e+", "e-"} & set(lower) or is_a_fraction or has_thai_digits:
        raise UnknownFormat
    parts = list(map(literal, tokens))
    if whole := next((at for at, each in enumerate(lower, 1) if each in ("general", "@")), None):
        parts[whole - 1] = f"{size:f}".replace(".", numbers.get_decimal_symbol(locale))
    elif set(DIGITS) & set(tokens):
        size = _place_digits(size * 100 ** tokens.count("%"), tokens, parts, locale)
    elif any(len(each) == 1 and each.isalpha() and each < "\u1100" for each in tokens):
        raise UnknownFormat  # A date in the letters of some language's Excel.
    return "-" * (has_sign and size > 0) + "".join(parts).strip()


def _place_digits(size: Decimal, tokens: list[str], parts: list[str], locale: Locale) -> Decimal:
    """Write the number's digits into `parts`, and return the number as rounded."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [at for at, each in enumerate(tokens) if each in DIGITS]
    left, right = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, each in enumerate(tokens) if each == "," and at > places[0]]
    # Each comma after the last digit divides by a thousand.
    size /= Decimal(1000) ** sum(at > places[-1] for at in commas)
    size = size.quantize(Decimal(1).scaleb(-len(right)), context=_EXACT)
    whole, _, fraction = f"{size:f}".partition(".")
    for at in (*places, *commas):
        parts[at] = ""
    whole = whole.lstrip("0").zfill(sum(tokens[at] == "0" for at in left))
    if any(at < left[-1] for at in commas if left):
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", numbers.get_group_symbol(locale), whole)
    for at in reversed(left[1:]):
        whole, parts[at] = whole[:-1], whole[-1:]
    fraction = fraction.rstrip("0").ljust(sum(tokens[at] == "0" for at in right), "0")
    for at, digit in zip(right, fraction, strict=False):
        parts[at] = digit
    if point < len(tokens):
        parts[point] = numbers.get_decimal_symbol(locale)
    first = left[0] if left else point
    parts[first] = whole + parts[first]
    return size
