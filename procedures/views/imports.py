"""The portal's import: choose files, look at the steps, and confirm them."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from infra.web.views import form_view
from procedures.models import GuideImport, Step
from procedures.services import importing
from procedures.views.reading import picture_response
from teams.access import MemberRequest, get_visible, member_required

# The preview shows the steps of this many guides, and the titles of the rest.
GUIDES_SHOWN = 20


@member_required
def procedure_import(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    if request.method == "POST":
        uploads: list[Any] = request.FILES.getlist("files")
        files = [(each.name, each) for each in uploads]
        return redirect(importing.start_import(request.member, files, with_preview="preview" in request.POST))
    waiting = GuideImport.objects.visible_to(request.member).filter(
        author=request.member.user, status=GuideImport.Status.PREVIEW
    )
    return render(request, "procedures/import.html", {"waiting": waiting.first()})


@form_view
@member_required
def import_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    started = get_visible(GuideImport, request.member, pk=pk)
    if "cancel" in request.POST:
        importing.cancel(request.member, started)
        return redirect("procedures:import")
    if request.method == "POST":
        importing.confirm(request.member, started, request.POST.dict())
        return redirect(started)
    imported = None if started.is_open else importing.list_imported(request.member, started)
    return render(
        request, "procedures/import.html", {"import": started, "imported": imported, "shown": GUIDES_SHOWN}
    )


@member_required
def picture(request: MemberRequest, pk: UUID, key: UUID) -> HttpResponseBase:
    steps = Step.objects.filter(version__procedure__staged_in=get_visible(GuideImport, request.member, pk=pk))
    return picture_response(request, get_object_or_404(steps, pk=key))
