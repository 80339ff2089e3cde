"""A workbook stores 501 and 46085, and its person sees 00501 and 04/03/2026. See ECMA-376, 18.8.31."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from babel import Locale, dates, numbers
from openpyxl.styles.numbers import BUILTIN_FORMATS

Moment = date | time | timedelta

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|e[+-]|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
# These three follow the computer's settings, whatever their codes say.
_SHORT_DATE, _SHORT_DATE_AND_TIME, _LONG_DATE = BUILTIN_FORMATS[14], BUILTIN_FORMATS[22], "[$-f800]"
_DAY_ZERO = datetime.fromisoformat("1899-12-30")


class UnknownFormat(Exception):
    pass


def plain_number(number: float) -> str:
    """A spreadsheet keeps 15 digits."""
    return f"{Decimal(f'{number:.15g}'):f}"


def shown_number(number: float, code: str, locale: Locale) -> str:
    tokens, has_sign = _section_for(value := Decimal(plain_number(number)), code)
    lower = [each.lower() for each in tokens]
    if {"e+", "e-"} & set(lower) or ("/" in tokens and "?" in tokens):
        raise UnknownFormat
    parts, size = list(map(_literal, tokens)), abs(value)
    point = numbers.get_decimal_symbol(locale)
    if whole := next((at for at, each in enumerate(lower, 1) if each in ("general", "@")), None):
        parts[whole - 1] = f"{size:f}".replace(".", point)
    elif set(_DIGITS) & set(tokens):
        size = _place_digits(size * 100 ** tokens.count("%"), tokens, parts, locale)
    return "-" * (has_sign and size > 0) + "".join(parts).strip()


def shown_moment(moment: Moment, code: str, locale: Locale) -> str:
    when = _as_datetime(moment)
    if code in (_SHORT_DATE, _SHORT_DATE_AND_TIME):
        day = dates.format_date(when, re.sub("y+", "yyyy", locale.date_formats["short"].pattern), locale)
        return day if code == _SHORT_DATE else f"{day} {when.hour}:{when:%M}"
    if code.lower().startswith(_LONG_DATE):
        return dates.format_date(when, "full", locale)
    tokens = _sections(code)[0]
    if "0" in tokens:
        raise UnknownFormat
    when = (when + timedelta(seconds=0.5)).replace(microsecond=0)
    units = [each.lower().strip("[]") if re.fullmatch(r"(?i)\[?[ymdhs]+\]?", each) else "" for each in tokens]
    has_halves, parts = "am/pm" in map(str.lower, tokens), []
    for at, (token, unit) in enumerate(zip(tokens, units, strict=True)):
        before, after = "".join(units[:at])[-1:], "".join(units[at + 1 :])[:1]
        if unit and token.startswith("["):
            length = {"h": 3600, "m": 60}.get(unit[0], 1)
            parts.append(f"{(when - _DAY_ZERO).total_seconds() // length:0{len(unit)}.0f}")
        elif unit:
            is_minutes = unit in ("m", "mm") and (before == "h" or after == "s")
            pattern = unit if is_minutes else _pattern_for(unit, has_halves)
            parts.append(dates.format_datetime(when, pattern, locale=locale))
        else:
            parts.append(("AM", "PM")[when.hour // 12] if token.lower() == "am/pm" else _literal(token))
    return "".join(parts).strip()


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: Decimal, code: str) -> tuple[list[str], bool]:
    """With whether it needs a minus sign. A section for negative numbers brings its own."""
    sections = _sections(code)[:3]
    if len(sections) > 1 and "@" in sections[-1]:
        sections.pop()
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS.get(test[1], operator.eq)(value, Decimal(test[2])):
                return section, value < 0
        raise UnknownFormat
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], value < 0


def _place_digits(size: Decimal, tokens: list[str], parts: list[str], locale: Locale) -> Decimal:
    """Writes them into `parts`, and gives the number as it was rounded."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [at for at, each in enumerate(tokens) if each in _DIGITS]
    left, right = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, each in enumerate(tokens) if each == "," and at > places[0]]
    # One after the last digit counts in thousands.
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


def _literal(token: str) -> str:
    """Padding is left out, and of what is in brackets all but a currency."""
    if currency := re.match(r"\[\$([^-\]]*)", token):
        return currency[1]
    return "" if token[0] in "_*[" else token[1:] if token[0] == "\\" else token.strip('"')


def _as_datetime(moment: Moment) -> datetime:
    if isinstance(moment, timedelta):
        return _DAY_ZERO + moment
    if isinstance(moment, time):
        return datetime.combine(_DAY_ZERO, moment)
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def _pattern_for(unit: str, has_halves: bool) -> str:
    """The same in CLDR's notation."""
    match unit[0]:
        case "y":
            return "yy" if len(unit) <= 2 else "yyyy"
        case "m":
            return unit.upper()[:5]
        case "d":
            return unit if len(unit) <= 2 else "E" * min(len(unit), 4)
        case "h" if not has_halves:
            return unit.upper()[:2]
    return unit[:2]
