import base64

from django.template.loader import render_to_string

from procedures.exports.handout import Handout


def write(handout: Handout, template: str = "procedures/exported.html") -> str:
    entries = [(each, each.jpeg and base64.b64encode(each.jpeg).decode()) for each in handout.entries]
    result = handout.result and base64.b64encode(handout.result).decode()
    return render_to_string(template, {"handout": handout, "entries": entries, "result": result})


def write_article(handout: Handout) -> str:
    """Write HTML to paste into a help centre: no styles or classes, and no title, which has its own field."""
    return write(handout, "procedures/article.html")
