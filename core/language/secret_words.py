"""Whether a label names a secret. The extension reads the same list."""

import json
import re
from collections.abc import Iterable
from importlib.resources import files

from core.language.text import fold

_LISTS = json.loads(files(__package__).joinpath("secret_words.json").read_text("utf-8"))


def compile_words(words: Iterable[str]) -> re.Pattern[str]:
    """Compile a list of patterns, in which an underscore stands for one separator or none."""
    return re.compile("|".join(fold(word).replace("_", r"\W?") for word in words))


_SECRET, _ON_A_DESKTOP = compile_words(_LISTS["words"]), compile_words(_LISTS["desktop_words"])


def names_a_secret(text: str, *, is_desktop: bool = False) -> bool:
    spellings = fold(text), as_words(text)
    return any(_SECRET.search(each) or (is_desktop and _ON_A_DESKTOP.search(each)) for each in spellings)


def as_words(text: str) -> str:
    """Fold a text, with its camelCase and underscores as spaces."""
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text))
