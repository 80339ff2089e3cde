"""Sets text with Typst, which shapes and wraps every script. Users' text reaches it only as data."""

import io
import json
import re
import tempfile
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.utils import translation
from PIL import Image

from infra.languages import active_language

# Japanese, Korean and Chinese draw the same characters differently. Their own letters tell them apart.
_OWN_LETTERS = {"ja": "[\u3040-\u30ff\uff66-\uff9f]", "ko": "[\uac00-\ud7af]"}


def typeset(template: str, data: Mapping[str, object], files: Mapping[str, bytes], **options: Any) -> bytes:
    """Compile one of `templates/typst`. It reads `data` from `data.json`, beside the other `files`."""
    import typst  # Loading it takes 30 MB, and few requests need it.

    text = unicodedata.normalize("NFC", json.dumps(data, ensure_ascii=False))
    sources = {
        each.name: each.read_bytes() for each in Path(settings.ASSETS_DIR, "templates/typst").iterdir()
    }
    with tempfile.TemporaryDirectory(prefix="stepmark-") as name:
        for path, content in {**sources, "data.json": text.encode(), **files}.items():
            Path(name, path).write_bytes(content)
        main, inputs = Path(name, f"{template}.typ"), _language_inputs(text)
        return cast(bytes, typst.compile(main, font_paths=_fonts(), sys_inputs=inputs, **options))


def to_image(template: str, **data: object) -> Image.Image:
    """Set a page whose points are pixels."""
    return Image.open(io.BytesIO(typeset(template, data, {}, format="png", ppi=72))).convert("RGBA")


def is_right_to_left(text: str, default: bool = False) -> bool:
    """Whether the text's first letter is written from right to left. `default` is for a text without any."""
    directions = (unicodedata.bidirectional(char) for char in text)
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), default)


def _language_inputs(text: str) -> dict[str, str]:
    language, _, region = active_language().partition("-")
    return {
        "language": language,
        # Typst takes a country, but no script such as `hans`.
        "region": region if len(region) == 2 else "",
        "direction": "rtl" if translation.get_language_bidi() else "ltr",
        "han": next((name for name, letters in _OWN_LETTERS.items() if re.search(letters, text)), language),
    }


@cache
def _fonts() -> Any:
    """The build's Noto fonts, and the system's for the scripts that those lack."""
    import typst

    return typst.Fonts(
        include_embedded_fonts=False, font_paths=[Path(settings.ASSETS_DIR, "static/dist/fonts")]
    )
