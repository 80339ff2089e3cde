"""The page on which an owner sets who may use automation."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from automation import services
from automation.agent.forms import BudgetForm
from automation.agent.services import budgets
from automation.forms import PermissionsForm
from infra.llm import gateway
from infra.web.forms import require_valid
from teams.access import MemberRequest, get_visible, member_required
from teams.models import Site


@member_required
def automation(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    sites = Site.objects.visible_to(request.member).prefetch_related("automation_permissions")
    rows = [
        (site, PermissionsForm(initial=services.roles_on(site), auto_id=f"%s-{site.pk}")) for site in sites
    ]
    spending = budgets.get_spending(request.member.team_id)
    context = {"rows": rows, "spending": spending, "budget": BudgetForm(initial={"tokens": spending.tokens})}
    return render(request, "automation/automation.html", context | {"has_a_model": gateway.is_configured()})


@require_POST
@member_required
def allow(request: MemberRequest, pk: UUID) -> HttpResponse:
    site = get_visible(Site, request.member, pk=pk)
    services.set_permissions(request.member, site, require_valid(PermissionsForm(request.POST)))
    messages.success(request, _("Saved who may automate “{site}”.").format(site=site))
    return redirect("automation:automation")


@require_POST
@member_required
def switch(request: MemberRequest) -> HttpResponse:
    services.set_stopped(request.member, request.POST.get("is_stopped") != "false")
    return redirect("automation:automation")
