"""Where a person is signed in, and ending that."""

import re
from collections.abc import Iterable
from functools import partial

from allauth.usersessions.models import UserSession
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from infra.channel_layer import broadcast
from teams.models import User

# The first of each that a user agent names. Most name several.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
SYSTEMS = {
    "Android": "Android",
    "iPhone|iPad": "iOS",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "macOS",
    "Linux": "Linux",
}


def name_of(user_agent: str) -> str:
    browser, system = (
        next((name for mark, name in names.items() if re.search(mark, user_agent)), "")
        for names in (BROWSERS, SYSTEMS)
    )
    return " on ".join(filter(None, [browser or "A browser", system]))


def logins_of(user: User) -> QuerySet[UserSession]:
    live = Session.objects.filter(expire_date__gt=timezone.now()).values("pk")
    logins: QuerySet[UserSession] = UserSession.objects.filter(user=user, session_key__in=live)
    return logins.order_by("-created_at")


def end_logins(user: User, only: Iterable[UserSession] | None = None) -> None:
    for login in UserSession.objects.filter(user=user) if only is None else only:
        login.end()
    recheck_sockets(user.pk)


def group_of(user_id: int) -> str:
    return f"user.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Each looks at its access again, and closes if that has ended."""
    transaction.on_commit(partial(broadcast, group_of(user_id), {"type": "access.changed"}))
