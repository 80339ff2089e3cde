"""The fonts that PDFs and drawn captions bring along. The build puts them among the static files."""

import io
import re
import unicodedata
from functools import cache
from pathlib import Path

from django.conf import settings

# A character is set in the first that has it.
FONTS = (
    "latin",
    "latin-ext",
    "vietnamese",
    "cyrillic",
    "greek",
    "arabic",
    "hebrew",
    "thai",
    "devanagari",
    "symbols",
    "symbols-2",
    "math",
    "chinese-simplified",
    "korean",
    "emoji",
)
# They choose between a character's plain and coloured forms, and these fonts have one.
_VARIATIONS = re.compile("[\ufe00-\ufe0f]")


def font_path(name: str) -> Path:
    return Path(settings.ASSETS_DIR, "static/dist/fonts", f"{name}.woff")


def font_of(char: str) -> str | None:
    if not char.isprintable():
        return FONTS[0]
    return next((name for name in FONTS if ord(char) in _characters_of(name)), None)


def showable(text: str) -> str:
    """A character that no font has would vanish without a trace."""
    text = _VARIATIONS.sub("", unicodedata.normalize("NFC", text))
    return "".join(char if font_of(char) else "\ufffd" for char in text)


@cache
def _characters_of(name: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont  # Slow to import, and most exports need no font.

    return frozenset(TTFont(io.BytesIO(font_path(name).read_bytes())).getBestCmap() or ())
