from uuid import UUID

from django.shortcuts import get_object_or_404

from procedures.folder_limits import require_editor_of
from procedures.models import Procedure, Version
from teams.access import MemberRequest, get_visible
from teams.models import Membership


def visible(request: MemberRequest, pk: UUID) -> Procedure:
    return get_visible(Procedure, request.member, pk=pk)


def editable(request: MemberRequest, pk: UUID) -> Procedure:
    procedure = visible(request, pk)
    require_editor_of(request.member, procedure)
    return procedure


def get_version(procedure: Procedure, number: int | None) -> Version:
    return procedure.current if number is None else get_object_or_404(procedure.versions, number=number)


def get_draft(member: Membership, procedure: Procedure) -> Version:
    """Return the draft, or the published version if it has no changes."""
    member.require_editor()
    return procedure.latest
