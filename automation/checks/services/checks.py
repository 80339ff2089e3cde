"""Runs a check, records its results and notifies the team."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from automation.checks.models import Check, CheckResult, Verdict
from automation.checks.services.procedure_checks import CheckConfig, CheckOutcome, check_procedure
from automation.checks.services.verdicts import Judgement
from core import limits
from core.errors import Conflict
from core.messages import say, say_count, sentences
from guidance.engine.observations import Pressed
from guidance.repairs.models import Confirmation
from guidance.runs.models import Execution
from guidance.runs.services import executions
from infra.languages import words
from procedures.models import Procedure
from procedures.services.publishing import webhook_payload
from teams.languages import speaking_to
from teams.models import Membership, Role, Token
from teams.notifications.models import Event
from teams.notifications.services import mail, webhooks

logger = logging.getLogger(__name__)

INTERRUPTED = say("It was interrupted.")
OVERDUE = say_count(
    "It took longer than {count} hour.", "It took longer than {count} hours.", limits.CHECK_HOURS
)


def run_check(check: Check, procedures: Sequence[Procedure], config: CheckConfig) -> Iterator[CheckResult]:
    """Check each procedure and yield its result. A failure in one does not affect the others."""
    results = _begin(check, procedures)
    problem: str = INTERRUPTED
    try:
        for result in results:
            began = time.monotonic()
            outcome = _check_safely(result, config)
            if not _record(result, outcome, time.monotonic() - began):
                return
            yield result
        problem = ""
    finally:
        end(check, problem)


@transaction.atomic
def _begin(check: Check, procedures: Sequence[Procedure]) -> list[CheckResult]:
    if not Check.objects.filter(pk=check.pk, status=Check.Status.WAITING).update(status=Check.Status.RUNNING):
        raise Conflict(say("This check is under way already, or has been stopped."))
    end_overdue(Check.objects.filter(team=check.team_id).exclude(pk=check.pk))
    return CheckResult.objects.bulk_create(
        CheckResult(team_id=check.team_id, part_of=check, position=position, procedure=procedure)
        for position, procedure in enumerate(procedures)
    )


def _check_safely(result: CheckResult, config: CheckConfig) -> CheckOutcome:
    from playwright.sync_api import Error

    procedure = Procedure.objects.in_use().filter(pk=result.procedure_id).first()
    if procedure is None:
        return CheckOutcome(Judgement(Verdict.SKIPPED, say("It has been archived or deleted.")))
    try:
        return check_procedure(procedure, config, partial(_attach, result))
    except Error as error:
        reason = sentences(say("The browser failed."), error.message.splitlines()[0])
        return CheckOutcome(Judgement(Verdict.UNCHECKED, reason))
    except Exception:
        logger.exception("The check of procedure %s failed", procedure.pk)
        return CheckOutcome(Judgement(Verdict.UNCHECKED, say("Stepmark itself failed. Its log says why.")))


@transaction.atomic
def _attach(result: CheckResult, execution: Execution) -> None:
    """Link the run to the result, so that ending the check stops it. Discard the run of a first try."""
    if not _is_running(result):
        raise Conflict(say("The check has been stopped."))
    first, result.execution = result.execution, execution
    CheckResult.objects.filter(pk=result.pk).update(execution=execution)
    if first:
        _delete_runs(Execution.objects.filter(pk=first.pk))


@transaction.atomic
def _record(result: CheckResult, outcome: CheckOutcome, seconds: float) -> bool:
    if not _is_running(result):
        return False
    judgement = outcome.judgement
    result.verdict, result.reason, result.seconds = judgement.verdict, judgement.reason, round(seconds, 3)
    result.steps, result.kept_back = list(outcome.steps()), "\n".join(outcome.facts.kept_back)
    result.is_news = _is_news(result)
    facts = {name: getattr(result, name) for name in ("verdict", "reason", "seconds", "steps", "kept_back")}
    CheckResult.objects.filter(pk=result.pk).update(**facts, is_news=result.is_news)
    if result.is_news and judgement.issue and (run := outcome.execution):
        step = run.steps[judgement.broken_at or run.state.index]
        more = {"step": str(step.key), "trouble": judgement.issue.kind}
        more |= {"check": str(result.part_of_id), "origin": run.origin}
        webhooks.queue_event(Event.BROKEN, result.procedure, webhook_payload(run.version) | more)
    return True


def _is_running(result: CheckResult) -> bool:
    """Whether the check is running. This locks its row until the transaction ends."""
    return bool(Check.objects.select_for_update().filter(pk=result.part_of_id, status=Check.Status.RUNNING))


def _is_news(result: CheckResult) -> bool:
    """Whether this failure is new since the last like check. Runs in production may have reset health."""
    check = result.part_of
    earlier = CheckResult.objects.filter(
        procedure=result.procedure_id, part_of__origin=check.origin, part_of__goes_through=check.goes_through
    ).exclude(part_of=check)
    verdicts = earlier.order_by("-created_at").values_list("verdict", flat=True)
    if result.verdict == Verdict.BROKEN:
        return verdicts.exclude(verdict__in=[Verdict.UNCHECKED, Verdict.PENDING]).first() != Verdict.BROKEN
    # A person reads a command's output, but a schedule whose login has expired would go unnoticed.
    is_unwatched = result.verdict == Verdict.UNCHECKED and check.schedule_id is not None
    finished = verdicts.filter(part_of__status=Check.Status.FINISHED, part_of__schedule=check.schedule_id)
    return is_unwatched and finished.first() != Verdict.UNCHECKED


@transaction.atomic
def end(check: Check, problem: str = "") -> None:
    """Finish the check, or with a problem stop it and its run. Ending it again does nothing."""
    status = Check.Status.STOPPED if problem else Check.Status.FINISHED
    still_open = Check.objects.filter(pk=check.pk, status__in=Check.OPEN)
    if not still_open.update(status=status, problem=problem, finished_at=timezone.now()):
        return
    pending = check.results.filter(verdict=Verdict.PENDING)
    for execution in Execution.objects.filter(pk__in=pending.values("execution"), status="running"):
        executions.report(execution, Pressed(button="stop"))
    pending.update(verdict=Verdict.UNCHECKED, reason=problem)
    Token.objects.filter(team=check.team_id, name=check.token_name).delete()
    _send_mails(check)
    older = Check.objects.filter(team=check.team_id, schedule=check.schedule_id).exclude(finished_at=None)
    delete_checks(Check.objects.filter(pk__in=list(older.values_list("pk", flat=True)[limits.CHECKS_KEPT :])))


def stop(member: Membership, check: Check) -> None:
    member.require_editor()
    end(check, say("{user} stopped it.", user=member.user))


def end_overdue(checks: QuerySet[Check]) -> None:
    """End the overdue checks of commands, which cannot end their own if they are killed."""
    long_ago = timezone.now() - timedelta(hours=limits.CHECK_HOURS)
    for check in checks.filter(status=Check.Status.RUNNING, created_at__lt=long_ago, schedule=None):
        end(check, OVERDUE)


def delete_checks(checks: QuerySet[Check]) -> None:
    results = CheckResult.objects.filter(part_of__in=checks)
    _delete_runs(Execution.objects.filter(pk__in=results.values("execution")))
    checks.delete()


def _delete_runs(runs: QuerySet[Execution]) -> None:
    """Delete these runs, except those that a repair or a procedure's health depends on."""
    later = Execution.objects.filter(
        version__procedure=OuterRef("version__procedure"),
        version__is_trial=False,
        is_verified=True,
        finished_at__gt=OuterRef("finished_at"),
    )
    confirms = Exists(Confirmation.objects.filter(execution=OuterRef("pk")))
    runs.filter(~confirms, Q(is_verified=False) | Exists(later)).delete()


def _send_mails(check: Check) -> None:
    """E-mail new failures, once to each person: all to owners, and their broken procedures to editors."""
    news = list(check.results.filter(is_news=True).select_related("procedure__published"))
    editors = Membership.objects.filter(team=check.team_id, user__is_active=True).exclude(role=Role.MEMBER)
    for member in editors if news else ():
        theirs = defaultdict[str, list[CheckResult]](list)
        for each in news:
            is_theirs = each.verdict == Verdict.BROKEN and each.procedure.owner_id == member.user_id
            if member.is_owner or (is_theirs and CheckResult.objects.visible_to(member).contains(each)):
                theirs[each.verdict].append(each)
        if theirs:
            results = [each for verdict in Verdict for each in theirs[verdict]]
            with speaking_to(member.user):
                text = "\n\n".join(words(_mail_line(each)) for each in results)
            count = len(theirs[Verdict.BROKEN])
            mail.send(member, "check", check.get_absolute_url(), broken=count, origin=check.origin, text=text)


def _mail_line(result: CheckResult) -> str:
    return say(
        "“{title}”: {verdict}. {reason}", title=result.procedure, verdict=result.summary, reason=result.reason
    )
