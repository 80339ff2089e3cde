from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers

from core.portal.forms import cleaned, refusals_shown_in
from core.portal.views import form_view, page_of
from core.teams.access import MemberRequest, get_visible, member_required
from core.teams.models import Membership, Site, User
from procedures.filters import HEALTH, STATES, ProcedureFilter
from procedures.forms import EDITORS, FolderForm, OrganiseForm
from procedures.models import Folder, Procedure, Tag, Version
from procedures.services import library
from procedures.views.access import editable, visible


def listed(member: Membership, rows: QuerySet[Procedure]) -> QuerySet[Procedure]:
    """With all that a row of a list shows."""
    versions = Version.objects.annotate(step_count=Count("steps"))
    favourites = Membership.objects.filter(pk=member.pk)
    rows = rows.prefetch_related(Prefetch("published", versions), Prefetch("draft", versions))
    return rows.prefetch_related(
        Prefetch("favoured_by", favourites, "is_favourite"), "site", "folder", "tags"
    )


@vary_on_headers("HX-Request")
@member_required
def procedure_list(request: MemberRequest) -> HttpResponse:
    member, everything = request.member, Procedure.objects.visible_to(request.member)
    wanted = ProcedureFilter(request.GET, everything.order_by("-updated_at", "pk"), request=request)
    cleaned(wanted.form)
    is_narrowed = any(wanted.form.cleaned_data.values())
    context = {"page": page_of(request, listed(member, wanted.qs)), "is_narrowed": is_narrowed}
    if request.htmx:
        return render(request, "procedures/results.html", context)
    tags = Tag.objects.visible_to(member).filter(Exists(everything.filter(tags=OuterRef("pk"))))
    choices = {
        ("folder", "Any folder"): Folder.objects.visible_to(member).values_list("pk", "name"),
        ("tag", "Any tag"): tags.values_list("name", "name"),
        ("site", "Any site"): Site.objects.visible_to(member).values_list("pk", "name"),
        ("owner", "Any owner"): [
            (each.email, each) for each in User.objects.filter(pk__in=everything.values("owner"))
        ],
        ("health", "Any health"): HEALTH.items(),
        ("state", "Not archived"): STATES.items() if member.can_edit else [("archived", "Archived")],
    }
    filters = [
        (name, label, request.GET.get(name), options) for (name, label), options in choices.items() if options
    ]
    return render(request, "procedures/library.html", context | {"filters": filters})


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
            folder = (
                library.folder_named(member, data["new_folder"]) if data["new_folder"] else data["folder"]
            )
            library.organise(member, procedure, folder=folder, tags=[data["tags"]], owner=data["owner"])
            return redirect(procedure)
    return render(request, "procedures/organise.html", {"procedure": procedure, "form": form})


@form_view
@member_required
def folder_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    form = FolderForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            library.save_folder(request.member, None, **form.cleaned_data)
            return redirect("procedures:folders")
    size = Count("procedures", filter=Q(procedures__deleted_at=None, procedures__archived_at=None))
    folders = (
        Folder.objects.visible_to(request.member).annotate(size=size).order_by(*Folder._meta.ordering or ())
    )
    return render(request, "procedures/folders.html", {"folders": folders, "form": form})


@require_POST
@member_required
def folder_rename(request: MemberRequest, pk: UUID) -> HttpResponse:
    folder = get_visible(Folder, request.member, pk=pk)
    request.member.require_editor()
    library.save_folder(request.member, folder, **cleaned(FolderForm(request.POST)))
    messages.success(request, "Renamed the folder.")
    return redirect("procedures:folders")


@require_POST
@member_required
def folder_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    library.delete_folder(request.member, get_visible(Folder, request.member, pk=pk))
    return redirect("procedures:folders")
