"""Lists and ends a person's browser sessions."""

import re
from collections.abc import Iterable
from functools import partial
from uuid import UUID

from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from infra.channel_layer import broadcast
from teams.models import User

# The first match wins, since most user agents name several browsers and systems.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
SYSTEMS = {
    "Android": "Android",
    "iPhone|iPad": "iOS",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "macOS",
    "Linux": "Linux",
}


def describe_browser(user_agent: str) -> str:
    browser, system = (
        next((name for mark, name in names.items() if re.search(mark, user_agent)), "")
        for names in (BROWSERS, SYSTEMS)
    )
    if not browser:
        return _("A browser on {system}").format(system=system) if system else _("A browser")
    return _("{browser} on {system}").format(browser=browser, system=system) if system else browser


def active_logins(user: User) -> QuerySet[UserSession]:
    live = Session.objects.filter(expire_date__gt=timezone.now()).values("pk")
    logins: QuerySet[UserSession] = UserSession.objects.filter(user=user, session_key__in=live)
    return logins.order_by("-created_at")


def end_logins(user: User, only: Iterable[UserSession] | None = None) -> None:
    for login in UserSession.objects.filter(user=user) if only is None else only:
        login.end()
    recheck_sockets(user.pk)


def channel_group(user_id: int) -> str:
    return f"user.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Make the user's sockets verify their access after the commit, and close if it has ended."""
    transaction.on_commit(partial(broadcast, channel_group(user_id), {"type": "access.changed"}))


def team_channel_group(team_id: UUID) -> str:
    return f"team.{team_id}"


def recheck_team_sockets(team_id: UUID) -> None:
    transaction.on_commit(partial(broadcast, team_channel_group(team_id), {"type": "access.changed"}))
