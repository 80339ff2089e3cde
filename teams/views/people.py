from uuid import UUID

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from infra.languages import words
from infra.web.forms import refusals_shown_in, require_valid
from infra.web.views import form_view, next_url, paginate
from teams.access import MemberRequest, get_visible, member_required
from teams.forms import InvitationForm, PeopleFilter, TokenForm
from teams.middleware import choose_team
from teams.models import ROLE_NAMES, Membership, Role, Token
from teams.services import invitations, people, tokens

# Session keys for secrets that the next page shows once. The session is stored encrypted.
NEW_INVITATION, NEW_RESET_LINK, NEW_TOKEN = "new_invitation", "new_reset_link", "new_token"


@require_POST
@login_required
def switch_team(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(Membership, team=pk, user=request.user)
    return choose_team(redirect(next_url(request, settings.LOGIN_REDIRECT_URL)), member.team_id)


@form_view
@member_required
def member_list(request: MemberRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if request.method == "POST":
        request.member.require_owner()
    if form.is_valid():
        with refusals_shown_in(form):
            invited, path = invitations.invite(request.member, **form.cleaned_data)
            link = path and request.build_absolute_uri(path)
            invitation = {"email": invited.user.email, "role": words(ROLE_NAMES[invited.role]), "link": link}
            request.session[NEW_INVITATION] = invitation
            return redirect("teams:people")
    search = PeopleFilter(request.GET)
    if not request.member.is_owner:
        del search.fields["deactivated"]
    wanted = require_valid(search)
    members = Membership.with_deactivated.visible_to(request.member).filter(
        is_active=not wanted.get("deactivated")
    )
    members = members.filter(Q(user__name__icontains=wanted["q"]) | Q(user__email__icontains=wanted["q"]))
    has_second_factor = Exists(Authenticator.objects.filter(user=OuterRef("user")))
    context = {
        "page": paginate(
            request, members.select_related("user").annotate(has_second_factor=has_second_factor)
        ),
        "search": search,
        "reset": request.session.pop(NEW_RESET_LINK, None),
        "roles": Role,
        "form": form,
        "invited": request.session.pop(NEW_INVITATION, None),
        "was_mailed": settings.SENDS_MAIL,
    }
    return render(request, "teams/people.html", context)


@require_POST
@member_required
def member_role(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    people.change_role(request.member, member, request.POST.get("role", ""))
    messages.success(request, _("Changed the role of {person}.").format(person=member.user))
    return redirect("teams:people")


@require_POST
@member_required
def member_remove(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    people.remove_member(request.member, member)
    messages.success(request, _("Removed {person} from the team.").format(person=member.user))
    return redirect("teams:people")


@require_POST
@member_required
def member_reactivate(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(Membership.with_deactivated.visible_to(request.member), pk=pk)
    request.member.require_owner()
    people.reactivate(member, request.member.user)
    messages.success(request, _("{person} can sign in again.").format(person=member.user))
    return redirect("teams:people")


@require_POST
@member_required
def member_reset_link(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    link = request.build_absolute_uri(people.create_reset_link(request.member, member))
    request.session[NEW_RESET_LINK] = {"email": member.user.email, "link": link}
    return redirect("teams:people")


@form_view
@member_required
def token_list(request: MemberRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        request.session[NEW_TOKEN] = tokens.create_token(request.member, **form.cleaned_data)
        return redirect("teams:tokens")
    secret = request.session.pop(NEW_TOKEN, None)
    context = {"tokens": request.member.tokens.all(), "form": form, "secret": secret}
    return render(request, "teams/tokens.html", context)


@member_required
def member_tokens(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_visible(Membership, request.member, pk=pk)
    request.member.require_owner()
    return render(request, "teams/member_tokens.html", {"member": member, "tokens": member.tokens.all()})


@require_POST
@member_required
def token_revoke(request: MemberRequest, pk: UUID) -> HttpResponse:
    token = get_visible(Token, request.member, pk=pk)
    tokens.revoke(request.member, token)
    messages.success(request, _("Revoked “{name}”.").format(name=token))
    return redirect(next_url(request, reverse("teams:tokens")))
