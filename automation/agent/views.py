from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from automation.agent.forms import BudgetForm
from automation.agent.models import Task
from automation.agent.services import budgets, drafts, tasks
from automation.agent.services.task_views import list_subtasks
from infra.web.forms import require_valid
from infra.web.views import paginate
from teams.access import MemberRequest, get_visible, member_required


@member_required
def task_list(request: MemberRequest) -> HttpResponse:
    rows = Task.objects.visible_to(request.member).select_related("user", "site").defer("screen_data")
    return render(request, "agent/tasks.html", {"page": paginate(request, rows)})


@member_required
def task_detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    task = get_visible(Task, request.member, pk=pk)
    context = {"task": task, "plan": list_subtasks(task.state), "rows": task.steps.defer("screen_data")}
    return render(request, "agent/task.html", context)


@require_POST
@member_required
def task_stop(request: MemberRequest, pk: UUID) -> HttpResponse:
    task = get_visible(Task, request.member, pk=pk)
    tasks.stop(task.pk)
    return redirect(task)


@require_POST
@member_required
def task_save(request: MemberRequest, pk: UUID) -> HttpResponse:
    procedure = drafts.save_as_draft(request.member, get_visible(Task, request.member, pk=pk))
    return redirect("procedures:edit", procedure.pk)


@require_POST
@member_required
def budget_save(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    budgets.set_budget(request.member, require_valid(BudgetForm(request.POST))["tokens"])
    messages.success(request, _("Saved the agent’s budget."))
    return redirect("automation:automation")
