"""The vocabulary of words.toml, which maps "Sign out", "Log off" and "Abmelden" to one term, `=logout`."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import permutations

from core.language.text import fold

_TABLE = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_UNSPACED = "\u3040-\u9fff"
# A word, one character of a script that has no spaces, or a symbol that may be all that a button says.
_WORD = re.compile(
    rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+|(?<!\d)\+|[&×«»‹›\u2190-\u2bff\U0001f300-\U0001faff]"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|es|(?<![suw])s|y|e)$")
_SPELLINGS = re.compile(r"(?<=\w{3})(?:our|is(?=ation|e$))")
_ARABIC_ARTICLE = re.compile(r"^ال(?=\w{2})")
_LONGEST_PHRASE = 4


def words_of(text: str) -> list[str]:
    # The tatweel only stretches an Arabic word.
    return _WORD.findall(fold(_CAMEL.sub(" ", text)).replace("\u0640", "").replace("'", "").replace("’", ""))


def _stem(word: str) -> str:
    word = _SPELLINGS.sub(lambda found: "or" if found[0] == "our" else "iz", word)
    return _ARABIC_ARTICLE.sub("", _ENDING.sub("", word))


def _listed(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(words_of(phrase))


def _pairs(groups: list[str]) -> frozenset[tuple[str, ...]]:
    return frozenset(
        pair for each in groups for pair in permutations(f"={each}".replace("/", " =").split(), 2)
    )


PHRASES = {f"={name}": _listed(text) for name, text in (_TABLE["actions"] | _TABLE["others"]).items()}
ACTIONS = frozenset(f"={name}" for name in _TABLE["actions"])
WRITE_ACTIONS = frozenset(f"={name}" for name in _listed(_TABLE["write_actions"]))
RECORD_ACTIONS = frozenset(f"={name}" for name in _listed(_TABLE["record_actions"]))
OPPOSITES, STAND_INS = _pairs(_TABLE["opposites"]), _pairs(_TABLE["stand_ins"])
SIMILAR = STAND_INS | _pairs(_TABLE["similar"])
NEGATING_PREFIXES = tuple(_listed(_TABLE["negating_prefixes"]))
_MEANINGS = {_key(phrase): "" for phrase in _listed(_TABLE["fillers"])} | {
    _key(phrase): term for term, phrases in PHRASES.items() for phrase in phrases
}
_OPENINGS = {key[0] for key in _MEANINGS if len(key) > 1}


def terms_of(words: list[str]) -> list[str]:
    """Map known phrases to their terms and other words to their stems, and drop filler words."""
    terms, position = [], 0
    while position < len(words):
        word = words[position]
        term, length = (word in _OPENINGS and _phrase_at(words, position)) or (_term(word), 1)
        position += length
        if term:
            terms.append(term)
    return terms


def _phrase_at(words: list[str], position: int) -> tuple[str, int] | None:
    for length in range(min(_LONGEST_PHRASE, len(words) - position), 1, -1):
        if (term := _MEANINGS.get(tuple(words[position : position + length]))) is not None:
            return term, length
    return None


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    for form in (word, _ARABIC_ARTICLE.sub("", word), f"{word}s" if len(word) > 5 else word):
        if (term := _MEANINGS.get((form,))) is not None:
            return term
    return _stem(word)


CONTAINERS = frozenset(terms_of(words_of(_TABLE["containers"])))
