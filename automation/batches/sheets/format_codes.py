"""Parses a cell's format code, and lists the built-in codes. See ECMA-376, 18.8.30 and 18.8.31."""

import re
from decimal import Decimal
from operator import eq, ge, gt, le, lt, ne

from babel import Locale
from openpyxl.styles.numbers import BUILTIN_FORMATS

DIGITS = ("0", "#", "?")
# These two follow the computer's settings, whatever their codes say.
SHORT_DATE, SHORT_DATE_AND_TIME = BUILTIN_FORMATS[14], BUILTIN_FORMATS[22]

_TOKEN = re.compile(
    r'(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|上午/下午|e[+-](?=[0#?])|b[12]|'
    r"y+|m+|d+|h+|s+|g+|e+|b+|a+|t+|."
)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}
# openpyxl's table has lost the separators of 44 and 47.
_EVERYWHERE = BUILTIN_FORMATS | {
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    47: "mm:ss.0",
}
# By the language of Excel, each code with its numbers.
_BY_LANGUAGE: dict[str, dict[str, tuple[int, ...]]] = {
    "ja": {
        "[$-411]ge.m.d": (27, 36, 50, 57),
        "[$-411]ggge年m月d日": (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        "yyyy年m月d日": (31,),
        "h時mm分": (32,),
        "h時mm分ss秒": (33,),
        "yyyy年m月": (34, 52, 55),
        "m月d日": (35, 53, 56),
    },
    "ko": {
        "yyyy年 mm月 dd日": (27, 36, 50, 57),
        "mm-dd": (28, 29, 51, 54, 58),
        r"mm\-dd\-yy": (30,),
        "yyyy년 mm월 dd일": (31,),
        "h시 mm분": (32,),
        "h시 mm분 ss초": (33,),
        "yyyy-mm-dd": (34, 35, 52, 53, 55, 56),
    },
    "zh_Hans": {
        "yyyy年m月": (27, 36, 50, 52, 57),
        "m月d日": (28, 29, 51, 53, 54, 58),
        "m-d-yy": (30,),
        "yyyy年m月d日": (31,),
        "h时mm分": (32,),
        "h时mm分ss秒": (33,),
        "上午/下午h时mm分": (34, 55),
        "上午/下午h时mm分ss秒": (35, 56),
    },
    "zh_Hant": {
        "[$-404]e/m/d": (27, 36, 50, 57),
        "[$-404]e年m月d日": (28, 29, 51, 54, 58),
        "m/d/yy": (30,),
        "yyyy年m月d日": (31,),
        "hh時mm分": (32,),
        "hh時mm分ss秒": (33,),
        "上午/下午hh時mm分": (34, 52, 55),
        "上午/下午hh時mm分ss秒": (35, 53, 56),
    },
    "th": {"d/m/bb": (81,)},
}
# Excel in any other language shows these so. The rest are a date in one language and a time in another.
_ELSEWHERE = {SHORT_DATE: (27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "h:mm:ss": (32, 33)}


class UnknownFormat(Exception):
    """Raised when it is not certain what a cell shows under its format."""


def language_of(locale: Locale) -> str:
    """Return the language, with its script for Chinese."""
    return f"zh_{locale.script or 'Hans'}" if locale.language == "zh" else locale.language


def built_in_code(number: int, locale: Locale) -> str:
    """Return the format code that this number stands for in this language's Excel."""
    if number in _EVERYWHERE:
        return _EVERYWHERE[number]
    for codes in (_BY_LANGUAGE.get(language_of(locale), {}), _ELSEWHERE):
        for code, numbers in codes.items():
            if number in numbers:
                return code
    raise UnknownFormat


def sections_of(code: str) -> list[list[str]]:
    """Split a code into the tokens for positive numbers, negative numbers, zero and text."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def section_for(value: Decimal, code: str) -> tuple[list[str], bool]:
    """Choose a number's section, and say whether it needs a minus sign. One for negatives brings its own."""
    sections = sections_of(code)[:3]
    if len(sections) > 1 and "@" in sections[-1]:
        sections.pop()
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS.get(test[1], eq)(value, Decimal(test[2])):
                return section, value < 0
        raise UnknownFormat
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], value < 0


def literal(token: str) -> str:
    """Return the text that a token shows. Padding and anything in brackets but a currency show nothing."""
    if currency := re.match(r"\[\$([^-\]]*)", token):
        return currency[1]
    return "" if token[0] in "_*[" else token[1:] if token[0] == "\\" else token.strip('"')
