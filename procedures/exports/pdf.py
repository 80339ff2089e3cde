"""The PDF export. `templates/typst/handout.typ` lays out what this describes."""

import math
from typing import Any

from django.utils.translation import gettext as _

from composer.text.documents import TextDocument
from composer.text.elements import text_of, to_elements
from composer.text.plain import to_plain
from core.language.text import shorten
from procedures.exports.handout import Booklet, Entry, Handout
from procedures.exports.typesetting import is_right_to_left, typeset
from recorder.images import Picture, open_rgb, to_bytes

# In millimetres. Two screenshots fit on a page, and one tall picture.
WIDTH, USUAL_HEIGHT, TALL_HEIGHT = 164, 95, 215
# The size of a pixel on a screen, and the least at which a page's text can still be read in print.
PIXEL, LEAST_PIXEL = 25.4 / 96, 0.15
# A step with more lines than this may be split between pages.
KEPT_LINES = 12


def write(booklet: Booklet) -> bytes:
    files = {"logo.png": logo} if (logo := booklet.brand.logo_png) else {}
    data = {
        "title": booklet.title,
        "footer": shorten(booklet.title, 80),
        "rtl": is_right_to_left(booklet.title),
        "colour": booklet.brand.accent,
        "has_logo": bool(logo),
        "words": {"logo": _("Logo"), "result": _("The result")},
        "is_collection": booklet.is_collection,
        "parts": [
            _guide(each, files) if isinstance(each, Handout) else _prose(each) for each in booklet.parts
        ],
    }
    return typeset("handout", data, files)


def _guide(handout: Handout, files: dict[str, bytes]) -> dict[str, Any]:
    return {
        "title": handout.title,
        "rtl": is_right_to_left(handout.title),
        "byline": handout.byline,
        "description": _prose(handout.description),
        "entries": [_step(each, files) for each in handout.entries],
        "result": _picture(handout.result_picture, _("The result"), files),
    }


def _step(entry: Entry, files: dict[str, bytes]) -> dict[str, Any]:
    text = to_plain(document := entry.document)
    return {
        "number": entry.number,
        "kind": entry.step.kind,
        "heading": entry.heading,
        "text": _prose(document) | {"rtl": is_right_to_left(entry.step.words)},
        "is_long": len(text) / 60 + text.count("\n") > KEPT_LINES,
        "notes": entry.notes,
        "picture": _picture(entry.picture, entry.alt_text, files),
    }


def _prose(document: TextDocument) -> dict[str, Any]:
    elements = [each.as_json() | {"rtl": is_right_to_left(text_of(each))} for each in to_elements(document)]
    return {"elements": elements}


def _picture(picture: Picture | None, alt: str, files: dict[str, bytes]) -> dict[str, Any] | None:
    """Add a picture to the files. One that would be too small to read on one page is cut across several."""
    if picture is None:
        return None
    widest = min(WIDTH / picture.width, PIXEL)
    scale = min(widest, max(USUAL_HEIGHT / picture.height, LEAST_PIXEL))
    parts = [(picture.content, picture.format)]
    if (count := math.ceil(picture.height * scale / TALL_HEIGHT)) > 1:
        image, height = open_rgb(picture.content), math.ceil(picture.height / count)
        boxes = (
            (0, top, image.width, min(top + height, image.height)) for top in range(0, image.height, height)
        )
        parts = [(to_bytes(image.crop(each)), "jpeg") for each in boxes]
    own = {f"{len(files) + at}.{format}": content for at, (content, format) in enumerate(parts)}
    files.update(own)
    return {"parts": list(own), "width": picture.width * scale, "alt": alt}
