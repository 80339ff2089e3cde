"""Searching a text or an address for phrases, ignoring case, accents and separators."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from urllib.parse import unquote

from anyascii import anyascii

# Summaries quote 60 characters of a text, and instructions no fewer.
QUOTED_WORDS_CHARS = 30
_BETWEEN_WORDS = r"[\W_]{0,12}"
# A letter or digit of a script that sets spaces between its words.
_LETTER = r"[^\W_\u0e00-\u0eff\u1100-\u11ff\u3040-\u9fff]"
_WORD = re.compile(f"{_LETTER}*")
# One character, or its UTF-8 in an address.
_UNIT = re.compile(r"%[0-7][\dA-F]|%[C-F][\dA-F](?:%[89AB][\dA-F]){1,3}|.", re.IGNORECASE | re.DOTALL)
_ESCAPE = re.compile(r"%[\dA-F]{2}", re.IGNORECASE)
# Accents, the vowel marks of Hebrew and Arabic, and what only stretches or breaks a word.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1-\u05c2\u05c4-\u05c7\u064b-\u065f\u0670\u0640\u00ad\u200b]"
)
_SENTENCE_END = re.compile(r"[^\W\d_]{3}[.!?]\s")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})

Span = tuple[int, int]


class _Plain(dict[int, str]):
    """A table for `str.translate` that removes case and accents. It fills itself on demand."""

    def __missing__(self, code: int) -> str:
        char = anyascii(chr(code)) if 0xC0 <= code <= 0x24F and chr(code).isalpha() else chr(code)
        self[code] = _OPTIONAL.sub("", unicodedata.normalize("NFKD", char.casefold()))
        return self[code]


_PLAIN = _Plain()


def fold_for_search(text: str) -> str:
    text = unquote(text) if "%" in text else text
    return text.lower() if text.isascii() else text.translate(_PLAIN)


class Matcher:
    def __init__(self, phrases: Iterable[str]) -> None:
        own = sorted({each for each in phrases if _words(each)}, key=len, reverse=True)
        spellings = [_words(each) for phrase in own for each in {phrase, phrase.lower().translate(_UMLAUTS)}]
        self.count = len(own)
        self._has_sentences = any(map(_SENTENCE_END.search, own))
        self._first_words = {words[0][:QUOTED_WORDS_CHARS] for words in spellings}
        self._pattern = re.compile("|".join(map(_pattern, spellings)) or "(?!)")

    def may_be_in(self, text: str) -> bool:
        """Whether the text may contain a phrase. This is fast enough for a whole document."""
        return any(map(fold_for_search(text).__contains__, self._first_words))

    def matches(self, text: str) -> Iterator[tuple[Span, str | None]]:
        """Yield each match's span, with its whole words if the match is doubtful and otherwise None.

        A match is doubtful if it is inside a longer word, or crosses the end of a sentence.
        """
        if not self.may_be_in(text):
            return
        units = list(_UNIT.finditer(text)) if _ESCAPE.search(text) or not text.isascii() else None
        pieces = [fold_for_search(each[0]) for each in units] if units else []
        folded = "".join(pieces) if units else text.lower()
        starts = [each.start() for each, piece in zip(units or (), pieces, strict=True) for _ in piece]
        starts.append(len(text))
        for found in self._pattern.finditer(folded):
            start, end = found.span()
            before = _rest_of_word(folded[max(start - 40, 0) : start + 1][::-1])[::-1]
            after = _rest_of_word(folded[end - 1 : end + 40])
            span = (starts[start], max(starts[end], starts[end - 1] + 1)) if units else (start, end)
            is_doubtful = before or after or (not self._has_sentences and _SENTENCE_END.search(found[0]))
            yield span, f"{before}{found[0]}{after}" if is_doubtful else None


def _rest_of_word(text: str) -> str:
    """Return the rest of the text's first word, after its first letter."""
    return found[0][1:] if (found := _WORD.match(text)) else ""


def _words(phrase: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[\u0900-\u0eff\u3099\u309a])+", fold_for_search(phrase))


def _pattern(words: list[str]) -> str:
    """Return a regular expression for the words, which also matches them as a slug or cut short by "..."."""
    pattern = _BETWEEN_WORDS.join(words)
    lengths = accumulate(len(word) + 1 for word in words)
    start = [word for word, length in zip(words, lengths, strict=True) if length <= QUOTED_WORDS_CHARS]
    if len(start) < len(words):
        opening = _BETWEEN_WORDS.join(start) if start else words[0][:QUOTED_WORDS_CHARS]
        pattern += rf"|{opening}[^“”]{{0,200}}?\.\.\."
    return pattern
