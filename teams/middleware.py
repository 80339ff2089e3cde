from collections.abc import Callable
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from core.errors import Conflict, Forbidden
from core.messages import say
from teams.models import Membership
from teams.services.sso import signed_in_by_sso

# Forms send this field, and scripts this header, with the team that their page showed.
TEAM_FIELD, TEAM_HEADER = "_team", "X-Stepmark-Team"
# The team for requests with neither. A page's script sets it when the person switches to that tab.
TEAM_COOKIE = "stepmark_team"
YEAR = 365 * 24 * 3600


class SsoRequired(Forbidden):
    pass


def attach_membership(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Set `request.member` to the membership of the request's team, or `request.refusal` to why not."""

    def middleware(request: HttpRequest) -> HttpResponse:
        memberships, named = [], None
        if request.user.is_authenticated:
            memberships = list(Membership.objects.filter(user=request.user).select_related("team", "user"))
            named = request.headers.get(TEAM_HEADER) or form_field(request, TEAM_FIELD)
        member = refusal = None
        try:
            member = _choose_member(request, memberships, named)
        except (Conflict, Forbidden) as error:
            refusal = error
        vars(request).update(memberships=memberships, member=member, refusal=refusal)
        response = respond(request)
        # Switch to the form's team, so that the page to which it redirects shows that team.
        if member and form_field(request, TEAM_FIELD) and TEAM_COOKIE not in response.cookies:
            choose_team(response, member.team_id)
        return response

    return middleware


def form_field(request: HttpRequest, name: str) -> str | None:
    """Read a field of the portal's forms, leaving the body of an API request unread."""
    return None if request.path.startswith(("/api/", "/scim/")) else request.POST.get(name)


def choose_team(response: HttpResponse, team_id: UUID) -> HttpResponse:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(TEAM_COOKIE, str(team_id), max_age=YEAR, secure=secure, samesite="Lax")
    return response


def _choose_member(request: HttpRequest, memberships: list[Membership], named: str | None) -> Membership:
    by_team = {str(each.team_id): each for each in memberships}
    if not memberships:
        raise Forbidden(say("You are not in a team. Ask an owner to add you."))
    if named and named not in by_team:
        raise Forbidden(say("This page is of a team that you are not in."))
    if not named and request.method == "POST" and len(memberships) > 1:
        raise Conflict(say("The page did not say which team it is for. Reload it and try again."))
    member = by_team.get(named or request.COOKIES.get(TEAM_COOKIE, ""), memberships[0])
    if member.team.is_sso_only and not signed_in_by_sso(request):
        raise SsoRequired(say("This team signs in only with {provider}.", provider=settings.OIDC_NAME))
    return member
