import base64

from django.template.loader import render_to_string

from procedures.exports.handout import Handout


def write(handout: Handout) -> str:
    entries = [(each, each.jpeg and base64.b64encode(each.jpeg).decode()) for each in handout.entries]
    return render_to_string("procedures/exported.html", {"handout": handout, "entries": entries})
