"""Reads a log's times, however they are spelt."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

from core.errors import Invalid
from core.messages import say
from recorder.ui_logs.columns import DateOrder

_DAY_AND_MONTH = re.compile(r"(\d\d?)([-./])(\d\d?)\2\d{2,4}\b")
# As seconds this would be the year 5138, and as milliseconds 1973.
_MILLISECONDS_FROM = 1e11
# A spreadsheet counts days from here, and reaches 100,000 in the year 2173.
_SPREADSHEET_EPOCH, _SPREADSHEET_DAYS = datetime(1899, 12, 30, tzinfo=UTC), 100_000
_NO_DATE = datetime(1970, 1, 1)  # noqa: DTZ001


def is_day_first(texts: Iterable[str], chosen: DateOrder) -> bool:
    """Find the order of day and month from all dates together."""
    dates = {found.groups() for each in texts if (found := _DAY_AND_MONTH.match(each))}
    if chosen or any(int(first) > 12 or mark == "." for first, mark, _ in dates):
        return chosen != "month"
    open_ones = [each for each in dates if int(each[0]) != int(each[2])]
    if open_ones and not any(int(second) > 12 for _, _, second in dates):
        date = "".join(min(open_ones))
        raise Invalid(
            say("Dates such as {date} may begin with the day or the month. Say which.", date=date),
            field="date_order",
        )
    return False


def milliseconds_of(text: str, *, day_first: bool) -> float:
    """Return the time since 1970. With no zone it is taken as UTC. Raises ValueError if it is no time."""
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        number = float(text.replace(",", "."))
        if 25_569 < number < _SPREADSHEET_DAYS:
            return round((_SPREADSHEET_EPOCH.timestamp() + number * 86_400) * 1000)
        return number if number >= _MILLISECONDS_FROM else number * 1000
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
    is_swapped = day_first and bool(_DAY_AND_MONTH.match(text))
    moment = moment or parser.parse(text, dayfirst=is_swapped, default=_NO_DATE)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
