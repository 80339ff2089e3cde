"""What needs a person, and what they have deleted."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from composer import services as templates
from composer.models import Template
from guidance.assist.models import Pin, ProcedureRequest
from guidance.assist.services import pins
from guidance.repairs.models import Repair
from infra.web.views import page_of
from portal.views.library import listed
from procedures.models import Assignment, Procedure, Review
from procedures.services import comments, publishing
from recorder.models import Recording
from recorder.services import trash as recordings
from teams.access import MemberRequest, get_trashed, member_required
from teams.api.base import Trash

SHOWN = 6
TRASHED: dict[str, tuple[Any, Trash]] = {
    "procedures": (Procedure, publishing),
    "recordings": (Recording, recordings),
    "pins": (Pin, pins),
    "templates": (Template, templates),
}


@member_required
def home(request: MemberRequest) -> HttpResponse:
    member, titled = request.member, ("procedure__published", "procedure__draft")
    in_use = Procedure.objects.visible_to(member).in_use()
    is_to_give = (
        Q(status=Review.Status.OPEN) & (Q(reviewer=member) | Q(reviewer=None)) & ~Q(asked_by=member.user)
    )
    is_given = ~Q(status=Review.Status.OPEN) & Q(asked_by=member.user)
    assignments = Assignment.objects.filter(member=member, completed_at=None, procedure__in=in_use)
    reviews = Review.objects.visible_to(member).filter(is_to_give | is_given, version__number=None)
    requests = ProcedureRequest.objects.visible_to(member).filter(closed_at=None)
    needs = {
        "assignments": assignments.select_related(*titled, "assigned_by"),
        "reviews": reviews.select_related("version", "asked_by", "decided_by"),
        "comments": comments.waiting_for(member).select_related(*titled, "author"),
        "repairs": Repair.objects.visible_to(member).open().select_related(*titled, "step")[:SHOWN],
        "requests": requests.select_related("user")[: SHOWN if member.can_edit else 0],
    }
    context = needs | {
        "has_drafts": Procedure.objects.visible_to(member).filter(published=None).exists,
        "is_needed": any(needs.values()),
        "favourites": listed(member, in_use.filter(favoured_by=member).order_by("published__title")),
        "recent": listed(member, in_use.order_by("-updated_at"))[:SHOWN],
    }
    return render(request, "portal/home.html", context)


@member_required
def trash(request: MemberRequest) -> HttpResponse:
    shelves = {kind: model.objects.in_trash_of(request.member) for kind, (model, _) in TRASHED.items()}
    counts = {kind: rows.count() for kind, rows in shelves.items()}
    kind = request.GET.get("kind", "")
    kind = kind if kind in shelves else next((each for each in counts if counts[each]), "procedures")
    named_by = {"procedures": ["published", "draft"], "templates": []}.get(kind, ["author"])
    rows = shelves[kind].select_related("deleted_by", *named_by).order_by("-deleted_at")
    return render(
        request, "portal/trash.html", {"page": page_of(request, rows), "kind": kind, "counts": counts}
    )


@require_POST
@member_required
def restore(request: MemberRequest, kind: str, pk: UUID) -> HttpResponse:
    model, services = TRASHED[kind]
    services.restore(request.member, row := get_trashed(model, request.member, pk=pk))
    messages.success(request, f"Restored “{row}”.")
    return redirect("assist:pins" if kind == "pins" else row)


@require_POST
@member_required
def purge(request: MemberRequest, kind: str, pk: UUID) -> HttpResponse:
    model, services = TRASHED[kind]
    services.purge(request.member, get_trashed(model, request.member, pk=pk))
    messages.success(request, "Deleted it for good.")
    return redirect("trash")
