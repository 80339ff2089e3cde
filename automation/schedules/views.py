from uuid import UUID

from django.contrib import messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from automation.checks.models import Check
from automation.schedules.forms import ScheduleForm
from automation.schedules.models import Schedule
from automation.schedules.services import schedules
from core.errors import Conflict
from infra.languages import words
from infra.web.forms import refusals_shown_in
from infra.web.views import form_view, paginate
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Membership


@require_safe
@member_required
def check_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    checks, latest = _checks(request.member), Check.objects.filter(schedule=OuterRef("schedule")).values("pk")
    last = {each.schedule_id: each for each in checks.filter(pk=Subquery(latest[:1]))}
    rows = Schedule.objects.visible_to(request.member).select_related("site")
    context = {"schedules": [(each, last.get(each.pk)) for each in rows], "page": paginate(request, checks)}
    return render(request, "schedules/checks.html", context)


@require_safe
@member_required
def schedule_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(Schedule, request.member, pk=pk)
    page = paginate(request, _checks(request.member).filter(schedule=schedule))
    return render(request, "schedules/schedule.html", {"schedule": schedule, "page": page})


@sensitive_post_parameters("secrets")
@form_view
@member_required
def schedule_edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    schedule = get_visible(Schedule, request.member, pk=pk) if pk else None
    request.member.require_owner()
    form = ScheduleForm(request.member, schedule, request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_shown_in(form):
            return redirect(schedules.save_schedule(request.member, schedule, **form.changes()))
    is_lost = bool(request.FILES or request.POST.get("secrets"))
    context = {"form": form, "schedule": schedule, "is_lost": is_lost}
    return render(request, "schedules/schedule_form.html", context)


@require_POST
@member_required
def schedule_check(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(Schedule, request.member, pk=pk)
    try:
        return redirect(schedules.check_now(request.member, schedule))
    except Conflict as refusal:
        messages.error(request, words(refusal.message))
        return redirect(schedule)


@require_POST
@member_required
def schedule_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedules.delete_schedule(request.member, get_visible(Schedule, request.member, pk=pk))
    messages.success(request, _("Deleted the schedule."))
    return redirect("schedules:checks")


def _checks(member: Membership) -> QuerySet[Check]:
    return Check.objects.visible_to(member).select_related("schedule__site")
