from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from composer import services as templates
from composer.models import Template
from guidance.assist.models import Pin
from guidance.assist.services import pins
from infra.web.views import paginate
from procedures.models import Procedure
from procedures.services import publishing
from recorder.models import Recording
from recorder.services import trash as recordings
from teams.access import MemberRequest, get_trashed, member_required
from teams.api.base import Trash

TRASHED: dict[str, tuple[Any, Trash]] = {
    "procedures": (Procedure, publishing),
    "recordings": (Recording, recordings),
    "pins": (Pin, pins),
    "templates": (Template, templates),
}
LABELS = {
    "procedures": _("Procedures"),
    "recordings": _("Recordings"),
    "pins": _("Pins"),
    "templates": _("Templates"),
}


@member_required
def trash_list(request: MemberRequest) -> HttpResponse:
    trashed = {kind: TRASHED[kind][0].objects.in_trash_of(request.member) for kind in TRASHED}
    counts = {kind: rows.count() for kind, rows in trashed.items()}
    kind = request.GET.get("kind", "")
    kind = kind if kind in trashed else next((each for each in counts if counts[each]), "procedures")
    related = {"procedures": ["published", "draft"], "templates": []}.get(kind, ["author"])
    rows = trashed[kind].select_related("deleted_by", *related).order_by("-deleted_at")
    tabs = [(each, LABELS[each], count) for each, count in counts.items()]
    context = {"page": paginate(request, rows), "kind": kind, "tabs": tabs}
    return render(request, "portal/trash.html", context)


@require_POST
@member_required
def restore(request: MemberRequest, kind: str, pk: UUID) -> HttpResponse:
    model, services = TRASHED[kind]
    services.restore(request.member, row := get_trashed(model, request.member, pk=pk))
    messages.success(request, _("Restored “{name}”.").format(name=row))
    return redirect("assist:pins" if kind == "pins" else row)


@require_POST
@member_required
def purge(request: MemberRequest, kind: str, pk: UUID) -> HttpResponse:
    model, services = TRASHED[kind]
    services.purge(request.member, get_trashed(model, request.member, pk=pk))
    messages.success(request, _("Deleted it for good."))
    return redirect("trash")
