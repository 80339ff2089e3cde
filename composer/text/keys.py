"""The keys that name a step and its outputs in paths."""

import re
from collections.abc import Collection
from itertools import count
from typing import Annotated

from anyascii import anyascii
from pydantic import AfterValidator

from core.messages import say_count

KEY_CHARS = 64


def _validate_key(key: str) -> str:
    if not (key.isidentifier() and len(key) <= KEY_CHARS):
        raise ValueError(
            say_count(
                "A key has up to {count} letter, digit and _, and begins with no digit.",
                "A key has up to {count} letters, digits and _, and begins with no digit.",
                KEY_CHARS,
            )
        )
    return key


Key = Annotated[str, AfterValidator(_validate_key)]


def make_key(label: str, taken: Collection[str] = ()) -> str:
    """Make an unused key from a label. It is ASCII, so that any program can use it as an identifier."""
    stem = "_".join(re.findall("[a-z0-9]+", anyascii(label).lower().replace("'", ""))) or "text"
    stem = (f"text_{stem}" if stem[0].isdigit() else stem)[: KEY_CHARS - 8].rstrip("_")
    return make_unique(stem, taken)


def make_unique(stem: str, taken: Collection[str]) -> str:
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem}_{n}") not in taken)
