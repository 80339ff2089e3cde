"""Locks that let only one run at a time act in a browser."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import limits
from core.errors import Conflict
from core.messages import say
from core.protocol.run_view import RunView
from guidance.runs.models import BrowserLock
from infra.prepared import prepared
from teams.models import Membership


@transaction.atomic
def acquire(member: Membership, browser: str, holder: UUID) -> None:
    fields = {"team_id": member.team_id, "holder": holder, "busy_until": _expiry()}
    lock, _ = BrowserLock.objects.select_for_update().get_or_create(
        user_id=member.user_id, browser=browser, defaults=fields
    )
    if lock.holder != holder and lock.busy_until > timezone.now():
        raise Conflict(say("Another run is working in this browser. Stop it first."))
    BrowserLock.objects.filter(pk=lock.pk).update(**fields)


def renew(holder: UUID) -> None:
    BrowserLock.objects.filter(holder=holder).update(busy_until=_expiry())


def release(holder: UUID) -> None:
    BrowserLock.objects.filter(holder=holder).delete()


def is_held(browser: str | None, holder: UUID) -> bool:
    return (browser or "",) in _browsers_of(holder)


@prepared
def _browsers_of(holder: UUID) -> QuerySet[BrowserLock, tuple[str]]:
    return BrowserLock.objects.filter(holder=holder).values_list("browser")


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=limits.LOCK_SECONDS)


def restrict_view(browser: str | None, view: RunView, *, holder: UUID) -> RunView:
    """Return the view without its act, unless this browser holds the lock. Any browser may watch."""
    if view.pilot and view.pilot.act and not is_held(browser, holder):
        return view.replace(pilot=view.pilot.replace(act=None))
    return view
