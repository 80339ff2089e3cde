"""Saves schedules, and queues their checks when they are due."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from automation.checks.models import Check
from automation.checks.services import checks
from automation.checks.services.procedure_checks import CheckConfig
from automation.runner.driver import secret_name
from automation.runner.headless import Setup
from automation.runner.logins import read_login
from automation.schedules.models import Schedule, Timing
from core import limits
from core.errors import Conflict, Invalid
from core.messages import say, say_count, series
from core.screen.bindings import Slot
from core.screen.urls import origin_of
from guidance.runs.models import Execution
from guidance.runs.services.inputs import slots_of
from guidance.runs.services.permissions import STOPPED
from infra import encryption
from infra.jobs.services import JobKind
from infra.outbound.addresses import allowed_addresses
from procedures.models import Procedure
from procedures.services.includes import expand_steps
from teams import activity
from teams.models import Membership, Site, Team

DUE = JobKind("schedules.check_if_due")
LAUNCH = JobKind("schedules.launch_check")


@transaction.atomic
def save_schedule(
    owner: Membership,
    schedule: Schedule | None,
    *,
    login: bytes | str | None = None,
    secrets: Mapping[str, str | None] | None = None,
    **fields: Any,
) -> Schedule:
    """Create or update a schedule. Omitted fields stay, and an empty login or secret is deleted."""
    owner.require_owner()
    rows = Schedule.objects.select_for_update()
    schedule = rows.get(pk=schedule.pk) if schedule else Schedule(team=owner.team)
    old_origin = schedule.origin
    secrets = {key.strip().lower(): each for key, each in (secrets or {}).items()}
    for name, value in fields.items():
        setattr(schedule, name, value)
    schedule.origin = _clean_origin(schedule.origin, schedule.site)
    if Schedule.objects.filter(site=schedule.site, origin=schedule.origin).exclude(pk=schedule.pk).exists():
        raise Conflict(
            say("“{site}” has a schedule for this address already.", site=schedule.site), field="origin"
        )
    if schedule.origin != old_origin and (kept := sorted(schedule.encrypted_secrets.keys() - secrets.keys())):
        words = say(
            "These were given for {origin}: {keys}. Give them again, or forget them.",
            origin=old_origin,
            keys=series(kept),
        )
        raise Invalid(words, field="secrets")
    if login is not None:
        schedule.encrypted_login = encryption.encrypt(read_login(login)) if login else ""
    encrypted = {key: each and encryption.encrypt(each) for key, each in secrets.items()}
    merged = schedule.encrypted_secrets | encrypted
    schedule.encrypted_secrets = {key: each for key, each in merged.items() if each}
    schedule.allowed = clean_patterns(schedule.allowed, field="allowed")
    _validate(schedule)
    schedule.next_at = next_time(schedule, timezone.now())
    line = _activity_line(schedule)
    schedule.save()
    schedule_next_job(DUE, schedule)
    activity.log(owner, activity.Kind.ACCESS, line)
    return schedule


@transaction.atomic
def delete_schedule(owner: Membership, schedule: Schedule) -> None:
    owner.require_owner()
    for check in schedule.checks.filter(finished_at=None):
        checks.stop(owner, check)
    checks.delete_checks(schedule.checks.all())
    line = say("ended the checks of “{site}” at {origin}.", site=schedule.site, origin=schedule.origin)
    activity.log(owner, activity.Kind.ACCESS, line)
    DUE.cancel(schedule)
    schedule.delete()


def check_now(member: Membership, schedule: Schedule) -> Check:
    member.require_editor()
    return _queue(schedule)


@transaction.atomic
def check_if_due(schedule_id: UUID) -> None:
    """Queue a check if one is due; a restarted server may call early. Missed times make one check."""
    schedule, now = Schedule.objects.select_for_update().filter(pk=schedule_id).first(), timezone.now()
    if schedule is None:
        return
    if schedule.next_at and schedule.next_at <= now:
        with suppress(Conflict):
            _queue(schedule)
        schedule.next_at = next_time(schedule, now)
        schedule.save(update_fields=["next_at"])
    schedule_next_job(DUE, schedule)


def stop_checks(team_id: UUID) -> None:
    """End the team's scheduled checks when all automation is stopped. Command-line checks go on."""
    for check in Check.objects.filter(team=team_id, finished_at=None).exclude(schedule=None):
        checks.end(check, STOPPED)


def next_time(schedule: Timing, after: datetime) -> datetime | None:
    if schedule.every == Schedule.Every.NEVER:
        return None
    local = timezone.localtime(after, timezone.get_default_timezone())
    if schedule.every == Schedule.Every.HOUR:
        start = local.replace(minute=schedule.at.minute, second=0, microsecond=0).astimezone(UTC)
        return start if start > after else start + timedelta(hours=1)
    days = (local.date() + timedelta(days=count) for count in range(8))
    due = (day for day in days if schedule.every == Schedule.Every.DAY or day.weekday() == 0)
    times = (datetime.combine(day, schedule.at, local.tzinfo).astimezone(UTC) for day in due)
    return next(each for each in times if each > after)


