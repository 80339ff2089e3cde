"""API tokens. Only a hash is stored, so a token can be shown once and never again."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.messages import say
from infra.prepared import prepared
from teams import activity
from teams.models import Membership, Token
from teams.services import logins

PREFIX = "stepmark_"
# Storing every use would turn each read into a write.
LAST_USED_INTERVAL = timedelta(minutes=5)


def hash_secret(secret: str) -> str:
    """Return the secret's SHA-256. It has 256 random bits, so it needs no salt or slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(
    member: Membership, name: str, *, is_read_only: bool = False, is_for_scim: bool = False
) -> str:
    secret, scope = (
        PREFIX + secrets.token_urlsafe(32),
        {"is_read_only": is_read_only, "is_for_scim": is_for_scim},
    )
    if is_for_scim:
        member.require_owner()
        line = say("got the SCIM token “{name}”.", name=name)
    elif is_read_only:
        line = say("got the read-only token “{name}”.", name=name)
    else:
        line = say("got the token “{name}”.", name=name)
    member.tokens.create(team=member.team, name=name, digest=hash_secret(secret), **scope)
    activity.log(member, activity.Kind.ACCESS, line)
    return secret


@contextmanager
def temporary_token(member: Membership, name: str) -> Iterator[str]:
    """Yield a token for a command's own browser, then delete it. Nobody sees it, so it is not logged."""
    secret = PREFIX + secrets.token_urlsafe(32)
    token = member.tokens.create(team=member.team, name=name, digest=hash_secret(secret))
    try:
        yield secret
    finally:
        token.delete()


@transaction.atomic
def revoke(member: Membership, token: Token) -> None:
    holder = token.membership.user
    if holder == member.user:
        line = say("revoked their token “{name}”.", name=token)
    else:
        line = say("revoked {email}’s token “{name}”.", email=holder.email, name=token)
    activity.log(member, activity.Kind.ACCESS, line)
    token.delete()
    logins.recheck_sockets(holder.pk)


def bearer_token(header: str) -> str | None:
    scheme, _, secret = header.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def find_token(secret: str, *, for_scim: bool = False) -> Token | None:
    token = next(iter(_tokens_with_members(hash_secret(secret))), None)
    if token is None or (token.is_for_scim and not for_scim):
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USED_INTERVAL:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def is_valid_token(secret: str) -> bool:
    """Whether the token exists and its user is active. This is much quicker than `find_token`."""
    return bool(_valid_digests(hash_secret(secret)))


@prepared
def _valid_digests(digest: str) -> QuerySet[Token, tuple[str]]:
    return _valid_tokens(digest).values_list("digest")


@prepared
def _tokens_with_members(digest: str) -> QuerySet[Token]:
    return _valid_tokens(digest).select_related("membership__user", "membership__team")


def _valid_tokens(digest: str) -> QuerySet[Token]:
    return Token.objects.filter(
        digest=digest, membership__is_active=True, membership__user__is_active=True
    ).order_by()
