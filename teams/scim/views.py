import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from core.documents import read_json
from core.errors import Forbidden, RateLimited, Refusal, Unauthorized
from infra.api.throttling import MINUTE, is_within_rate
from infra.web.views import form_view
from teams.access import MemberRequest, member_required
from teams.forms import ScimTokenForm
from teams.models import Group, Team, Token
from teams.scim.dialects import standard_body, standard_filter
from teams.scim.models import ScimUser
from teams.services import tokens

NEW_TOKEN = "new_scim_token"


@csrf_exempt
def endpoint(request: HttpRequest, path: str = "") -> HttpResponse:
    # Their import takes half a second, which every command would pay.
    from scim2_server.requests import ScimRequest

    from teams.scim import server

    try:
        team, base = _authenticate(request, path), request.build_absolute_uri(reverse("scim:root"))
        has_body = request.body and request.method in ("POST", "PUT", "PATCH")
        body = json.dumps(standard_body(read_json(request.body))).encode() if has_body else b""
        query = {
            key: standard_filter(each) if key == "filter" else each
            for key, each in request.GET.dict().items()
        }
        sent = ScimRequest(request.method or "", base, f"/{path}", query, request.headers, body)
        answer = server.answer(team, sent)
    except Refusal as refusal:
        answer = server.refuse(refusal)
    if answer.status == RateLimited.status:
        answer.headers["Retry-After"] = str(MINUTE)
    content = "" if answer.body is None else json.dumps(answer.body)
    return HttpResponse(content, status=answer.status, headers=answer.headers)


def _authenticate(request: HttpRequest, path: str) -> Team:
    secret = tokens.bearer_token(request.headers.get("Authorization", ""))
    if not (secret and (token := tokens.find_token(secret, for_scim=True))):
        raise Unauthorized("Send a token that an owner has made under Settings > Provisioning.")
    if not token.membership.is_owner:
        raise Forbidden("Whoever made this token is not an owner of the team.")
    if token.is_read_only and request.method != "GET" and not path.endswith(".search"):
        raise Forbidden("This token may only read.")
    if not is_within_rate(token.pk):
        raise RateLimited("This token has made too many requests. Try again in a minute.")
    return token.membership.team


@form_view
@member_required
def provisioning(request: MemberRequest) -> HttpResponse:
    request.member.require_owner()
    form = ScimTokenForm(request.POST or None)
    if form.is_valid():
        request.session[NEW_TOKEN] = tokens.create_token(
            request.member, is_for_scim=True, **form.cleaned_data
        )
        return redirect("scim:provisioning")
    team = request.member.team_id
    context = {
        "form": form,
        "address": request.build_absolute_uri(reverse("scim:root")).rstrip("/"),
        "secret": request.session.pop(NEW_TOKEN, None),
        "tokens": Token.objects.visible_to(request.member).filter(is_for_scim=True),
        "people": ScimUser.objects.filter(team=team, membership__is_active=True).count(),
        "groups": Group.objects.filter(team=team, source=Group.Source.SCIM).count(),
    }
    return render(request, "teams/provisioning.html", context)
