"""Which procedures agents may run as tools."""

from django.db import transaction
from django.db.models import QuerySet

from automation.calls.services import server_runs
from core.messages import say
from guidance.runs.models import Tool
from guidance.runs.services import permissions
from procedures.models import Procedure
from teams import activity
from teams.models import Membership, Role


def allow(owner: Membership, procedure: Procedure, *, role: str | None, approves: bool = False) -> None:
    """Set the lowest role whose tokens have the procedure as a tool. None takes the tool away."""
    owner.require_owner()
    with transaction.atomic():
        if role:
            fields = {"team_id": owner.team_id, "role": role, "approves": approves}
            Tool.objects.update_or_create(procedure=procedure, defaults=fields)
            words = _allowed(Role(role), str(procedure), approves=approves)
        else:
            Tool.objects.filter(procedure=procedure).delete()
            words = say("took away the tool “{title}”.", title=procedure)
        activity.log(owner, activity.Kind.ACCESS, words, procedure)
    server_runs.stop_forbidden(owner.team_id)


def procedures_for(member: Membership) -> QuerySet[Procedure]:
    allowed = Procedure.objects.runnable_by(member).filter(
        tool__role__in=permissions.roles_up_to(member.role)
    )
    return allowed.filter(team__automation_is_stopped=False).select_related("tool")


def _allowed(role: Role, title: str, *, approves: bool) -> str:
    if approves:
        return {
            Role.OWNER: say("allowed owners “{title}” as a tool that changes data.", title=title),
            Role.EDITOR: say(
                "allowed editors and owners “{title}” as a tool that changes data.", title=title
            ),
            Role.MEMBER: say("allowed everyone “{title}” as a tool that changes data.", title=title),
        }[role]
    return {
        Role.OWNER: say("allowed owners “{title}” as a tool.", title=title),
        Role.EDITOR: say("allowed editors and owners “{title}” as a tool.", title=title),
        Role.MEMBER: say("allowed everyone “{title}” as a tool.", title=title),
    }[role]
