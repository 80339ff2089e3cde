from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from guidance.engine.observations import Pressed
from guidance.runs.models import Execution, RunFile
from guidance.runs.services import executions, files, results
from guidance.runs.services.compose_steps import outputs_of
from guidance.runs.services.history import history_of
from guidance.runs.services.usage import usage_of
from infra.web.views import attachment, paginate
from procedures.models import Procedure
from teams.access import MemberRequest, get_visible, member_required


@member_required
def run_list(request: MemberRequest) -> HttpResponse:
    rows = Execution.objects.visible_to(request.member).select_related("version", "user", "on_server")
    of_checks, hides_checks = Q(starter=Execution.Starter.CHECK), request.GET.get("checks") == "hidden"
    page = paginate(request, rows.exclude(of_checks) if hides_checks else rows)
    context = {"page": page, "hides_checks": hides_checks, "has_checks": rows.filter(of_checks).exists()}
    return render(request, "runs/runs.html", context)


@member_required
def run_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    run = get_visible(Execution, request.member, pk=pk)
    context = {"run": run, "state": run.state, "history": history_of(run), "outputs": outputs_of(run)}
    context |= {"rows": results.rows_of(run.state), "tables": results.tables_of(run)}
    context |= {"downloads": run.files.filter(input=""), "summary": results.summary_of(run)}
    return render(request, "runs/run.html", context)


@member_required
def run_table(request: MemberRequest, pk: UUID, key: str, format: str) -> HttpResponse:
    return attachment(*files.export_rows(get_visible(Execution, request.member, pk=pk), key, format))


@member_required
def run_file(request: MemberRequest, pk: UUID, file: UUID) -> HttpResponse:
    row = get_visible(RunFile, request.member, pk=file, execution=pk)
    return attachment(row.name, files.read(row))


@require_POST
@member_required
def run_stop(request: MemberRequest, pk: UUID) -> HttpResponse:
    run = get_visible(Execution, request.member, pk=pk)
    executions.report(run, Pressed(button="stop"))
    return redirect(run)


@member_required
def procedure_usage(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = get_visible(Procedure, request.member, pk=pk)
    request.member.require_editor()
    return render(request, "runs/usage.html", {"procedure": procedure, "usage": usage_of(procedure)})