@transaction.atomic
def open_check(schedule: Schedule) -> tuple[Check, bool]:
    """Return the schedule's unfinished check, creating it if needed, and whether it is new."""
    if Team.objects.select_for_update(no_key=True).get(pk=schedule.team_id).automation_is_stopped:
        raise Conflict(STOPPED)
    facts = {"team_id": schedule.team_id, "origin": schedule.origin, "goes_through": schedule.goes_through}
    return schedule.checks.get_or_create(finished_at=None, defaults=facts)


def procedures_on(site: Site) -> QuerySet[Procedure]:
    return site.procedures.in_use().select_related("published").order_by("published__title")


def check_config(schedule: Schedule, server: str) -> CheckConfig:
    return CheckConfig(setup_for(schedule, server), schedule.inputs, schedule.allowed, is_scheduled=True)


def setup_for(schedule: Schedule, server: str) -> Setup:
    """Return the schedule's browser settings. None of them comes from the server's environment."""
    return Setup(
        server,
        Execution.Starter.CHECK,
        origin=schedule.origin,
        approves=schedule.goes_through,
        login=encryption.decrypt(schedule.encrypted_login) if schedule.encrypted_login else None,
        secrets={
            secret_name(key): encryption.decrypt(each) for key, each in schedule.encrypted_secrets.items()
        },
        step_seconds=schedule.step_seconds,
    )


def kinds_of_inputs(procedures: Sequence[Procedure]) -> dict[str, str]:
    """Return the inputs' kinds by key. An input that is a secret in any procedure counts as one."""
    slots: list[Slot] = []
    for procedure in procedures:
        with suppress(Conflict):  # Its own check will say why it cannot be run.
            slots += slots_of(expand_steps(procedure.current)).values()
    ordered = sorted(slots, key=lambda each: each.kind == "secret")
    return {key: each.kind for each in ordered for key in (*(each.former_keys or ()), each.key)}


def clean_patterns(entries: Sequence[str], *, field: str) -> list[str]:
    patterns = list(dict.fromkeys(filter(None, (each.strip("\ufeff \t\r\n") for each in entries))))
    if invalid := next((each for each in patterns if not each.startswith(("/", "*", "http", "ws"))), None):
        raise Invalid(
            say("“{pattern}” is neither a path such as /api/search* nor a whole address.", pattern=invalid),
            field=field,
        )
    return patterns


@transaction.atomic
def _queue(schedule: Schedule) -> Check:
    check, is_new = open_check(schedule)
    if is_new:
        LAUNCH.enqueue(check)
    return check


def schedule_next_job(kind: JobKind, schedule: Timing) -> None:
    kind.cancel(schedule)
    if schedule.next_at:
        kind.schedule(schedule, (schedule.next_at - timezone.now()).total_seconds())


def _activity_line(schedule: Schedule) -> str:
    where, is_new = {"site": schedule.site, "origin": schedule.origin}, schedule._state.adding
    if is_new and schedule.goes_through:
        return say("scheduled checks that change data of “{site}” at {origin}.", **where)
    if is_new:
        return say("scheduled checks of “{site}” at {origin}.", **where)
    if schedule.goes_through:
        return say("changed the schedule of checks that change data of “{site}” at {origin}.", **where)
    return say("changed the schedule of checks of “{site}” at {origin}.", **where)


def _clean_origin(given: str, site: Site) -> str:
    given = given.strip() or next(iter(site.exact_origins), "")
    origin = origin_of(given if "://" in given else f"https://{given}")
    if not origin or "*" in origin:
        raise Invalid(say("Give an address such as https://staging.example.com."), field="origin")
    # A host name may resolve to anything by the time of a check, so only the egress proxy can judge it.
    with suppress(ValueError):
        allowed_addresses(str(ip_address(urlsplit(origin).hostname or "")), "CHECK_NETWORKS", field="origin")
    return origin


def _validate(schedule: Schedule) -> None:
    lists = {"inputs": schedule.inputs, "secrets": schedule.encrypted_secrets, "allowed": schedule.allowed}
    for name, entries in lists.items():
        if len(entries) > limits.SCHEDULE_ENTRIES:
            raise Invalid(say("Give at most {most}.", most=limits.SCHEDULE_ENTRIES), field=name)
    if schedule.step_seconds not in (seconds := limits.CHECK_STEP_SECONDS):
        raise Invalid(
            say_count(
                "Give between {least} and {count} second.",
                "Give between {least} and {count} seconds.",
                seconds[-1],
                least=seconds[0],
            ),
            field="step_seconds",
        )
    kinds = kinds_of_inputs(list(procedures_on(schedule.site))) if schedule.inputs else {}
    for key in schedule.inputs:
        if kinds.get(key) == "secret":
            raise Invalid(
                say("“{key}” is a secret. Put it under Secrets to keep it hidden.", key=key), field="inputs"
            )
        if kinds.get(key) != "text":
            keys = series(each for each in kinds if kinds[each] == "text") or say("none")
            message = say(
                "No procedure of the site takes a text “{key}”. They take: {keys}.", key=key, keys=keys
            )
            raise Invalid(message, field="inputs")
