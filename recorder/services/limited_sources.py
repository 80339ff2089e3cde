"""Keeps an editor from changing what a procedure was made from, if they may not edit that procedure."""

from django.apps import apps

from core.errors import Forbidden
from core.messages import say
from recorder.models import Recording, RefinedWorkflow
from teams.models import Membership


def require_editor_of(member: Membership, *sources: Recording | RefinedWorkflow) -> None:
    member.require_editor()
    locked = apps.get_model("procedures.Procedure").objects.locked_for(member)
    for each in sources:
        path = "source__sources__recording" if isinstance(each, Recording) else "source"
        if locked.filter(**{path: each}).exists():
            raise Forbidden(
                say("A procedure in a limited folder was made from this, so you may not change it.")
            )
