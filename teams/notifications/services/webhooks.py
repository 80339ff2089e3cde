"""Sends a team's webhooks, signed as the Standard Webhooks specification says."""

import base64
import hmac
import json
import secrets
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core import limits
from core.errors import Invalid
from core.messages import say
from infra.encryption import encrypt
from infra.jobs.services import JobKind
from infra.models import TeamOwned
from infra.outbound import posting
from infra.outbound.addresses import Unreachable
from infra.prepared import prepared
from teams import activity
from teams.models import Membership, Role
from teams.notifications.models import Delivery, Event, Webhook
from teams.notifications.services import mail

DELIVER = JobKind("outbound.deliver")
PREFIX = "whsec_"


def add_webhook(owner: Membership, *, url: str, events: Sequence[str]) -> Webhook:
    owner.require_owner()
    try:
        posting.webhook_addresses(url)
    except Unreachable as cause:
        raise Invalid(cause.message, field="url") from None
    secret = encrypt(PREFIX + base64.b64encode(secrets.token_bytes(32)).decode())
    activity.log(owner, activity.Kind.ACCESS, say("added a webhook to {host}.", host=urlsplit(url).hostname))
    return Webhook.objects.create(team=owner.team, url=url, events=list(events), encrypted_secret=secret)


@transaction.atomic
def remove_webhook(owner: Membership, webhook: Webhook) -> None:
    owner.require_owner()
    activity.log(owner, activity.Kind.ACCESS, say("removed a webhook to {host}.", host=webhook.host))
    webhook.delete()


def is_subscribed(team_id: UUID, event: Event) -> bool:
    return any(event in events for (events,) in _subscriptions(team_id))


@prepared
def _subscriptions(team_id: UUID) -> QuerySet[Webhook, tuple[list[str]]]:
    return Webhook.objects.filter(team=team_id).values_list("events")


def queue_event(event: Event, about: TeamOwned, data: dict[str, Any]) -> None:
    """Queue a delivery to each subscribed webhook. Call it in the event's transaction, so both commit."""
    for webhook in Webhook.objects.filter(team=about.team_id):
        if event in webhook.events:
            _queue(webhook, event, data, about.pk)


def send_test(owner: Membership, webhook: Webhook) -> None:
    owner.require_owner()
    _queue(webhook, "test", {})


@transaction.atomic
def send_again(owner: Membership, delivery: Delivery) -> None:
    owner.require_owner()
    DELIVER.cancel(delivery)
    Delivery.objects.filter(pk=delivery.pk).update(status=Delivery.Status.WAITING, attempts=0)
    DELIVER.enqueue(delivery)


def deliver(delivery_id: UUID) -> None:
    waiting = Delivery.objects.filter(pk=delivery_id, status=Delivery.Status.WAITING)
    if (delivery := waiting.select_related("webhook").first()) is None:
        return
    outcome: str
    try:
        code, answer = posting.post(delivery.webhook.url, *_sign(delivery))
        succeeded, outcome = 200 <= code < 300, say("It answered {status}.", status=code)
    except (Unreachable, Invalid) as cause:
        succeeded, outcome, answer = False, cause.message, ""
    waits = () if succeeded else limits.WEBHOOK_WAITS[delivery.attempts :]
    end = Delivery.Status.DELIVERED if succeeded else Delivery.Status.FAILED
    with transaction.atomic():
        status = delivery.status if waits else end
        waiting.update(attempts=delivery.attempts + 1, outcome=outcome, answer=answer, status=status)
        if succeeded:
            Webhook.objects.filter(pk=delivery.webhook_id, failing_since__isnull=False).update(
                failing_since=None
            )
        elif delivery.attempts + 1 >= limits.WEBHOOK_FAILING_ATTEMPTS:
            _report_failing(delivery, outcome)
        if waits:
            DELIVER.schedule(delivery, waits[0])
        ended = delivery.webhook.deliveries.exclude(status=Delivery.Status.WAITING)
        oldest = list(ended.values_list("pk", flat=True)[limits.DELIVERIES_KEPT :])
        Delivery.objects.filter(pk__in=oldest).delete()


def _report_failing(delivery: Delivery, outcome: str) -> None:
    """Tell the owners once. If a later delivery has arrived, the receiver works and refuses only this one."""
    webhook = delivery.webhook
    if webhook.deliveries.filter(
        status=Delivery.Status.DELIVERED, created_at__gt=delivery.created_at
    ).exists():
        return
    if Webhook.objects.filter(pk=webhook.pk, failing_since=None).update(failing_since=delivery.created_at):
        for owner in Membership.objects.filter(team=webhook.team_id, role=Role.OWNER):
            mail.send(owner, "webhook", webhook.get_absolute_url(), host=webhook.host, outcome=outcome)


def _queue(webhook: Webhook, event: str, data: dict[str, Any], about: UUID | None = None) -> None:
    DELIVER.enqueue(webhook.deliveries.create(team_id=webhook.team_id, event=event, data=data, subject=about))


def _sign(delivery: Delivery) -> tuple[bytes, dict[str, str]]:
    body, now = json.dumps(delivery.payload), str(int(time.time()))
    key = base64.b64decode(delivery.webhook.secret.removeprefix(PREFIX))
    signature = hmac.digest(key, f"{delivery.pk}.{now}.{body}".encode(), "sha256")
    return body.encode(), {
        "Content-Type": "application/json",
        "User-Agent": "Stepmark",
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
