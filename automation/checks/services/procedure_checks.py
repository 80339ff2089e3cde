"""Checks one procedure in a browser, and updates its health."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from django.db import transaction

from automation.checks.models import Verdict
from automation.checks.services import verdicts
from automation.checks.services.examples import inputs_for
from automation.checks.services.later_steps import observe_later_steps, recorded_screen
from automation.checks.services.verdicts import Judgement, UnfinishedRun
from automation.runner import headless
from automation.runner.check_driver import BrowserFacts, CheckDriver
from automation.runner.driver import Ending
from automation.runner.write_blocker import WriteBlocker
from core.errors import Refusal
from core.messages import say, sentences, series, to_json
from guidance.engine.commands import Propose
from guidance.engine.observations import Pressed
from guidance.engine.perception import observe
from guidance.engine.screen_observation import ScreenObservation
from guidance.engine.state import Issue, Match
from guidance.repairs.services import health, proposals
from guidance.runs.models import Execution
from guidance.runs.services import executions
from guidance.runs.services.inputs import slots_of
from guidance.runs.services.plans import plans_of
from guidance.runs.services.run_views import build_run_view
from infra.outbound.egress_proxy import open_egress_proxy
from procedures.models import Procedure, Step
from procedures.services.includes import expand_steps
from teams.models import Membership

STOPPED = say("Its run was stopped.")


@dataclass(frozen=True)
class CheckConfig:
    """The settings that all procedures of a check share."""

    setup: headless.Setup
    inputs: Mapping[str, str] = field(default_factory=dict)
    allowed: Sequence[str] = ()
    user: str | None = None
    is_scheduled: bool = False
    """Whether a team set these. If so, they give no access to the server's files or private networks."""


@dataclass(frozen=True)
class CheckOutcome:
    judgement: Judgement
    execution: Execution | None = None
    facts: BrowserFacts = field(default_factory=BrowserFacts)

    def steps(self) -> Iterator[dict[str, object]]:
        if (execution := self.execution) is None:
            return
        state, judgement = execution.state, self.judgement
        outcomes: dict[int, str] = dict(enumerate(state.outcomes))
        outcomes |= {each.step: "found" for each in judgement.later}
        if judgement.is_found:
            outcomes[state.index] = "found"
        if judgement.held_at is not None:
            outcomes[judgement.held_at] = "found"
        if judgement.issue:
            outcomes[judgement.broken_at or state.index] = "broken"
        drifted = _drifted(execution, judgement)
        for at, step in enumerate(execution.steps):
            yield {
                "number": at + 1,
                "text": to_json(step.bound.filled(step.instruction, state.known_plain)),
                "outcome": outcomes.get(at, "unreached"),
                "has_changed": at in drifted,
            }


def check_procedure(
    procedure: Procedure, config: CheckConfig, on_run: Callable[[Execution], None]
) -> CheckOutcome:
    """Check a procedure. If it looks broken, try again in a new browser, unless data may have changed."""
    try:
        outcome = _check_once(procedure, config, on_run, is_last=False)
        if outcome.judgement.issue and not outcome.facts.has_approved:
            outcome = _check_once(procedure, config, on_run, is_last=True)
    except Refusal as refusal:
        return CheckOutcome(Judgement(Verdict.UNCHECKED, refusal.detail))
    return outcome


def _check_once(
    procedure: Procedure, config: CheckConfig, on_run: Callable[[Execution], None], *, is_last: bool
) -> CheckOutcome:
    steps = expand_steps(procedure.current)
    if not any(step.kind == Step.Kind.ACTION and step.site for step in steps):
        return CheckOutcome(Judgement(Verdict.SKIPPED, say("It has no step that a browser can do.")))
    member, slots = headless.member_for(procedure, config.user), slots_of(steps)
    inputs = inputs_for(steps, config.inputs)
    if config.is_scheduled or not config.setup.approves:
        inputs = {key: value for key, value in inputs.items() if slots[key].kind != "file"}
    execution, files = headless.start_run(member, procedure, inputs, config.setup)
    try:
        on_run(execution)
        ending, facts = _drive_run(execution, member, config, files=files)
        with transaction.atomic():
            execution.lock()
            judgement = _judge(execution, ending, facts, config)
            if is_last or facts.has_approved or not judgement.issue:
                _update_health(execution, judgement)
    finally:
        executions.report(execution, Pressed(button="stop"))
    return CheckOutcome(judgement, execution, facts)


