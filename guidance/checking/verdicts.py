"""
What the end of a check's run says about its procedure.

A procedure is broken only if nothing else explains the failure. An alarm that is often false is soon ignored.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from core.screen.events import ENTRIES
from core.screen.urls import origin_matches, origin_of
from guidance.engine.piloting import flight
from guidance.engine.plans import StepPlan
from guidance.engine.state import Seen, State, Trouble
from guidance.models import Verdict
from guidance.runner.checker import Circumstances
from guidance.runner.driver import Ending, secret_name

_SIGN_IN = re.compile(
    r"(?<![a-z])(log[-_]?[io]n|sign[-_]?in|sso|saml|o?auth2?|authorize)(?![a-z])", re.IGNORECASE
)
SIGN_IN = "The app asks for a sign-in. Give a saved login that is still valid."


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    trouble: Trouble | None = None
    is_found: bool = False
    """The control of the step at which it stopped is there, and was not used."""


@dataclass(frozen=True)
class Case:
    """A run that has not reached its end, and has not been stopped yet."""

    state: State
    step: StepPlan
    seen: Seen | None
    """Of the last screen, if there was one."""
    ending: Ending
    found: Circumstances
    goes_through: bool = False
    is_scheduled: bool = False


def judge(case: Case) -> Judgement:
    return next(filter(None, (rule(case) for rule in _RULES)), None) or _unchecked(
        case.ending.reason or "The step did not end in its time."
    )


def _where_it_should_stop(case: Case) -> Judgement | None:
    attempt, found, handover = case.state.attempt, case.found, flight.handover_of(case.state)
    if case.ending.kind == "needs_approval":
        if found.is_covered:
            return _unchecked("Its control is there, but something covers it.")
        return _stopped("it changes data", case)
    if found.was_asked and attempt.effort.is_done:
        return _stopped("the app asks “Are you sure?”", case)
    if found.kept_back_lately and case.step.action in ENTRIES and attempt.effort.is_done:
        return _stopped("its field saves itself", case)
    if handover and handover.kind == "file" and (case.is_scheduled or not case.goes_through):
        return _stopped("it uploads a file", case)
    if handover and handover.kind in ("person", "captcha") and not found.outage:
        return _stopped("it needs a person", case)
    return None


def _the_way_to_the_app(case: Case) -> Judgement | None:
    found, hindrance = case.found, case.seen and case.seen.hindrance
    if hindrance and hindrance.kind == "login":
        return _unchecked(SIGN_IN)
    if found.outage:
        return _unchecked(found.outage)
    if found.is_cut_off:
        return _unchecked("The browser lost its connection to Stepmark.")
    if case.step.origins and not any(origin_matches(each, found.url) for each in case.step.origins):
        return _unchecked(f"The browser was led to {origin_of(found.url) or 'no page'}, perhaps to sign in.")
    is_on_page = case.seen is not None and case.seen.is_on_page
    return _unchecked(SIGN_IN) if not is_on_page and _SIGN_IN.search(urlsplit(found.url).path) else None


def _what_it_was_given(case: Case) -> Judgement | None:
    handover, seen = flight.handover_of(case.state), case.seen
    if handover and (key := handover.input):
        return _unchecked(_lack_of(handover.kind, key, case.is_scheduled))
    page = case.step.binding.page
    is_of_no_record = page and (case.found.status in (404, 410) or page.slot.key not in case.state.known)
    if page and is_of_no_record and not (seen and seen.is_on_page and seen.target == "found"):
        return _unchecked(f"Its record’s page is not there. Give another value for {page.slot.key}.")
    record = case.step.binding.record
    if record and seen and seen.is_on_page and seen.lacks_record and not case.state.attempt.acted:
        return _unchecked(f"{seen.reason} Give another value for {record.slot.key}.")
    return None


def _what_it_kept_back(case: Case) -> Judgement | None:
    if not (requests := case.found.kept_back_lately):
        return None
    allow = "allow it in the schedule" if case.is_scheduled else "allow it with --allow"
    return _unchecked(f"It may need {requests[-1]}, which was kept back. If that only reads, {allow}.")


def _the_step_itself(case: Case) -> Judgement | None:
    attempt, seen, step = case.state.attempt, case.seen, case.step
    if not (seen and attempt.effort.is_overdue) or attempt.phase == "checking":
        return None
    if seen.hindrance:
        return _unchecked(seen.hindrance.words)
    if seen.errors and attempt.effort.is_done:
        return _unchecked(f"The page says: {seen.errors[0]} The inputs may not suit it.")
    if trouble := attempt.trouble or attempt.obstacle:
        return _broken(trouble)
    if not seen.is_on_page:
        unmet = next(each.reason for each in seen.preconditions if not each.holds)
        return _broken(Trouble(kind="missing", reason=f"This is not the step’s page. {unmet}"))
    if (failure := attempt.effort.handover) and step.action == "select" and not step.binding.enters:
        return _broken(Trouble(kind="unconfirmed", reason=failure.words))
    return None


_RULES: tuple[Callable[[Case], Judgement | None], ...] = (
    _where_it_should_stop,
    _the_way_to_the_app,
    _what_it_was_given,
    _what_it_kept_back,
    _the_step_itself,
)


def _lack_of(kind: str, key: str, is_scheduled: bool) -> str:
    if kind == "secret":
        way = f"Add {key} to the schedule’s secrets" if is_scheduled else f"Set {secret_name(key)}"
        return f"It takes a secret, which it could not enter. {way}."
    value = "PATH" if kind == "file" else "VALUE"
    way = f"Add {key} to the schedule’s inputs" if is_scheduled else f"Give --input {key}={value}"
    return f"It takes an input that has no default and no example. {way}."


def _stopped(cause: str, case: Case) -> Judgement:
    is_found = case.state.attempt.match is not None
    return Judgement(Verdict.PASSED, f"It stops here, as {cause}.", is_found=is_found)


def _unchecked(reason: str) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)


def _broken(trouble: Trouble) -> Judgement:
    return Judgement(Verdict.BROKEN, trouble.reason, trouble)
