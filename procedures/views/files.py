"""The portal's import and export views."""

import mimetypes
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from procedures.exports.handout import build_handout
from procedures.exports.html import write_article
from procedures.models import GuideImport, Procedure
from procedures.services.exporting import export, log_export
from procedures.services.importing import import_files, list_imported, start_import
from procedures.views.access import get_version, visible
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership


def export_response(
    member: Membership, procedure: Procedure, format: str, number: int | None = None
) -> HttpResponse:
    version = get_version(procedure, number)
    file = export(version, format, with_drafts=member.can_edit)
    log_export(version, format, member.user)
    kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, file.name) or ""}
    return HttpResponse(file.content, content_type=kind, headers=headers)


def import_uploads(member: Membership, uploads: Iterable[Any]) -> list[Procedure]:
    return import_files(member, [(each.name, each) for each in uploads])


@member_required
def procedure_export(
    request: MemberRequest, pk: UUID, format: str, number: int | None = None
) -> HttpResponse:
    return export_response(request.member, visible(request, pk), format, number)


@member_required
def procedure_article(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Return the procedure as HTML and plain text, for the clipboard."""
    handout = build_handout(version := visible(request, pk).current)
    log_export(version, "for a help centre", request.member.user)
    text = "\n".join(f"{each.number}. {each.instruction}" for each in handout.entries)
    return JsonResponse({"text/html": write_article(handout), "text/plain": text})


@member_required
def procedure_import(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    if request.method == "POST":
        uploads: list[Any] = request.FILES.getlist("files")
        return redirect(start_import(request.member, [(each.name, each) for each in uploads]))
    return render(request, "procedures/import.html")


@member_required
def import_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    started = get_visible(GuideImport, request.member, pk=pk)
    context = {"import": started, "imported": None if started.is_open else list_imported(started)}
    return render(request, "procedures/import.html", context)
