"""Procedures to and from files, in the portal."""

import mimetypes
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from core.errors import Invalid, TooLarge
from core.teams.access import MemberRequest, get_visible, member_required
from core.teams.models import Membership
from procedures.models import Procedure
from procedures.services.exporting import export
from procedures.services.importing import import_files


def export_response(
    member: Membership, procedure: Procedure, format: str, number: int | None = None
) -> HttpResponse:
    version = procedure.current if number is None else get_object_or_404(procedure.versions, number=number)
    file = export(version, format, with_drafts=member.can_edit)
    kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    return HttpResponse(file.content, content_type=kind, headers=headers)


def import_uploads(member: Membership, uploads: Iterable[Any]) -> list[Procedure]:
    return import_files(member, [(each.name, each) for each in uploads])


@member_required
def procedure_export(
    request: MemberRequest, pk: UUID, format: str, number: int | None = None
) -> HttpResponse:
    return export_response(request.member, get_visible(Procedure, request.member, pk=pk), format, number)


@member_required
def procedure_import(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    context: dict[str, object] = {}
    if request.method == "POST":
        try:
            context["imported"] = import_uploads(request.member, request.FILES.getlist("files"))
        except (Invalid, TooLarge) as refusal:
            context["problem"] = refusal.message
    return render(request, "procedures/import.html", context, status=400 if "problem" in context else 200)
