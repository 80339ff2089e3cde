"""Formats a date, a time or a duration as its cell shows it."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from babel import Locale, dates

from automation.batches.sheets import format_codes
from automation.batches.sheets.format_codes import DIGITS, UnknownFormat, language_of, literal
from automation.batches.sheets.locale_prefixes import Prefix, prefix_of

# Excel counts a 29 February 1900, so it shows earlier days otherwise than any calendar.
_FIRST_DAY = date(1900, 3, 1)
# The latest first, each with its first day and its letter.
_JAPANESE_ERAS = (
    (date(2019, 5, 1), "R", "令和"),
    (date(1989, 1, 8), "H", "平成"),
    (date(1926, 12, 25), "S", "昭和"),
    (date(1912, 7, 30), "T", "大正"),
    (date(1868, 1, 1), "M", "明治"),
)
_BUDDHIST_YEARS, _TAIWANESE_YEARS = 543, -1911
# Calendars, as a prefix numbers them.
_GREGORIAN, _IN_ENGLISH, _JAPANESE, _TAIWANESE, _THAI = (0, 1, 2), 2, 3, 4, 7
# With their words for AM and PM.
_EAST_ASIAN = {"ja": ("午前", "午後"), "ko": ("오전", "오후"), "zh": ("上午", "下午")}
# Where Excel's short date is not CLDR's.
_SHORT_DATES = {"ja": "yyyy/M/d", "ko": "yyyy-MM-dd"}
_HALVES = ("am/pm", "a/p", "上午/下午")
_UNIT = re.compile(r"y+|m+|d+|h+|s+|g+|e+|b+|a{3,}|\[(h+|m+|s+)\]")
_ENGLISH = Locale("en")


def is_date_format(tokens: list[str]) -> bool:
    """Whether a section shows a date or a time. Beside digits, the letters of an era are only letters."""
    units = [each for each in map(str.lower, tokens) if _UNIT.fullmatch(each) or each in _HALVES]
    if {*DIGITS, "general", "@"} & set(map(str.lower, tokens)):
        return any(each[0] in "ymdhs[" for each in units)
    return bool(units)


def format_datetime(days: float, epoch: datetime, tokens: list[str], locale: Locale) -> str:
    """Format the time that lies `days` after `epoch`, for a computer that is set to `locale`."""
    if days < 0:
        raise UnknownFormat
    tokens = _with_fractions(tokens)
    places = max((len(each) - 1 for each in tokens if each.startswith(".0")), default=0)
    elapsed = timedelta(seconds=int(days * 86400 * 10**places + 0.5) / 10**places)
    formatter = _DateFormatter(epoch + elapsed, elapsed, prefix_of(tokens), locale, tokens)
    return (formatter.system_format() or "".join(map(formatter.part, range(len(tokens))))).strip()


def _with_fractions(tokens: list[str]) -> list[str]:
    """Join the point and the zeros after seconds into one token."""
    joined: list[str] = []
    for token in tokens:
        if token == "0" and len(joined) > 1 and joined[-2].lower().strip("[]") in ("s", "ss"):
            if joined[-1] not in (".", ".0", ".00"):
                raise UnknownFormat
            joined[-1] += token
        else:
            joined.append(token)
    return joined


@dataclass
class _DateFormatter:
    when: datetime
    elapsed: timedelta
    prefix: Prefix
    locale: Locale
    tokens: list[str]

    def __post_init__(self) -> None:
        lower = map(str.lower, self.tokens)
        self.units = [each.strip("[]") if _UNIT.fullmatch(each) else "" for each in lower]

    @property
    def day(self) -> date:
        if self.when.date() < _FIRST_DAY or self.elapsed.days == 0:
            raise UnknownFormat
        if self.prefix.calendar not in (*_GREGORIAN, _JAPANESE, _TAIWANESE, _THAI):
            raise UnknownFormat
        return self.when.date()

    @property
    def language(self) -> Locale:
        return self.prefix.locale() or self.locale

    @property
    def short_pattern(self) -> str:
        own = self.locale.date_formats["short"].pattern
        return _SHORT_DATES.get(self.locale.language) or re.sub("y+", "yyyy", own)

    def system_format(self) -> str | None:
        """Return the text if the format leaves everything to the computer's settings, or else None."""
        code = "".join(self.tokens)
        if code in (format_codes.SHORT_DATE, format_codes.SHORT_DATE_AND_TIME):
            day = dates.format_date(self.day, self.short_pattern, self.locale)
            return day if code == format_codes.SHORT_DATE else f"{day} {self.when.hour}:{self.when:%M}"
        if self.prefix.tag == "x-sysdate":
            width = "long" if self.locale.language in ("ja", "zh") else "full"
            return dates.format_date(self.day, width, self.locale)
        if self.prefix.tag == "x-systime":
            return " ".join(dates.format_time(self.when.time(), "medium", locale=self.locale).split())
        return None

    def part(self, at: int) -> str:
        token, unit = self.tokens[at], self.units[at]
        if unit and token.startswith("["):
            seconds = {"h": 3600, "m": 60, "s": 1}[unit[0]]
            return str(self.elapsed // timedelta(seconds=seconds)).zfill(len(unit))
        if unit:
            return self._unit(unit, at)
        if token.lower() in _HALVES:
            return self._am_pm(token)
        if token.startswith(".0"):
            return f".{self.when:%f}"[: len(token)]
        if token == "/":
            return next((each for each in self.short_pattern if each in "./-"), token)
        if token.lower() == "b1":
            return ""
        # A letter of an alphabet is a code of some language's Excel. Ideographs and Hangul never are.
        is_a_code = token[0].isalpha() and token[0] < "\u1100" and token not in ("T", "Z")
        if is_a_code or token in (*DIGITS, "@"):
            raise UnknownFormat
        return literal(token)

    def _unit(self, unit: str, at: int) -> str:
        before, after = "".join(self.units[:at])[-1:], "".join(self.units[at + 1 :])[:1]
        size = len(unit)
        match unit[0]:
            case "h":
                has_halves = any(each.lower() in _HALVES for each in self.tokens)
                number = (self.when.hour % 12 or 12) if has_halves else self.when.hour
            case "m" if size <= 2 and (before == "h" or after == "s"):
                number = self.when.minute
            case "s":
                number = self.when.second
            case "m" | "d" if size <= 2:
                number = self.day.month if unit[0] == "m" else self.day.day
            case "m" | "d" | "a":
                return self._name(unit)
            case "y" | "b":
                if unit[0] == "y" and self.prefix.calendar in (_JAPANESE, _TAIWANESE):
                    raise UnknownFormat
                is_buddhist = unit[0] == "b" or self.prefix.calendar == _THAI
                return str(self.day.year + _BUDDHIST_YEARS * is_buddhist)[-2 if size <= 2 else 0 :]
            case _:
                return self._era(unit)
        return str(number).zfill(min(size, 2))

    def _name(self, unit: str) -> str:
        """Name the month or weekday. East Asian Excel does so in English, unless a prefix or `aaa` asks."""
        language, size = self.language, len(unit)
        is_unasked = not self.prefix.tag and unit[0] != "a" and language.language in _EAST_ASIAN
        if is_unasked or language.language == "en" or self.prefix.calendar == _IN_ENGLISH:
            language = _ENGLISH
        if unit[0] == "m":
            if size == 3 and language.language in ("ja", "ko"):
                return str(self.day.month)
            letter = "M" if {"d", "dd"} & set(self.units) else "L"
            pattern = letter * (size if size <= 5 else 4)
        else:
            pattern = "EEEEE" if (unit, language_of(language)) == ("aaa", "zh_Hans") else "E" * min(size, 4)
        return dates.format_date(self.day, pattern, language)

    def _era(self, unit: str) -> str:
        """Return an era's name for `g`, or its year for `e`."""
        # Excel saves a format with 元 for the first year under an empty prefix, for its older versions.
        is_unnamed = "[$]" in self.tokens
        language = "ja" if is_unnamed or self.prefix.calendar == _JAPANESE else language_of(self.language)
        if language == "ja":
            first, letter, name = next(each for each in _JAPANESE_ERAS if each[0] <= self.day)
            names, year = (letter, name[0], name), self.day.year - first.year + 1
        elif language == "zh_Hant" or self.prefix.calendar == _TAIWANESE:
            names, year = ("", "民國", "中華民國"), self.day.year + _TAIWANESE_YEARS
        elif language == "th" or any(each.startswith("g") for each in self.units):
            raise UnknownFormat
        else:
            return str(self.day.year)
        if unit[0] == "g" and (name := names[min(len(unit), 3) - 1]):
            return name
        if unit[0] == "g" or year < 1 or (year == 1 and is_unnamed):
            raise UnknownFormat
        if year == 1 and self.prefix.tag.endswith("x-gannen") and "年" in "".join(self.tokens):
            return "元"
        return str(year).zfill(min(len(unit), 2))

    def _am_pm(self, token: str) -> str:
        """Return the marker for AM or PM."""
        half = self.when.hour // 12
        if token.lower() != "am/pm":
            return token.split("/")[half]
        language = self.prefix.locale() or _ENGLISH
        if language.language == "en":
            return ("AM", "PM")[half]
        if language.language not in _EAST_ASIAN:
            raise UnknownFormat  # Each version of Windows has other words for it, or none.
        return _EAST_ASIAN[language.language][half]
