from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, next_url, paginate
from procedures.folder_limits import readers_of
from procedures.forms import MEMBERS, AssignForm, LinkForm
from procedures.models import Assignment, Collection, GroupAssignment, Procedure, PublicLink
from procedures.services import collections, group_assignments, sharing
from procedures.views.access import editable, visible
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership


@member_required
def share(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = visible(request, pk)
    return render(
        request, "procedures/share.html", {"procedure": procedure, **links_context(request, procedure)}
    )


def links_context(request: MemberRequest, subject: Procedure | Collection) -> dict[str, object]:
    links = subject.public_links.visible_to(request.member).select_related("author")
    return {
        "address": request.build_absolute_uri(subject.get_absolute_url()),
        "links": [(each, request.build_absolute_uri(each.get_absolute_url())) for each in links],
        "form": LinkForm(),
    }


def create_link(request: MemberRequest, subject: Procedure | Collection) -> HttpResponse:
    days = require_valid(LinkForm(request.POST))["days"]
    sharing.create_link(request.member, subject, timezone.now() + timedelta(days) if days else None)
    return redirect(f"{subject.get_absolute_url()}share/")


@require_POST
@member_required
def link_create(request: MemberRequest, pk: UUID) -> HttpResponse:
    return create_link(request, editable(request, pk))


@require_POST
@member_required
def link_revoke(request: MemberRequest, pk: UUID) -> HttpResponse:
    sharing.revoke_link(request.member, link := get_visible(PublicLink, request.member, pk=pk))
    messages.success(request, _("Revoked the link."))
    return redirect(f"{link.subject.get_absolute_url()}share/")


@form_view
@member_required
def assignments(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = editable(request, pk)
    rows = procedure.assignments.filter(member__is_active=True).select_related("member__user")
    form = AssignForm(request.POST or None, request.member)
    if form.is_valid():
        with refusals_shown_in(form):
            others = MEMBERS.visible_to(request.member).exclude(assignments__procedure=procedure)
            assign_from_form(request, procedure, form, readers_of(procedure, others))
            return redirect("procedures:assignments", pk)
    context = {
        "procedure": procedure,
        "assignments": paginate(request, rows),
        "groups": procedure.group_assignments.select_related("group"),
        "people": len(people := {each.member_id for each in rows}),
        "done": len(people - {each.member_id for each in rows if not each.completed_at}),
    }
    return render(request, "procedures/assignments.html", context | {"form": form})


@transaction.atomic
def assign_from_form(
    request: MemberRequest, subject: Procedure | Collection, form: AssignForm, others: list[Membership]
) -> None:
    """Assign to the form's groups and people. `others` are those whom “everyone else” means."""
    chosen, due_on = form.cleaned_data, form.cleaned_data["due_on"]
    members, groups = (
        (others, []) if "everyone" in request.POST else (chosen["members"], chosen.get("groups", []))
    )
    if members or not groups:
        service: Any = sharing if isinstance(subject, Procedure) else collections
        service.assign(request.member, subject, members, due_on)
    for group in groups:
        group_assignments.assign(request.member, subject, group, due_on)


@require_POST
@member_required
def group_assignment_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    group_assignments.unassign(request.member, given := get_visible(GroupAssignment, request.member, pk=pk))
    view = "procedures:assignments" if given.procedure_id else "procedures:collection-people"
    return redirect(view, given.subject.pk)


@require_POST
@member_required
def assignment_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    sharing.unassign(request.member, assignment := get_visible(Assignment, request.member, pk=pk))
    return redirect("procedures:assignments", assignment.procedure_id)


@require_POST
@member_required
def assignment_done(request: MemberRequest, pk: UUID) -> HttpResponse:
    sharing.mark_as_done(request.member, get_visible(Assignment, request.member, pk=pk))
    messages.success(request, _("Marked it as done."))
    return redirect(next_url(request, "/"))
