"""Requests for procedures that do not exist yet."""

from django.utils import timezone

from core.errors import Forbidden
from core.messages import say
from guidance.assist.models import ProcedureRequest
from procedures.models import Procedure
from teams.models import Membership, Site


def request_procedure(member: Membership, question: str, site: Site | None = None) -> ProcedureRequest:
    """Create a request, or return the member's open one with the same question."""
    lookup = {"team": member.team, "user": member.user, "question": " ".join(question.split())}
    return ProcedureRequest.objects.get_or_create(**lookup, closed_at=None, defaults={"site": site})[0]


def close(member: Membership, request: ProcedureRequest, procedure: Procedure | None = None) -> None:
    """Close a request. An editor may name the procedure that answers it; its author may only withdraw it."""
    if not (member.can_edit or (request.user_id == member.user_id and procedure is None)):
        raise Forbidden(say("Only an editor or an owner of the team can do this."))
    request.closed_at, request.procedure = request.closed_at or timezone.now(), procedure or request.procedure
    request.save()
