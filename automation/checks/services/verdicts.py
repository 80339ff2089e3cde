"""Judges a procedure by how its check's run ended.

It is broken only if nothing else explains the failure. An alarm that is often false is soon ignored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from automation.checks.models import Verdict
from automation.runner.check_driver import BrowserFacts
from automation.runner.driver import Ending, secret_name
from automation.runner.kept_back import describe_request
from core.conditions.types import UrlMatches
from core.effects.classifier import classify
from core.messages import all_of, say, say_count, sentences
from core.protocol.autopilot import WriteView
from core.screen.elements import FIELD_ROLES, Screen
from core.screen.events import ENTRIES, MOVES
from core.screen.urls import origin_matches, origin_of, query_of, url_matches
from guidance.engine.autopilot import transitions
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Issue, State
from guidance.engine.step_plans import StepPlan

# A page with no more controls than this, and no list or menu, may only offer ways to sign in.
SIGN_IN_CONTROLS = 6
SIGN_IN = say("The app asks for a sign-in. Give a saved login that is still valid.")
PERHAPS_SIGN_IN = say(
    "The app led to another page, perhaps to sign in. Give a saved login that is still valid."
)


SAVES_ITSELF = say("It stops here, as its field saves itself.")
UNSUITED = say("The inputs may not suit it.")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    issue: Issue | None = None
    is_found: bool = False
    """Whether the control of the step at which the run stopped was found, and not used."""
    later: Sequence[ScreenObservation] = ()
    """The later steps whose controls belong on the screen where it stopped."""
    held_at: int | None = None
    """The index of the step whose requests were held back. The run may have got beyond it."""
    broken_at: int | None = None
    """The index of the step with the issue, if that is a later one."""


@dataclass(frozen=True)
class UnfinishedRun:
    """A run that has not reached its end, and has not been stopped yet."""

    state: State
    step: StepPlan
    observed: ScreenObservation | None
    """The observation of the last screen, if there was one."""
    ending: Ending
    facts: BrowserFacts
    goes_through: bool = False
    is_scheduled: bool = False
    screen: Screen | None = None


def judge(run: UnfinishedRun) -> Judgement:
    judgements = filter(None, (rule(run) for rule in _RULES))
    return next(judgements, None) or _unchecked(run.ending.reason or say("The step did not finish in time."))


def with_later_steps(
    judgement: Judgement, later: Sequence[ScreenObservation], run: UnfinishedRun
) -> Judgement:
    """Judge a check that stopped where it should by the controls of the steps that it did not reach."""
    judgement = replace(judgement, later=[each for each in later if each.target == "found"])
    if (missing := next((each for each in later if each.target == "missing"), None)) is None:
        return judgement
    if run.facts.outage:
        return _unchecked(run.facts.outage)
    if judgement.held_at is None and not _saves_itself(run) and (excuse := _blocked_request(run)):
        return excuse
    issue = Issue(kind="missing", reason=missing.reason or say("Its control is not on the page."))
    judgement = replace(judgement, verdict=Verdict.BROKEN, reason=issue.reason)
    return replace(judgement, issue=issue, broken_at=missing.step)


def judge_writes(writes: Sequence[WriteView], total: int) -> Judgement | None:
    """Return why a check cannot have passed, if one of its writes is not verified."""
    if (write := next((each for each in writes if each.outcome != "verified"), None)) is None:
        return None
    what = (
        say("The app refused it.")
        if write.outcome == "refused"
        else say("It may or may not have been saved.")
    )
    return _unchecked(at_step(write.step, total, sentences(what, write.reason)))


def at_step(step: int, total: int, reason: str) -> str:
    return say("Step {step} of {total}: {reason}", step=step, total=total, reason=reason)


def _planned_stop(run: UnfinishedRun) -> Judgement | None:
    attempt, facts, handover = run.state.attempt, run.facts, transitions.due_handover(run.state)
    if (held := run.state.pilot and run.state.pilot.held) and not run.goes_through:
        is_an_entry = run.state.specs[held.step].action in ENTRIES
        reason = SAVES_ITSELF if is_an_entry else say("It stops here, as the page sends data.")
        return Judgement(Verdict.PASSED, sentences(reason, _allow_hint(run)), held_at=held.step)
    if run.ending.kind == "needs_approval":
        if facts.is_covered:
            return _unchecked(say("Its control is there, but something covers it."))
        if classify(run.step.facts).access == "write":
            return _stopped(sentences(say("It stops here, as it changes data."), _allow_hint(run)), run)
        return _stopped(sentences(say("It stops here, as it may change data."), _allow_hint(run)), run)
    if facts.was_asked and attempt.autopilot.is_done:
        return _stopped(say("It stops here, as the app asks “Are you sure?”."), run)
    if _saves_itself(run):
        return _stopped(SAVES_ITSELF, run)
    if handover and handover.kind == "file" and (run.is_scheduled or not run.goes_through):
        return _stopped(say("It stops here, as it uploads a file."), run)
    if handover and handover.kind in ("person", "captcha") and not facts.outage:
        return _stopped(say("It stops here, as it needs a person."), run)
    return None


def _allow_hint(run: UnfinishedRun) -> str:
    if not (unique := list(dict.fromkeys(run.facts.not_allowed))):
        return ""
    requests = reduce(lambda others, last: all_of([others, last]), unique)
    if run.is_scheduled:
        return say_count(
            "If {requests} only reads, allow it in the schedule.",
            "If {requests} only read, allow it in the schedule.",
            len(unique),
            requests=requests,
        )
    return say_count(
        "If {requests} only reads, allow it with --allow.",
        "If {requests} only read, allow it with --allow.",
        len(unique),
        requests=requests,
    )


def _saves_itself(run: UnfinishedRun) -> bool:
    is_entered = run.step.action in ENTRIES and run.state.attempt.autopilot.is_done
    return is_entered and bool(run.facts.kept_back_lately)


def _unreachable(run: UnfinishedRun) -> Judgement | None:
    facts, blocker = run.facts, run.observed and run.observed.blocker
    if blocker and blocker.kind == "login":
        return _unchecked(SIGN_IN)
    if facts.outage:
        return _unchecked(facts.outage)
    if facts.is_cut_off:
        return _unchecked(say("The browser lost its connection to Stepmark."))
    if run.step.origins and not any(origin_matches(each, facts.url) for each in run.step.origins):
        if origin := origin_of(facts.url):
            return _unchecked(say("The browser was led to {origin}, perhaps to sign in.", origin=origin))
        return _unchecked(say("The browser was led to no page, perhaps to sign in."))
    return _unchecked(PERHAPS_SIGN_IN) if _may_be_sign_in(run) else None


def _may_be_sign_in(run: UnfinishedRun) -> bool:
    """Whether the browser was redirected to what may be a sign-in page with no password field."""
    observed, facts = run.observed, run.facts
    if not (observed and run.screen) or observed.target == "found" or (facts.status or 0) >= 400:
        return False
    conditions = run.step.success if run.step.action in MOVES else run.step.preconditions
    pages = [each.pattern for each in conditions if isinstance(each, UrlMatches)]
    if all(url_matches(each, facts.url) for each in pages):
        return False
    addresses = [each for each in query_of(facts.url).values() if "/" in each]
    leads_back = any(url_matches(page, each) for page in pages for each in addresses)
    return leads_back or _is_bare(run.screen)


def _is_bare(screen: Screen) -> bool:
    controls = screen.with_role("button", "link", *FIELD_ROLES)
    has_content = any(each.row or each.landmark == "navigation" for each in screen.elements)
    fields = screen.with_role(*FIELD_ROLES)
    return 0 < len(controls) <= SIGN_IN_CONTROLS and len(fields) <= 1 and not has_content


def _refused_write(run: UnfinishedRun) -> Judgement | None:
    refused = next((each for each in run.ending.view.writes or () if each.outcome == "refused"), None)
    if refused is None:
        return None
    errors = run.observed.errors if run.observed else []
    complaint = say("The page says: {text}", text=errors[0]) if errors else refused.reason
    return _unchecked(sentences(say("The app refused it."), complaint, UNSUITED))


def _bad_input(run: UnfinishedRun) -> Judgement | None:
    handover, observed = transitions.due_handover(run.state), run.observed
    if handover and (key := handover.input):
        return _unchecked(_missing_input(handover.kind, key, run.is_scheduled))
    page = run.step.binding.page
    is_of_no_record = page and (run.facts.status in (404, 410) or page.slot.key not in run.state.known)
    if page and is_of_no_record and not (observed and observed.is_on_page and observed.target == "found"):
        return _unchecked(
            say("Its record’s page is not there. Give another value for {key}.", key=page.slot.key)
        )
    record = run.step.binding.record
    if record and observed and observed.is_on_page and observed.lacks_record and not run.state.attempt.acted:
        return _unchecked(
            sentences(observed.reason, say("Give another value for {key}.", key=record.slot.key))
        )
    return None


def _blocked_request(run: UnfinishedRun) -> Judgement | None:
    if not (requests := run.facts.kept_back_lately):
        return None
    need = say("It may need {request}, which was kept back.", request=describe_request(requests[-1]))
    if run.is_scheduled:
        return _unchecked(sentences(need, say("If that only reads, allow it in the schedule.")))
    return _unchecked(sentences(need, say("If that only reads, allow it with --allow.")))


def _failed_step(run: UnfinishedRun) -> Judgement | None:
    attempt, observed, step = run.state.attempt, run.observed, run.step
    if not (observed and attempt.autopilot.is_overdue) or attempt.phase == "checking":
        return None
    if observed.blocker:
        return _unchecked(observed.blocker.words)
    if observed.errors and attempt.autopilot.is_done:
        return _unchecked(sentences(say("The page says: {text}", text=observed.errors[0]), UNSUITED))
    if issue := attempt.issue or attempt.obstacle:
        return _broken(issue)
    if not observed.is_on_page:
        unmet = next(each.reason for each in observed.preconditions if not each.holds)
        return _broken(Issue(kind="missing", reason=sentences(say("This is not the step’s page."), unmet)))
    if (failure := attempt.autopilot.handover) and step.action == "select" and not step.binding.enters:
        return _broken(Issue(kind="unconfirmed", reason=failure.words))
    return None


_RULES = (_planned_stop, _unreachable, _refused_write, _bad_input, _blocked_request, _failed_step)


def _missing_input(kind: str, key: str, is_scheduled: bool) -> str:
    if kind == "secret":
        variable = secret_name(key)
        way = (
            say("Add {key} to the schedule’s secrets.", key=key)
            if is_scheduled
            else say("Set {variable}.", variable=variable)
        )
        return sentences(say("It takes a secret, which it could not enter."), way)
    option = f"--input {key}={'PATH' if kind == 'file' else 'VALUE'}"
    way = (
        say("Add {key} to the schedule’s inputs.", key=key)
        if is_scheduled
        else say("Give {option}.", option=option)
    )
    return sentences(say("It takes an input that has no default and no example."), way)


def _stopped(reason: str, run: UnfinishedRun) -> Judgement:
    is_found = run.state.attempt.match is not None
    return Judgement(Verdict.PASSED, reason, is_found=is_found)


def _unchecked(reason: str) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)


def _broken(issue: Issue) -> Judgement:
    return Judgement(Verdict.BROKEN, issue.reason, issue)
