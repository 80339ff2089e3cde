from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from automation.checks.models import Check, Verdict
from automation.checks.services import checks, reports
from teams.access import MemberRequest, get_visible, member_required


@require_safe
@member_required
def check_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    check = get_visible(Check, request.member, pk=pk)
    results = [each for each in check.results.all() if not each.procedure.deleted_at]
    gravest_first = sorted(results, key=lambda each: Verdict.values.index(each.verdict))
    done = sum(each.verdict != Verdict.PENDING for each in gravest_first)
    return render(request, "checks/check.html", {"check": check, "results": gravest_first, "done": done})


@require_safe
@member_required
def check_junit(request: MemberRequest, pk: UUID) -> HttpResponse:
    return junit_response(get_visible(Check, request.member, pk=pk))


@require_POST
@member_required
def check_stop(request: MemberRequest, pk: UUID) -> HttpResponse:
    checks.stop(request.member, check := get_visible(Check, request.member, pk=pk))
    return redirect(check)


def junit_response(check: Check) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="stepmark-check.xml"'}
    return HttpResponse(reports.as_junit(check), content_type="application/xml", headers=headers)
