from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from automation.batches.models import Batch
from automation.calls.forms import RunScheduleForm, ToolForm
from automation.calls.models import RunSchedule, ServerRun
from automation.calls.services import run_schedules, server_runs, tools
from core.errors import Conflict, Forbidden, Invalid
from guidance.runs.models import Execution, Tool
from guidance.runs.services import permissions
from infra.languages import words
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, paginate
from procedures.folder_limits import require_editor_of
from procedures.models import Procedure
from procedures.services.includes import expand_for
from teams.access import MemberRequest, get_visible, member_required


@require_safe
@member_required
def automate(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = get_visible(Procedure, request.member, pk=pk)
    request.member.require_editor()
    sites, tool = [procedure.site] if procedure.site else [], Tool.objects.filter(procedure=procedure).first()
    origin = next(iter(procedure.site.exact_origins), "") if procedure.site else ""
    context = {
        "procedure": procedure,
        "schedules": procedure.run_schedules.select_related("batch"),
        "tool": tool,
        "tool_form": ToolForm(initial=model_to_dict(tool) if tool else None),
        "login": server_runs.login_for(procedure, origin),
        "calls_refusal": permissions.refusal(request.member, "calls", sites),
        "server": settings.OWN_URL,
    }
    return render(request, "calls/automate.html", context)


@require_POST
@member_required
def tool_save(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = get_visible(Procedure, request.member, pk=pk)
    tools.allow(request.member, procedure, **require_valid(ToolForm(request.POST)))
    messages.success(request, _("Saved who may run it as a tool."))
    return redirect("calls:automate", pk)


@require_POST
@member_required
def approve(request: MemberRequest, pk: UUID) -> HttpResponse:
    run = get_object_or_404(ServerRun, execution=get_visible(Execution, request.member, pk=pk))
    try:
        server_runs.approve(request.member, run, request.POST.get("approval", ""))
    except (Conflict, Forbidden) as refusal:
        messages.error(request, words(refusal.message))
    return redirect(run.execution)


@require_safe
@member_required
def schedule_list(request: MemberRequest) -> HttpResponse:
    request.member.require_editor()
    rows = RunSchedule.objects.visible_to(request.member).filter(procedure__deleted_at=None)
    return render(
        request, "calls/schedules.html", {"schedules": rows.select_related("procedure__published", "batch")}
    )


@form_view
@member_required
def schedule_new(request: MemberRequest, pk: UUID, of_batch: bool = False) -> HttpResponse:
    batch = get_visible(Batch, request.member, pk=pk) if of_batch else None
    procedure = batch.procedure if batch else get_visible(Procedure, request.member, pk=pk)
    return _edit(request, None, procedure, batch)


@form_view
@member_required
def schedule_edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(RunSchedule, request.member, pk=pk)
    return _edit(request, schedule, schedule.procedure, schedule.batch)


@require_POST
@member_required
def schedule_run(request: MemberRequest, pk: UUID) -> HttpResponse:
    schedule = get_visible(RunSchedule, request.member, pk=pk)
    try:
        return redirect(run_schedules.run_now(request.member, schedule).execution)
    except (Conflict, Forbidden, Invalid) as refusal:
        messages.error(request, words(refusal.message))
        return redirect(schedule)


@require_POST
@member_required
def schedule_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    run_schedules.delete(request.member, get_visible(RunSchedule, request.member, pk=pk))
    messages.success(request, _("Deleted the schedule."))
    return redirect("calls:schedules")


def _edit(
    request: MemberRequest, schedule: RunSchedule | None, procedure: Procedure, batch: Batch | None
) -> HttpResponse:
    require_editor_of(request.member, procedure)
    expand_for(request.member, procedure.current)
    form = RunScheduleForm(request.POST or None, schedule or RunSchedule(), procedure, batch)
    refusal = permissions.refusal(request.member, "schedules", [procedure.site] if procedure.site else [])
    if form.is_valid() and not refusal:
        with refusals_shown_in(form):
            saved = run_schedules.save(
                request.member, schedule, procedure=procedure, batch=batch, **form.changes()
            )
            messages.success(request, _("Saved the schedule."))
            return redirect(saved)
    runs = (
        Execution.objects.visible_to(request.member)
        .filter(on_server__schedule=schedule)
        .select_related("version", "user")
    )
    context = {"form": form, "schedule": schedule, "procedure": procedure, "batch": batch, "refusal": refusal}
    return render(request, "calls/schedule.html", context | {"page": schedule and paginate(request, runs)})