def _drive_run(
    execution: Execution, member: Membership, config: CheckConfig, **more: object
) -> tuple[Ending, BrowserFacts]:
    setup, view, stand_in = config.setup, build_run_view(execution), headless.stand_in_for(execution)
    if not view.start_url:
        raise Refusal(say("It has no address to begin at. Give its site one with no wildcard, or an origin."))
    if not setup.approves:
        more["blocker"] = WriteBlocker(setup.server, config.allowed)
        more["marked_writes"] = {at for at, each in enumerate(execution.steps, 1) if each.access == "write"}
    with ExitStack() as stack:
        proxy = stack.enter_context(open_egress_proxy(setup.server)) if config.is_scheduled else None
        if proxy:
            setup, more["secrets_stay_on"] = replace(setup, proxy=proxy.url), setup.origin
        driver = stack.enter_context(headless.open_driver(CheckDriver, member, setup, **more))
        ending, facts = driver.check(view, stand_in), driver.facts
    if proxy and facts.outage:
        facts.outage = proxy.refusals.get(facts.unanswered or "", facts.outage)
    return headless.with_messages(ending, execution), facts


def _judge(execution: Execution, ending: Ending, facts: BrowserFacts, config: CheckConfig) -> Judgement:
    state = execution.state
    if state.status == "stopped":
        return Judgement(Verdict.UNCHECKED, STOPPED)
    judgement = Judgement(Verdict.PASSED)
    if state.status == "running":
        plans, screen, baseline = plans_of(execution), execution.screen, execution.baseline
        observed = observe(state, plans, baseline.screen, screen.screen) if screen and baseline else None
        last = screen.screen if screen else None
        step, approves = plans[state.index], config.setup.approves
        run = UnfinishedRun(state, step, observed, ending, facts, approves, config.is_scheduled, last)
        judgement = verdicts.judge(run)
        stop = state.index if judgement.held_at is None else judgement.held_at
        if judgement.verdict == Verdict.PASSED and last:
            later = observe_later_steps(state, plans, last, stop, recorded_screen(execution.steps, stop))
            judgement = verdicts.with_later_steps(judgement, later, run)
        number = (judgement.broken_at or stop) + 1
        reason = verdicts.at_step(number, len(plans), judgement.reason) if screen else judgement.reason
        judgement = replace(judgement, reason=reason)
    if judgement.verdict != Verdict.PASSED:
        return judgement
    if doubt := verdicts.judge_writes(ending.view.writes or (), len(state.specs)):
        return doubt
    if (facts.status or 0) >= 500:
        return Judgement(Verdict.UNCHECKED, say("The app answered {status} at the end.", status=facts.status))
    if unverified := [at for at in state.unverified if at != judgement.held_at]:
        numbers = series(str(at + 1) for at in unverified)
        reason = say(
            "Nothing showed that these steps worked: {numbers}. Give them conditions.", numbers=numbers
        )
        return replace(judgement, verdict=Verdict.UNCHECKED, reason=reason)
    if not (judgement.is_found or judgement.held_at is not None or "verified" in state.outcomes):
        return replace(judgement, verdict=Verdict.SKIPPED)
    return replace(judgement, verdict=Verdict.DRIFTING) if _drifted(execution, judgement) else judgement


def _drifted(execution: Execution, judgement: Judgement) -> set[int]:
    commands = [each for entry in execution.log.values_list("commands", flat=True) for each in entry]
    state = execution.state
    passed = {each["step"] for each in commands if each["kind"] == "flag" and each["step"] < state.index}
    passed |= {each.step for each in judgement.later if each.way != "exact"}
    has_drifted = judgement.is_found and state.attempt.match and state.attempt.match.way != "exact"
    return passed | {state.index} if has_drifted else passed


def _update_health(execution: Execution, judgement: Judgement) -> None:
    """Update the health of the last step and later ones. The engine has done so for earlier steps."""
    state, match = execution.state, execution.state.attempt.match
    if judgement.issue:
        health.mark_broken(execution.steps[judgement.broken_at or state.index], judgement.issue)
    for observed in judgement.later:
        health.note_found(execution, execution.steps[observed.step], _drift_of(observed))
    if judgement.is_found and match:
        health.note_found(execution, execution.steps[state.index], drift := _drift_of(match))
        if drift:
            proposal = Propose(step=state.index, match=match, target=state.attempt.described)
            proposals.propose(execution, proposal, is_tried=False)


def _drift_of(match: Match | ScreenObservation) -> Issue | None:
    return Issue(kind="drifted", reason=sentences(*match.changes)) if match.way != "exact" else None
