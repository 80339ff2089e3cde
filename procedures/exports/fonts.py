"""The fonts for PDFs and screenshot captions. The build puts them among the static files."""

import io
import re
import unicodedata
from functools import cache
from pathlib import Path

from django.conf import settings

# In order of preference: a character uses the first font that has it.
_FONT_NAMES = """
    latin latin-ext vietnamese cyrillic greek arabic hebrew thai devanagari
    symbols symbols-2 math chinese-simplified korean emoji
"""
FONTS = _FONT_NAMES.split()
# Variation selectors choose a character's plain or coloured form. These fonts have only one form.
_VARIATIONS = re.compile("[\ufe00-\ufe0f]")


def font_path(name: str) -> Path:
    return Path(settings.ASSETS_DIR, "static/dist/fonts", f"{name}.woff")


def find_font(char: str) -> str | None:
    if not char.isprintable():
        return FONTS[0]
    return next((name for name in FONTS if ord(char) in _load_code_points(name)), None)


def to_printable(text: str) -> str:
    """Replace each character that no font has with U+FFFD, so that it does not silently vanish."""
    text = _VARIATIONS.sub("", unicodedata.normalize("NFC", text))
    return "".join(char if find_font(char) else "\ufffd" for char in text)


@cache
def _load_code_points(name: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont  # Slow to import, and most exports need no font.

    return frozenset(TTFont(io.BytesIO(font_path(name).read_bytes())).getBestCmap() or ())
