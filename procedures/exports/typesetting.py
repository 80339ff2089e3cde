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
from PIL import Image

# Japanese, Korean and Chinese draw the same characters differently. Their own letters tell them apart.
_LANGUAGES = {"ja": "[\u3040-\u30ff\uff66-\uff9f]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}


def typeset(template: str, data: Mapping[str, object], files: Mapping[str, bytes], **options: Any) -> bytes:
    """Compile one of `templates/typst`. It reads `data` from `data.json`, beside the other `files`."""
    import typst  # Loading it takes 30 MB, and few requests need it.

    text = unicodedata.normalize("NFC", json.dumps(data, ensure_ascii=False))
    language = next((name for name, letters in _LANGUAGES.items() if re.search(letters, text)), "en")
    sources = {
        each.name: each.read_bytes() for each in Path(settings.ASSETS_DIR, "templates/typst").iterdir()
    }
    with tempfile.TemporaryDirectory(prefix="stepmark-") as name:
        for path, content in {**sources, "data.json": text.encode(), **files}.items():
            Path(name, path).write_bytes(content)
        main, inputs = Path(name, f"{template}.typ"), {"language": language}
        return cast(bytes, typst.compile(main, font_paths=_fonts(), sys_inputs=inputs, **options))


def to_image(template: str, **data: object) -> Image.Image:
    """Set a page whose points are pixels."""
    return Image.open(io.BytesIO(typeset(template, data, {}, format="png", ppi=72))).convert("RGBA")


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(char) for char in text)
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), False)


@cache
def _fonts() -> Any:
    """The build's Noto fonts, and the system's for the scripts that those lack."""
    import typst

    return typst.Fonts(
        include_embedded_fonts=False, font_paths=[Path(settings.ASSETS_DIR, "static/dist/fonts")]
    )
