"""Links that work once: to create the first owner, to choose a password, to enter the demo."""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.urls import reverse
from django.utils import timezone

from core import limits
from core.errors import NotFound
from core.messages import say
from teams.models import Membership, OneTimeLink, Role, User
from teams.services.tokens import hash_secret

Purpose = OneTimeLink.Purpose
EXPIRED = say("This link has been used or has expired. Ask whoever sent it for a new one.")


def create_link(purpose: Purpose, user: User | None = None) -> str:
    """Create a link, and return its path."""
    secret = secrets.token_urlsafe(32)
    minutes = limits.RESET_MINUTES if purpose == Purpose.RESET else limits.LINK_DAYS * 24 * 60
    expires_at = timezone.now() + timedelta(minutes=minutes)
    OneTimeLink.objects.create(digest=hash_secret(secret), purpose=purpose, user=user, expires_at=expires_at)
    return reverse("teams:welcome", args=[secret])


def needs_setup() -> bool:
    owners = Membership.objects.filter(role=Role.OWNER)
    joined = owners.exclude(user__password__startswith=UNUSABLE_PASSWORD_PREFIX, user__last_login=None)
    return not joined.exists()


def create_setup_link() -> str | None:
    """Return the path of a new link that creates an owner, or None if an owner can already sign in."""
    return create_link(Purpose.SETUP) if needs_setup() else None


def find_link(secret: str) -> OneTimeLink:
    link = OneTimeLink.objects.filter(digest=hash_secret(secret), expires_at__gt=timezone.now()).first()
    if link is None or (link.purpose == Purpose.SETUP and not needs_setup()):
        raise NotFound(EXPIRED)
    return link


def consume(link: OneTimeLink) -> None:
    """Delete the link and the user's other links. Of two requests that race, one is refused."""
    deleted, _ = OneTimeLink.objects.filter(user=link.user).delete()
    if not deleted:
        raise NotFound(EXPIRED)
