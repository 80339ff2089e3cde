"""Where a person is signed in, and ending that."""

import re
from functools import partial

from allauth.usersessions.models import UserSession
from django.db import transaction

from core.jobs.layer import tell
from core.teams.models import User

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


def logins_of(user: User) -> list[UserSession]:
    return sorted(UserSession.objects.purge_and_list(user), key=lambda each: each.created_at, reverse=True)


def end_logins(user: User, only: UserSession | None = None) -> None:
    for login in [only] if only else UserSession.objects.filter(user=user):
        login.end()
    recheck_sockets(user.pk)


def group_of(user_id: int) -> str:
    return f"user.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Each looks at its access again, and closes if that has ended."""
    transaction.on_commit(partial(tell, group_of(user_id), {"type": "access.changed"}))
