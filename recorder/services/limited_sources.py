"""Keeps an editor from changing what a procedure was made from, if they may not edit that procedure."""

from django.apps import apps
from django.db.models import Q

from core.errors import Forbidden
from core.messages import say
from recorder.models import Recording, RefinedWorkflow
from teams.models import Membership


def require_editor_of(member: Membership, *sources: Recording | RefinedWorkflow) -> None:
    member.require_editor()
    locked = apps.get_model("procedures.Procedure").objects.locked_for(member)
    for each in sources:
        if locked.filter(_made_from(each)).exists():
            raise Forbidden(
                say("A procedure in a limited folder was made from this, so you may not change it.")
            )


def _made_from(source: Recording | RefinedWorkflow) -> Q:
    if isinstance(source, RefinedWorkflow):
        return Q(source=source)
    # A recording that was attached by hand, or is in the trash, is known by its screenshots.
    steps = apps.get_model("procedures.Step").objects.filter(
        screenshot__events__recording=source, position__gt=0
    )
    return Q(source__sources__recording=source) | Q(pk__in=steps.values("version__procedure"))
