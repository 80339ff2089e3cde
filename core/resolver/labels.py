"""Whether two labels are the same text, in any script and without knowing what they mean.

Case, width, spaces, punctuation, counts and a shown shortcut may differ. Accents may not: Swedish "Spara"
saves and "Spåra" tracks, and in Thai, Hindi or Japanese such a mark makes another letter.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from core.language.counts import without_counts
from core.language.text import fold
from core.screen.elements import MASK

_SHORTCUT = re.compile(
    r"""(?<=.) (?: \(? (?: (?:ctrl|strg|alt|shift|cmd) \s?[-+]\s? | [⌘⇧⌥⌃]\s? )+ (?:f\d+|enter|del|\S) \)?
    | \( (?:f\d\d?|del|esc|enter) \)
    | (?<=[\u3040-\ud7af]) \( [a-z] \)     # 保存(S)
    ) [.\s]* $""",
    re.IGNORECASE | re.VERBOSE,
)
# With its sign and its separators, since 1.5 is not 15.
_NUMBER = re.compile(r"(?:(?<!\w)[-−+])?\d+(?:[.,:/-]\d+)*")
_LEADING_PLUS = re.compile(r"^\+\s*(?=[^\W\d])")
# An icon font's pictures, an emoji's variants, and the tatweel, which only stretches an Arabic word.
_UNSEEN = re.compile("[\ue000-\uf8ff\ufe00-\ufe0f\u0640]")
# Arabic and Hebrew are mostly written without their vowels.
_OPTIONAL_VOWELS = re.compile("[\u0590-\u06ff]")
# The ASCII characters that fail `_says_something`.
_ASCII_FILLER = re.compile(r"[^a-z\d$+<=>^`|~#%&\0]")
_MISREAD = str.maketrans("01i5", "olls")


class Label(NamedTuple):
    letters: str
    """The normalised text, with `#` for each number."""
    numbers: tuple[str, ...]
    """The numbers that are not counts."""
    pictures: str
    """Emoji and arrows."""
    may_omit_marks: bool


@lru_cache(maxsize=50_000)
def read_label(text: str) -> Label:
    text = _UNSEEN.sub("", unicodedata.normalize("NFKC", text)).strip()
    said = _LEADING_PLUS.sub("", without_counts(_SHORTCUT.sub("", text)))
    numbers = tuple(_NUMBER.findall(said))
    # Upper-case first, and drop the dot of İ, so that Turkish is folded too.
    said = _NUMBER.sub("#", said.replace("#", "")).upper().casefold().replace("i\u0307", "i")
    if said.isascii() and (letters := _ASCII_FILLER.sub("", said)):
        return Label(letters, numbers, "", text.isupper() or bool(_OPTIONAL_VOWELS.search(text)))
    kept = unicodedata.normalize("NFC", "".join(filter(_says_something, said.replace(MASK, "\0"))))
    letters = "".join(char for char in kept if not _is_a_picture(char))
    if not letters:
        return Label(text, numbers, "", False)
    may_omit_marks = text.isupper() or bool(_OPTIONAL_VOWELS.search(text))
    return Label(letters, numbers, "".join(filter(_is_a_picture, kept)), may_omit_marks)


def same_label(one: str, other: str) -> bool:
    return same_words(one, other) and read_label(one).numbers == read_label(other).numbers


def same_words(one: str, other: str) -> bool:
    """Whether two labels differ at most in their numbers. An emoji may come or go, but not change."""
    old, new = read_label(one), read_label(other)
    if old.pictures and new.pictures and old.pictures != new.pictures:
        return False
    return old.letters == new.letters or _omits_marks(old, new) or _omits_marks(new, old)


def same_as_read(one: str, other: str) -> bool:
    """Whether two labels are the same, allowing for OCR, which drops accents and confuses 0 with O."""
    old, new = ("".join(filter(str.isalnum, fold(without_counts(each)))) for each in (one, other))
    return bool(old) and old.translate(_MISREAD) == new.translate(_MISREAD)


def _omits_marks(bare: Label, marked: Label) -> bool:
    """Whether `bare` is `marked` without its accents, as French and Greek capitals are written."""
    return bare.may_omit_marks and bare.letters == fold(marked.letters)


def _says_something(char: str) -> bool:
    return unicodedata.category(char)[0] in "LMNS" or char in "#%&\0"


def _is_a_picture(char: str) -> bool:
    return unicodedata.category(char) == "So" or "\u2190" <= char <= "\u21ff"
