from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from core.teams.models import Membership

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
        request.memberships = memberships  # type: ignore[attr-defined]
        request.member = next(iter(chosen or memberships), None)  # type: ignore[attr-defined]
        return self.get_response(request)
