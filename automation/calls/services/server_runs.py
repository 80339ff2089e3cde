"""Queues a run for a browser on the server, takes its approval, and ends it."""

import uuid
from collections.abc import Mapping
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from automation.batches.models import Batch
from automation.batches.services import batches
from automation.calls.models import ServerRun
from automation.calls.services.arguments import read_arguments
from automation.runner.driver import fingerprint_of_approval
from automation.schedules.models import Schedule
from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict, Forbidden, Invalid, Refusal
from core.messages import say, say_count, sentences, series
from core.screen.urls import origin_of
from guidance.engine.observations import Pressed
from guidance.runs.models import Execution, RunFile
from guidance.runs.services import executions, files, permissions, results, starting
from guidance.runs.services.inputs import required_keys, slots_of
from infra.jobs.services import JobKind
from procedures.models import Procedure
from procedures.services.includes import expand_for, expand_steps
from teams import activity
from teams.models import Membership
from teams.notifications.services import mail

LAUNCH = JobKind("calls.launch")
Status = ServerRun.Status
Starter = Execution.Starter


def start(
    member: Membership,
    procedure: Procedure,
    *,
    starter: Starter = Starter.CALL,
    inputs: Mapping[str, object] | None = None,
    origin: str = "",
    approve: bool = False,
    key: str = "",
    **links: Any,
) -> ServerRun:
    """Queue a run, or return the one that this member has started with the same `key`."""
    request = fingerprint_of([procedure.pk, inputs or {}, origin, approve])
    request_id = f"call {fingerprint_of(key)}" if key else str(uuid.uuid4())
    own = ServerRun.objects.filter(team=member.team_id, execution__user=member.user_id)
    if earlier := own.filter(execution__request_id=request_id).first():
        return _same_request(earlier, request)
    origin = require_runnable(member, procedure, starter, origin)
    given = read_arguments(expand_steps(procedure.current), inputs or {})
    if (
        ServerRun.objects.filter(team=member.team_id, status=Status.QUEUED).count()
        >= limits.SERVER_RUNS_QUEUED
    ):
        raise Conflict(
            say_count(
                "{count} run is waiting for a browser. Try again later.",
                "{count} runs are waiting for a browser. Try again later.",
                limits.SERVER_RUNS_QUEUED,
            )
        )
    staged = [
        files.stage(member.team_id, name, ContentFile(data), key) for key, (name, data) in given.files.items()
    ]
    is_new = False
    try:
        with transaction.atomic():
            execution = starting.start(
                member,
                procedure.pk,
                request_id=request_id,
                origin=origin,
                inputs=given.texts,
                starter=starter,
            )
            fields = {"team_id": member.team_id, "request": request, "approves": approve, **links}
            run, is_new = ServerRun.objects.get_or_create(execution=execution, defaults=fields)
            if is_new:
                for each in staged:
                    each.execution = execution
                RunFile.objects.bulk_create(staged)
                LAUNCH.enqueue(run)
    finally:
        for each in () if is_new else staged:
            default_storage.delete(each.file.name or "")
    return _same_request(run, request)


def require_runnable(member: Membership, procedure: Procedure, starter: Starter, origin: str) -> str:
    """Refuse a run that may not or cannot be done on the server. Return the origin to do it on."""
    if not procedure.is_in_use:
        raise Conflict(say("Only a published procedure that is not archived can be run."), field="procedure")
    steps = expand_for(member, procedure.current)
    if starter != Starter.TOOL:
        permissions.require(
            member, permissions.FEATURES[starter], {each.site: None for each in steps if each.site}
        )
    elif refusal := permissions.tool_refusal(member.team_id, member.user_id, procedure.pk):
        raise Forbidden(refusal)
    if (site := procedure.site) is None or not any(each.site for each in steps):
        raise Conflict(say("It has no step that a browser can do."), field="procedure")
    # An owner has vouched for these. Any other address could be given a login that is not meant for it.
    known = [*site.exact_origins, *site.schedules.values_list("origin", flat=True)]
    if (chosen := origin_of(origin) if origin else next(iter(known), "")) not in known:
        addresses = series(dict.fromkeys(known)) or say("none")
        raise Invalid(say("The site’s addresses are: {addresses}.", addresses=addresses), field="origin")
    login, slots = login_for(procedure, chosen), slots_of(steps)
    for key in sorted(required_keys(steps) - set(login.secret_names if login else ())):
        if slots[key].kind == "secret":
            raise Conflict(
                say(
                    "It takes the secret “{key}”. "
                    "An owner can save that in the site’s schedule for {origin}.",
                    key=key,
                    origin=chosen,
                )
            )
    return chosen


def login_for(procedure: Procedure, origin: str) -> Schedule | None:
    """Return the schedule of checks that holds the saved login and the secrets for this origin."""
    return Schedule.objects.filter(site=procedure.site_id, origin=origin).first()


