import base64

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from composer.text.documents import TextDocument
from composer.text.elements import to_elements, to_html
from procedures.exports.handout import Booklet, Handout
from recorder.images import Picture


def write(booklet: Booklet) -> str:
    parts = [_context(each) if isinstance(each, Handout) else {"text": _html(each)} for each in booklet.parts]
    return render_to_string("procedures/exported.html", {"booklet": booklet, "parts": parts})


def write_article(handout: Handout) -> str:
    """Write HTML to paste into a help centre: no styles or classes, and no title, which has its own field."""
    return render_to_string("procedures/article.html", {"part": _context(handout)})


def _context(handout: Handout) -> dict[str, object]:
    return {
        "handout": handout,
        "description": _html(handout.description),
        "entries": [(each, _html(each.document), _data_url(each.picture)) for each in handout.entries],
        "result": _data_url(handout.result_picture),
    }


def _html(document: TextDocument) -> SafeString:
    return mark_safe(to_html(to_elements(document)))


def _data_url(picture: Picture | None) -> str | None:
    return (
        f"data:image/{picture.format};base64,{base64.b64encode(picture.content).decode()}"
        if picture
        else None
    )
