"""Variables that an editor has a step read from its page."""

import uuid
from typing import Any, Literal

from django.utils.translation import gettext_lazy as _

from composer.text.keys import make_key
from core.errors import Conflict, Invalid
from core.messages import say
from core.screen.bindings import Capture, Slot
from core.screen.elements import LABELLED_TEXT, Element
from procedures.models import Procedure, Step
from procedures.services import references
from procedures.services.editing import locked_step, require_text
from teams.models import Membership

Source = Literal["heading", "message", "field", "label", "address"]
SOURCES: dict[Source, object] = {
    "heading": _("A heading"),
    "message": _("The app’s message"),
    "field": _("The field named…"),
    "label": _("The text after the label…"),
    "address": _("The address, in the part or parameter…"),
}


def add_capture(
    member: Membership,
    procedure: Procedure,
    key: uuid.UUID,
    *,
    label: str,
    source: Source,
    which: str = "",
    after: str = "",
    before: str = "",
) -> Step:
    """Make a step read a variable. It is read before the action, so a result belongs on the next step."""
    with locked_step(member, procedure, key, say("noting a value")) as step:
        if step.kind == Step.Kind.PROCEDURE:
            raise Conflict(say("Another procedure has its own values."), field="step")
        steps = list(step.version.steps.all())
        taken = references.taken_names(steps) | {slot.key for each in steps for slot in each.bound.uses}
        slot = Slot(key=make_key(label, taken), label=require_text(label, "label", 100))
        capture = Capture(slot=slot, prefix=after, suffix=before, is_own=True, **_locate(source, which))
        step.binding = step.bound.replace(captures=[*step.bound.captures, capture]).as_json()
    return step


def remove_capture(member: Membership, procedure: Procedure, key: uuid.UUID, variable: str) -> Step:
    with locked_step(member, procedure, key, say("no longer noting a value")) as step:
        kept = [each for each in step.bound.captures if each.slot.key != variable]
        step.binding = step.bound.replace(captures=kept).as_json()
    return step


def _locate(source: Source, which: str) -> dict[str, Any]:
    if source in ("field", "label", "address") and not which:
        raise Invalid(
            say("Give the field’s label, or the part’s number or the parameter’s name."), field="which"
        )
    if source == "address":
        return {"address_part": max(int(which) - 1, 0) if which.isdecimal() and len(which) < 4 else which}
    if source == "field":
        return {"element": Element(name=which), "among": "fields"}
    if source == "label":
        return {"element": Element(tag=LABELLED_TEXT, name=which)}
    if source == "heading":
        return {"element": Element(role="heading")}
    return {"element": Element(), "among": "messages"}
