"""The owners' pages: the team's settings, its groups' roles and its activity log."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.errors import Conflict
from core.messages import say
from infra.llm import gateway
from infra.llm.models import ModelCall
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import attachment, form_view, paginate
from teams import activity
from teams.access import MemberRequest, get_visible, member_required
from teams.forms import ActivityFilter, GroupRoleForm, NewTeamForm, TeamForm
from teams.middleware import choose_team
from teams.models import Activity, Group, GroupRole
from teams.services import sso, team_settings


@form_view
@member_required
def general_settings(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = TeamForm(request.POST or None, initial=model_to_dict(request.member.team))
    if form.is_valid():
        with refusals_shown_in(form):
            is_by_sso = sso.signed_in_by_sso(request)
            team_settings.change_settings(request.member, is_by_sso=is_by_sso, **form.cleaned_data)
            messages.success(request, _("Saved the team’s settings."))
            return redirect("teams:settings")
    context = {
        "form": form,
        "provider": settings.OIDC_URL and settings.OIDC_NAME,
        "is_provisioned": Group.objects.filter(
            team=request.member.team_id, source=Group.Source.SCIM
        ).exists(),
        "groups": GroupRole.objects.visible_to(request.member),
        "group_form": GroupRoleForm(),
        "model": gateway.is_configured() and settings.OPENAI_MODEL,
        "was_prompt_cut": gateway.was_prompt_cut(ModelCall.objects.filter(team=request.member.team_id)),
    }
    return render(request, "teams/settings.html", context)


@require_POST
@member_required
def model_test(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    if not gateway.is_configured():
        raise Conflict(say("No model is set up."))
    return render(request, "teams/model_result.html", {"problem": gateway.find_problem()})


@require_POST
@member_required
def group_role_add(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    sso.map_group(request.member, **require_valid(GroupRoleForm(request.POST)))
    return redirect("teams:settings")


@require_POST
@member_required
def group_role_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    sso.unmap_group(request.member, get_visible(GroupRole, request.member, pk=pk))
    return redirect("teams:settings")


@form_view
@member_required
def team_start(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = NewTeamForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            owner = team_settings.start_team(request.member, **form.cleaned_data)
            return choose_team(redirect("teams:people"), owner.team_id)
    return render(request, "teams/new_team.html", {"form": form})


@member_required
def activity_log(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    rows = Activity.objects.visible_to(request.member).select_related("user")
    form = ActivityFilter(request.GET)
    wanted = require_valid(form)
    if wanted["kind"]:
        rows = rows.filter(kind=wanted["kind"])
    if "export" in request.GET:
        found = set(activity.search(rows, wanted["q"])) if wanted["q"] else None
        content = activity.as_csv(each for each in rows.iterator() if found is None or each.pk in found)
        activity.log(request.member, activity.Kind.EXPORTED, say("exported the activity log."))
        return attachment("stepmark-activity.csv", content)
    if wanted["q"]:
        page = paginate(request, activity.search(rows, wanted["q"]))
        page.object_list = rows.filter(pk__in=page.object_list)
    else:
        page = paginate(request, rows)
    return render(request, "teams/activity.html", {"page": page, "form": form})
