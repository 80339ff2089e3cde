from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from core.teams.models import Membership
from core.teams.sso import signed_in_by_sso

SESSION_TEAM = "team"


class MembershipMiddleware:
    """Sets `request.member`: the signed-in user's membership of the team that they are working in."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        memberships = []
        if request.user.is_authenticated:
            memberships = list(Membership.objects.filter(user=request.user).select_related("team", "user"))
        chosen = [each for each in memberships if str(each.team_id) == request.session.get(SESSION_TEAM)]
        member = next(iter(chosen or memberships), None)
        is_barred = member and member.team.is_sso_only and not signed_in_by_sso(request)
        request.memberships = memberships  # type: ignore[attr-defined]
        request.member = None if is_barred else member  # type: ignore[attr-defined]
        return self.get_response(request)
