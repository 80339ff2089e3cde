from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q, prefetch_related_objects
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from infra.web.forms import refusals_shown_in
from infra.web.views import form_view
from procedures.folder_limits import require_editor_in
from procedures.forms import EDITORS, FolderForm, LimitsForm, OrganiseForm
from procedures.models import Folder
from procedures.services import library
from procedures.views.access import editable, visible
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Group


@require_POST
@member_required
def favourite(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure, is_favourite = visible(request, pk), request.POST.get("favourite") == "true"
    library.set_favourite(request.member, procedure, is_favourite)
    return render(request, "procedures/star.html", {"procedure": procedure, "is_favourite": is_favourite})


@form_view
@member_required
def organise(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure, member = editable(request, pk), request.member
    owner = EDITORS.visible_to(member).filter(user=procedure.owner).first()
    initial = {"folder": procedure.folder, "tags": ", ".join(map(str, procedure.tags.all())), "owner": owner}
    form = OrganiseForm(request.POST or None, member, initial=initial)
    if form.is_valid():
        with refusals_shown_in(form):
            data = form.cleaned_data
            name = data["new_folder"]
            folder = library.ensure_folder(member, name) if name else data["folder"]
            library.organise(member, procedure, folder=folder, tags=[data["tags"]], owner=data["owner"])
            return redirect(procedure)
    return render(request, "procedures/organise.html", {"procedure": procedure, "form": form})


@form_view
@member_required
def folder_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    form = FolderForm(request.POST or None, request.member)
    if form.is_valid():
        with refusals_shown_in(form):
            library.save_folder(request.member, None, **form.cleaned_data)
            return redirect("procedures:folders")
    size = Count("procedures", filter=Q(procedures__deleted_at=None, procedures__archived_at=None))
    sizes = dict(Folder.objects.visible_to(request.member).annotate(size=size).values_list("pk", "size"))
    folders = [
        (line[-1], line[:-1], sizes.get(pk)) for pk, line in library.list_folders(request.member).items()
    ]
    prefetch_related_objects([each for each, *rest in folders], "readers", "editors")
    return render(request, "procedures/folders.html", {"folders": folders, "form": form})


@form_view
@member_required
def folder_edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    folder = get_visible(Folder, request.member, pk=pk)
    require_editor_in(request.member, folder.pk)
    form = FolderForm(
        request.POST or None, request.member, initial={"name": folder.name, "parent": folder.parent_id}
    )
    form.fields["name"].label = _("Name")
    if form.is_valid():
        with refusals_shown_in(form):
            library.save_folder(request.member, folder, **form.cleaned_data)
            return redirect("procedures:folders")
    return render(request, "procedures/folder.html", {"form": form})


@form_view
@member_required
def folder_access(request: MemberRequest, pk: UUID) -> HttpResponse:
    folder = get_visible(Folder, request.member, pk=pk)
    request.member.require_owner()
    form = LimitsForm(request.POST or None, request.member, initial=model_to_dict(folder))
    if form.is_valid():
        library.set_limits(request.member, folder, **form.limits())
        messages.success(request, _("Saved who may read and edit “{folder}”.").format(folder=folder))
        return redirect("procedures:folders")
    above = library.folders_above(request.member, folder.parent_id)
    context = {
        "folder": folder,
        "form": form,
        "limited_above": [each for each in above if each.limits_reading or each.limits_editing],
        "has_groups": Group.objects.visible_to(request.member).exists(),
    }
    return render(request, "procedures/folder_access.html", context)


@require_POST
@member_required
def folder_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    library.delete_folder(request.member, get_visible(Folder, request.member, pk=pk))
    return redirect("procedures:folders")
