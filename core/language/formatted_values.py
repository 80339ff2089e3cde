"""Whether a field that formats its text still holds the value that it was given.

extension/src/shared/formatting.ts does the same inside the page, and both are tested with one table.
"""

import re
import unicodedata
from itertools import accumulate

_NUMBER = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<group>[.,'’ ])(?:\d{2,3}(?P=group))*\d{3})"
    r"(?:(?!(?P=group))[.,](?P<fraction>\d*))?"
)
_DATE_OR_TIME = re.compile(r"\d+(?:[-/:]\d+)+")
_SEPARATORS = r"[\s()/:-]"
_DOT_BETWEEN_DIGITS = r"(?<=\d)\.(?=\d)"


def is_same_value(held: str, given: str, point: str | None = None) -> bool:
    """Whether `held` is `given`, reformatted. With no decimal mark `point`, “1.250” may be either number."""
    held, given = _plain(held), _plain(given)
    if given in (given.lower(), given.upper()):
        # Case matters only if the given text has both cases.
        held, given = held.lower(), given.lower()
    if held == given or "@" in given:
        return held == given
    ours, theirs = amounts_in(held, point), amounts_in(given, point)
    if ours and theirs:
        return bool(ours & theirs) and len({_currency(held), _currency(given)} - {""}) < 2
    # An input mask shows underscores for the places that are still empty.
    shown = held if "_" in given else re.sub(r"_[_\s()/:.-]*$", "", held)
    return _is_regrouped(_groups(shown), _groups(given), given)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())


def _currency(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) == "Sc" or char == "%")


def amounts_in(text: str, point: str | None = None) -> set[str]:
    """Return the numbers that the text may stand for. A leading zero is kept, as a postcode needs it."""
    bare = "".join(char for char in text if not _currency(char)).strip()
    if not (found := _NUMBER.fullmatch(bare.removeprefix("-").strip())):
        return set()
    sign, digits = "-" * bare.startswith("-"), re.sub(r"\D", "", found["whole"])

    def amount(whole: str, fraction: str) -> str:
        return f"{sign}{whole}.{fraction.rstrip('0')}"

    if not (unclear := re.fullmatch(r"([1-9]\d{0,2})([.,])(\d{3})", found[0])):
        return {amount(digits, found["fraction"] or "")}
    small, large = amount(unclear[1], unclear[3]), amount(unclear[1] + unclear[3], "")
    return {small, large} if point is None else {small if unclear[2] == point else large}


def _groups(text: str) -> list[str]:
    """Split the text at its separators. A lone dot is a decimal point, and a leading dash is a sign."""
    if len(re.findall(_DOT_BETWEEN_DIGITS, text)) > 1:
        text = re.sub(_DOT_BETWEEN_DIGITS, "/", text)
    if _DATE_OR_TIME.fullmatch(text):
        text = re.sub(r"\b(\d)\b", r"0\1", text)
    return list(filter(None, re.split(_SEPARATORS, re.sub(r"^-", "−", text))))


def _is_regrouped(held: list[str], given: list[str], text: str) -> bool:
    """Whether separators were only added, or only dropped from digits. Moving one makes another date."""
    ours, theirs = (set(accumulate(map(len, groups))) for groups in (held, given))
    is_dropped = ours <= theirs and re.search(r"\d", text) is not None
    return "".join(held) == "".join(given) and (theirs <= ours or is_dropped)
