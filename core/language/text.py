"""Comparing and editing text, and telling its fixed wording from dates, counters and record ids."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
# Chinese and Japanese put no spaces around a number, so their characters end a token.
_TOKEN = r"[^\W\u3040-\u9fff]"
_IN_A_WORD = re.compile(_TOKEN)
# Compiled when first used, since that takes longer than loading the rest of the resolver.
_VOLATILE = rf"""
      [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | •••
    | \b{_MONTH}\s+\d+(?:st|nd|rd|th)?\b | \b\d+(?:st|nd|rd|th|\.)?\s+{_MONTH}(?!\w)
    | \b(?:\d+|an?)\s+(?:second|minute|hour|day|week|month|year)s?\s+ago\b
    | \b(?:mon|tue|wed|thu|fri|sat|sun)\.?(?=,?\s+(?:\d|{_MONTH}\s+\d))
    | \b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b | \b(?:today|yesterday|tomorrow)\b
    | (?<!{_TOKEN})\#?(?:{_TOKEN}{{1,40}}-){{0,4}}{_TOKEN}{{0,40}}\d(?:{_TOKEN}|[-:/.,](?={_TOKEN}))*
      (?:\s?[ap]\.?m\b\.?)?
    """
_QUOTED = re.compile(r"""(?<=[“„«「])[^“”«»「」]+(?=[”“»」])|(?<=\s["'‘])[^"'’]+(?=["'’](?!\w))""")
_WILDCARDS = re.compile(r"\*(?:[\s,:/-]*\*)+")
_COUNTED_NOUN = re.compile(r"^\*(?: \w+){1,2} (?:was|were|has|have|is|are)\b|(?<=\* )(\w{3,}?)s?\b")


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Return the text without case, accents or repeated spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = (char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join("".join(letters).casefold().split())


@cache
def _volatile() -> re.Pattern[str]:
    return re.compile(_VOLATILE, re.IGNORECASE | re.VERBOSE)


def is_volatile(text: str) -> bool:
    return _volatile().search(text) is not None


@lru_cache(maxsize=50_000)
def stable_text(text: str) -> str:
    """Return the folded text without dates, counters and ids: "Inbox (3)" becomes "inbox"."""
    return " ".join(re.findall(r"\w+", fold(_volatile().sub(" ", text))))


def text_pattern(message: str, values: Iterable[str] = ()) -> str | None:
    """Return a message's first sentence with `*` for whatever varies, or None if too little is left.

    `values` are the texts that are known to identify this one record.
    """
    pattern = _QUOTED.sub("*", " ".join(message.replace("*", " ").split()))
    for value in sorted({value.strip() for value in values} - {""}, key=len, reverse=True):
        pattern = re.sub(rf"(?<!{_TOKEN}){re.escape(value)}(?!{_TOKEN})", "*", pattern, flags=re.IGNORECASE)
    pattern = _WILDCARDS.sub("*", _volatile().sub("*", pattern))
    pattern = re.split(r"[.!?](?:\s|$)|[。！]", pattern)[0].strip()
    if re.search(r"(?<!\S)\d+ \w", message):
        # "1 user was deleted" has to match "3 users were deleted".
        pattern = _COUNTED_NOUN.sub(lambda found: f"{found[1]}*" if found[1] else "*", pattern)
    return pattern if len(re.findall(r"\w", pattern)) >= 3 else None


def matches_text(pattern: str, text: str) -> bool:
    """Whether the pattern's pieces stand in the text in order, each starting a word."""
    text, position = fold(text), 0
    for piece in filter(None, fold(pattern).split("*")):
        boundary = rf"(?<!{_TOKEN})" if re.match(_TOKEN, piece) else ""
        found = re.compile(boundary + re.escape(piece)).search(text, position)
        if found is None:
            return False
        position = found.end()
    return True


def mentions(text: str, phrase: str) -> bool:
    """Whether the text contains the phrase as whole words, ignoring case and accents."""
    return bool(_word_spans(fold(text), fold(phrase)))


def remove_phrase(text: str, phrase: str | None) -> str:
    """Remove the phrase from the text wherever it stands as whole words, ignoring case."""
    for start, end in reversed(_word_spans(text, phrase or "")):
        text = f"{text[:start].rstrip()} {text[end:].lstrip()}".strip()
    return text


def replace_words(text: str, replacements: Mapping[str, str]) -> str:
    """Replace each phrase where it stands as whole words. Of two that overlap, the longer is replaced."""
    spans: list[tuple[int, int, str]] = []
    for phrase in sorted(replacements, key=len, reverse=True):
        for start, end in _word_spans(text, phrase):
            if all(end <= a or b <= start for a, b, _ in spans):
                spans.append((start, end, replacements[phrase]))
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _word_spans(text: str, phrase: str) -> list[tuple[int, int]]:
    """Return the spans where the phrase stands as whole words.

    The boundaries are tested separately, because a pattern with `_TOKEN` takes milliseconds to compile.
    """
    if not phrase or phrase.lower() not in text.lower():
        return []
    spans = (each.span() for each in re.finditer(re.escape(phrase), text, re.IGNORECASE))
    return [
        (start, end) for start, end in spans if not _IN_A_WORD.search(text[:start][-1:] + text[end : end + 1])
    ]


def shorten(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def caseless(name: str) -> str:
    """Return what two names have in common if they differ only in case, spacing or Unicode's encoding."""
    return unicodedata.normalize("NFKC", " ".join(name.split()).casefold())
