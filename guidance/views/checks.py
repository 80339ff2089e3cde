from uuid import UUID

from django.contrib import messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from core.errors import Conflict
from core.portal.forms import refusals_shown_in
from core.portal.views import form_view, page_of
from core.teams.access import MemberRequest, get_visible, member_required
from core.teams.models import Membership
from guidance.checking import reports, rounds, schedules
from guidance.forms.checks import ScheduleForm
from guidance.models import Check, Schedule, Verdict


@require_safe
@member_required
def check_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    checks, latest = _checks(request.member), Check.objects.filter(schedule=OuterRef("schedule")).values("pk")
    last = {each.schedule_id: each for each in checks.filter(pk=Subquery(latest[:1]))}
    rows = Schedule.objects.visible_to(request.member).select_related("site")
    context = {"schedules": [(each, last.get(each.pk)) for each in rows], "page": page_of(request, checks)}
    return render(request, "guidance/checks.html", context)


@require_safe
@member_required
def check_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    check = get_visible(Check, request.member, pk=pk)
    results = check.results.filter(procedure__deleted_at=None).select_related("procedure__published")
    gravest_first = sorted(results, key=lambda each: Verdict.values.index(each.verdict))
    done = sum(each.verdict != Verdict.PENDING for each in gravest_first)
    return render(request, "guidance/check.html", {"check": check, "results": gravest_first, "done": done})


@require_safe
@member_required
def check_junit(request: MemberRequest, pk: UUID) -> HttpResponse:
    return junit_response(get_visible(Check, request.member, pk=pk))


@require_POST
@member_required
def check_stop(request: MemberRequest, pk: UUID) -> HttpResponse:
    rounds.stop(request.member, check := get_visible(Check, request.member, pk=pk))
    return redirect(check)


@require_safe
@member_required
def schedule_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(Schedule, request.member, pk=pk)
    page = page_of(request, _checks(request.member).filter(schedule=schedule))
    return render(request, "guidance/schedule.html", {"schedule": schedule, "page": page})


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
    return render(request, "guidance/schedule_form.html", context)


@require_POST
@member_required
def schedule_check(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(Schedule, request.member, pk=pk)
    try:
        return redirect(schedules.check_now(request.member, schedule))
    except Conflict as refusal:
        messages.error(request, refusal.message)
        return redirect(schedule)


@require_POST
@member_required
def schedule_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedules.delete_schedule(request.member, get_visible(Schedule, request.member, pk=pk))
    messages.success(request, "Deleted the schedule.")
    return redirect("guidance:checks")


def junit_response(check: Check) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="stepmark-check.xml"'}
    return HttpResponse(reports.as_junit(check), content_type="application/xml", headers=headers)


def _checks(member: Membership) -> QuerySet[Check]:
    return Check.objects.visible_to(member).select_related("schedule__site").prefetch_related("results")
