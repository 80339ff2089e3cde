"""
What the end of a check's run says about its procedure.

A procedure is broken only if nothing else explains the failure. An alarm that is often false is soon ignored.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from automation.checks.models import Verdict
from automation.runner.check_driver import Circumstances
from automation.runner.driver import Ending, secret_name
from core.conditions.types import UrlMatches
from core.effects.classifier import classify
from core.protocol.autopilot import WriteView
from core.screen.elements import FIELD_ROLES, Screen
from core.screen.events import ENTRIES, MOVES
from core.screen.urls import origin_matches, origin_of, query_of, url_matches
from guidance.engine.autopilot import transitions
from guidance.engine.state import Issue, ScreenObservation, State
from guidance.engine.step_plans import StepPlan

# A page with no more controls than this, and no list or menu, may only offer ways to sign in.
GATE_CONTROLS = 6
SIGN_IN = "The app asks for a sign-in. Give a saved login that is still valid."
PERHAPS_SIGN_IN = "The app led to another page, perhaps to sign in. Give a saved login that is still valid."


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    trouble: Issue | None = None
    is_found: bool = False
    """The control of the step at which it stopped is there, and was not used."""
    later: Sequence[ScreenObservation] = ()
    """The later steps whose controls belong on the screen where it stopped."""
    held_at: int | None = None
    """The index of the step whose requests were held back. The run may have got beyond it."""
    broken_at: int | None = None
    """The index of the step with the trouble, if that is a later one."""


@dataclass(frozen=True)
class Case:
    """A run that has not reached its end, and has not been stopped yet."""

    state: State
    step: StepPlan
    seen: ScreenObservation | None
    """Of the last screen, if there was one."""
    ending: Ending
    found: Circumstances
    goes_through: bool = False
    is_scheduled: bool = False
    screen: Screen | None = None


def judge(case: Case) -> Judgement:
    return next(filter(None, (rule(case) for rule in _RULES)), None) or _unchecked(
        case.ending.reason or "The step did not end in its time."
    )


def with_later_steps(judgement: Judgement, later: Sequence[ScreenObservation], case: Case) -> Judgement:
    """Judge a check that stopped where it should by the controls of the steps that it did not reach."""
    judgement = replace(judgement, later=[each for each in later if each.target == "found"])
    if (missing := next((each for each in later if each.target == "missing"), None)) is None:
        return judgement
    if case.found.outage:
        return _unchecked(case.found.outage)
    if judgement.held_at is None and not _saves_itself(case) and (excuse := _what_it_kept_back(case)):
        return excuse
    trouble = Issue(kind="missing", reason=missing.reason or "Its control is not on the page.")
    return replace(
        judgement, verdict=Verdict.BROKEN, reason=trouble.reason, trouble=trouble, broken_at=missing.step
    )


def doubt_about(writes: Sequence[WriteView], total: int) -> Judgement | None:
    """Return why a check cannot have passed, if one of its writes is not verified."""
    if (write := next((each for each in writes if each.outcome != "verified"), None)) is None:
        return None
    what = "The app refused it." if write.outcome == "refused" else "It may or may not have been saved."
    return _unchecked(f"Step {write.step} of {total}: {what} {write.reason}".strip())


def _where_it_should_stop(case: Case) -> Judgement | None:
    attempt, found, handover = case.state.attempt, case.found, transitions.handover_of(case.state)
    if (held := case.state.pilot and case.state.pilot.held) and not case.goes_through:
        is_an_entry = case.state.rules[held.step].action in ENTRIES
        cause = "its field saves itself" if is_an_entry else "the page sends data"
        return Judgement(Verdict.PASSED, f"It stops here, as {cause}.{_way_on(case)}", held_at=held.step)
    if case.ending.kind == "needs_approval":
        if found.is_covered:
            return _unchecked("Its control is there, but something covers it.")
        is_certain = classify(case.step.facts).access == "write"
        stop = _stopped("it changes data" if is_certain else "it may change data", case)
        return replace(stop, reason=stop.reason + _way_on(case))
    if found.was_asked and attempt.effort.is_done:
        return _stopped("the app asks “Are you sure?”", case)
    if _saves_itself(case):
        return _stopped("its field saves itself", case)
    if handover and handover.kind == "file" and (case.is_scheduled or not case.goes_through):
        return _stopped("it uploads a file", case)
    if handover and handover.kind in ("person", "captcha") and not found.outage:
        return _stopped("it needs a person", case)
    return None


def _way_on(case: Case) -> str:
    requests = list(dict.fromkeys(case.found.not_allowed))
    verb = "reads" if len(requests) == 1 else "read"
    return f" If {' and '.join(requests)} only {verb}, {_allow(case)}." if requests else ""


def _saves_itself(case: Case) -> bool:
    is_entered = case.step.action in ENTRIES and case.state.attempt.effort.is_done
    return is_entered and bool(case.found.kept_back_lately)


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
    return _unchecked(PERHAPS_SIGN_IN) if _is_at_a_gate(case) else None


def _is_at_a_gate(case: Case) -> bool:
    """Whether the browser has been turned aside to a page that may be a sign-in with no password field."""
    seen, found = case.seen, case.found
    if not (seen and case.screen) or seen.target == "found" or (found.status or 0) >= 400:
        return False
    conditions = case.step.success if case.step.action in MOVES else case.step.preconditions
    pages = [each.pattern for each in conditions if isinstance(each, UrlMatches)]
    if all(url_matches(each, found.url) for each in pages):
        return False
    addresses = [each for each in query_of(found.url).values() if "/" in each]
    leads_back = any(url_matches(page, each) for page in pages for each in addresses)
    return leads_back or _is_bare(case.screen)


def _is_bare(screen: Screen) -> bool:
    controls = screen.with_role("button", "link", *FIELD_ROLES)
    has_content = any(each.row or each.landmark == "navigation" for each in screen.elements)
    fields = screen.with_role(*FIELD_ROLES)
    return 0 < len(controls) <= GATE_CONTROLS and len(fields) <= 1 and not has_content


def _what_the_app_refused(case: Case) -> Judgement | None:
    refused = next((each for each in case.ending.view.writes or () if each.outcome == "refused"), None)
    if refused is None:
        return None
    complaint = f"The page says: {case.seen.errors[0]}" if case.seen and case.seen.errors else refused.reason
    return _unchecked(f"The app refused it. {complaint} The inputs may not suit it.")


def _what_it_was_given(case: Case) -> Judgement | None:
    handover, seen = transitions.handover_of(case.state), case.seen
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
    return _unchecked(f"It may need {requests[-1]}, which was kept back. If that only reads, {_allow(case)}.")


def _allow(case: Case) -> str:
    return "allow it in the schedule" if case.is_scheduled else "allow it with --allow"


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
        return _broken(Issue(kind="missing", reason=f"This is not the step’s page. {unmet}"))
    if (failure := attempt.effort.handover) and step.action == "select" and not step.binding.enters:
        return _broken(Issue(kind="unconfirmed", reason=failure.words))
    return None


_RULES: tuple[Callable[[Case], Judgement | None], ...] = (
    _where_it_should_stop,
    _the_way_to_the_app,
    _what_the_app_refused,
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


def _broken(trouble: Issue) -> Judgement:
    return Judgement(Verdict.BROKEN, trouble.reason, trouble)
