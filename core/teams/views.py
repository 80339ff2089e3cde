from typing import Any
from uuid import UUID

from allauth.account.views import LoginView
from django.conf import settings
from django.contrib import auth, messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from core.portal.forms import refusals_shown_in
from core.teams import links, people, sites, tokens
from core.teams.access import MemberRequest, get_visible, member_required
from core.teams.forms import InvitationForm, PasswordForm, PrivacyForm, SetupForm, SiteForm, TokenForm
from core.teams.middleware import SESSION_TEAM
from core.teams.models import Membership, Role, Site, Token, User

form_view = require_http_methods(["GET", "HEAD", "POST"])


class SignIn(LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        form = kwargs.get("form") or self.get_form()
        form.fields["login"].label, form.fields["password"].help_text = "E-mail address", ""
        return {"form": form, "needs_setup": links.needs_setup()}


@form_view
@never_cache
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(secret)
    if link.user and link.purpose == links.Purpose.SIGN_IN:
        links.spend(link)
        return _enter(request, link.user)
    form = (PasswordForm if link.user else SetupForm)(request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            return _enter(request, people.accept_link(link, **form.cleaned_data))
    return render(request, "teams/welcome.html", {"form": form, "invited": link.user})


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    return redirect(settings.LOGIN_REDIRECT_URL)


@require_POST
@member_required
def switch_team(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(Membership, team=pk, user=request.member.user)
    request.session[SESSION_TEAM] = str(member.team_id)
    return redirect(settings.LOGIN_REDIRECT_URL)


@form_view
@never_cache
@member_required
def member_list(request: MemberRequest) -> HttpResponse:
    form, invited, link = InvitationForm(request.POST or None), None, None
    if request.method == "POST":
        request.member.require_owner()
    if form.is_valid():
        with refusals_shown_in(form):
            invited, path = people.invite(request.member, **form.cleaned_data)
            form, link = InvitationForm(), path and request.build_absolute_uri(path)
    members = Membership.objects.visible_to(request.member).select_related("user")
    context = {"members": members, "roles": Role, "form": form, "invited": invited, "link": link}
    return render(request, "teams/people.html", context)


@require_POST
@member_required
def member_role(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    people.change_role(request.member, member, request.POST.get("role", ""))
    messages.success(request, f"Changed the role of {member.user}.")
    return redirect("teams:people")


@require_POST
@member_required
def member_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    people.remove_member(request.member, member)
    messages.success(request, f"Removed {member.user} from the team.")
    return redirect("teams:people")


@form_view
@never_cache
@member_required
def token_list(request: MemberRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        form, secret = TokenForm(), tokens.create_token(request.member, form.cleaned_data["name"])
    context = {"tokens": Token.objects.visible_to(request.member), "form": form, "secret": secret}
    return render(request, "teams/tokens.html", context)


@require_POST
@member_required
def token_revoke(request: MemberRequest, pk: UUID) -> HttpResponse:
    token = get_visible(Token, request.member, pk=pk)
    token.delete()
    messages.success(request, f"Revoked “{token}”.")
    return redirect("teams:tokens")


@member_required
def site_list(request: MemberRequest) -> HttpResponse:
    return render(request, "teams/sites.html", {"sites": Site.objects.visible_to(request.member)})


@form_view
@member_required
def site_edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    site = get_visible(Site, request.member, pk=pk) if pk else None
    request.member.require_editor()
    form = SiteForm(
        request.POST or None, initial={"name": site.name, "origins": site.origins} if site else {}
    )
    if form.is_valid():
        with refusals_shown_in(form):
            site = sites.save_site(request.member, site, **form.cleaned_data)
            messages.success(request, f"Saved “{site}”.")
            return redirect("teams:sites")
    return render(request, "teams/site_form.html", {"form": form, "site": site})


@form_view
@member_required
def site_privacy(request: MemberRequest, pk: UUID) -> HttpResponse:
    site = get_visible(Site, request.member, pk=pk)
    request.member.require_owner()
    form = PrivacyForm(request.POST or None, initial=model_to_dict(site))
    if form.is_valid():
        with refusals_shown_in(form):
            sites.set_privacy(request.member, site, **form.cleaned_data)
            messages.success(request, f"Saved the privacy rules of “{site}”.")
            return redirect("teams:sites")
    return render(request, "teams/site_privacy.html", {"form": form, "site": site})


@require_POST
@member_required
def site_delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    sites.delete_site(request.member, get_visible(Site, request.member, pk=pk))
    return redirect("teams:sites")