@transaction.atomic
def approve(member: Membership, run: ServerRun, approval: str) -> None:
    run.execution.lock()
    run.refresh_from_db(from_queryset=ServerRun.objects.select_for_update(), fields=["status", "approved"])
    if not ((asked := run.approval) and asked.id == approval):
        raise Conflict(say("The run is no longer waiting for this approval. Look again."), field="approval")
    if refusal := permissions.refusal_for(run.execution):
        raise Forbidden(refusal)
    run.status, run.approved = Status.QUEUED, fingerprint_of_approval(asked)
    run.save(update_fields=["status", "approved"])
    version = run.execution.version
    line = say("approved a run of “{title}”.", title=version.title)
    activity.log(member, activity.Kind.ACCESS, line, version.procedure)
    LAUNCH.cancel(run)
    LAUNCH.enqueue(run)


@transaction.atomic
def wait_for_approval(run: ServerRun) -> None:
    """Let the run wait without a browser. It has changed nothing yet, so a new one can begin it again."""
    if working(run).update(status=Status.ASKING, approved="", seen_at=timezone.now()):
        LAUNCH.schedule(run, limits.APPROVAL_HOURS * 3600)
        _notify(run, say("It is waiting for approval."))


def working(run: ServerRun) -> QuerySet[ServerRun]:
    """Return the run's row for as long as this attempt may drive it."""
    return ServerRun.objects.filter(pk=run.pk, attempt=run.attempt, status=Status.WORKING)


def end(run: ServerRun, reason: str = "") -> None:
    """End the run, and queue its batch's next row. Calling this again is harmless."""
    with transaction.atomic():
        run.execution.lock()
        if (
            not ServerRun.objects.filter(pk=run.pk)
            .exclude(status=Status.ENDED)
            .update(status=Status.ENDED, reason=reason)
        ):
            return
        if run.batch and run.execution.status == "running":
            batches.give_up_row(run.batch)
        executions.report(run.execution, Pressed(button="stop"))
        files.delete(run.execution.files.exclude(input=""))
        LAUNCH.cancel(run)
        if run.batch:
            _continue_batch(run, run.batch)
        elif run.schedule and reason:
            _notify(run, reason)


def queue_row(member: Membership, batch: Batch, **fields: Any) -> ServerRun | None:
    """Begin the batch's next row, and queue its run."""
    batches.advance(member, batch, batches.ON_SERVER)
    if not ((row := batches.open_row(batch)) and row.execution):
        return None
    run = ServerRun.objects.create(team_id=batch.team_id, execution=row.execution, batch=batch, **fields)
    LAUNCH.enqueue(run)
    return run


def stop_forbidden(team_id: uuid.UUID) -> None:
    """End the team's runs that have lost their permission, as by the stop switch."""
    for run in ServerRun.objects.filter(team=team_id).exclude(status=Status.ENDED):
        if refusal := refusal_for(run):
            executions.report(run.execution, Pressed(button="stop"))
            end(run, refusal)


def refusal_for(run: ServerRun) -> str | None:
    """Return why the run may not go on. A batch's row also needs its schedule's permission."""
    refusal, member = permissions.refusal_for(run.execution), member_of(run)
    if refusal or not (run.batch and member):
        return refusal
    return permissions.refusal(
        member, "schedules", {each.site: None for each in run.execution.steps if each.site}
    )


def member_of(run: ServerRun) -> Membership | None:
    members = Membership.objects.filter(team=run.team_id, user=run.execution.user_id, user__is_active=True)
    return members.select_related("user", "team").first()


def outcome_of(execution: Execution) -> results.RunOutcome:
    """Return a run's outcome. One on the server is not over until its downloads have been stored."""
    run: ServerRun | None = getattr(execution, "on_server", None)
    if run and run.approval:
        return "needs_approval"
    if run and run.status == Status.WORKING:
        return "running"
    outcome = results.outcome_of(execution)
    return "failed" if outcome == "verified" and run and run.reason else outcome


def _continue_batch(run: ServerRun, batch: Batch) -> None:
    member = member_of(run)
    try:
        # A person's approval of one row holds for the rows after it.
        approves = run.approves or bool(run.approved)
        is_over = not (member and queue_row(member, batch, schedule=run.schedule, approves=approves))
    except Refusal:
        return  # Someone has taken the batch into their own browser.
    if is_over and batch.rows.exclude(status__in=["done", "confirmed"]).exists():
        text = sentences(say("Not every row of “{name}” is done.", name=batch), batch.reason)
        _notify(run, text, batch.get_absolute_url())


def _same_request(run: ServerRun, request: str) -> ServerRun:
    if run.request != request:
        raise Conflict(say("This key was used for another request."), field="Idempotency-Key")
    return run


def _notify(run: ServerRun, text: str, path: str | None = None) -> None:
    if member := member_of(run):
        execution = run.execution
        mail.send(
            member, "run", path or execution.get_absolute_url(), title=execution.version.title, text=text
        )
