"""Tries one procedure in a browser, and has its health say what came of that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from django.db import transaction

from automation.checks.models import Verdict
from automation.checks.services.examples import inputs_for
from automation.checks.services.later_steps import look_ahead, recorded_screen
from automation.checks.services.verdicts import Case, Judgement, doubt_about, judge, with_later_steps
from automation.runner import headless
from automation.runner.check_driver import Checker, Circumstances
from automation.runner.driver import Ending
from automation.runner.write_blocker import WriteBlocker
from core.errors import Refusal
from guidance.engine.commands import Propose
from guidance.engine.observations import Pressed
from guidance.engine.perception import observe
from guidance.engine.state import Issue, Match, ScreenObservation
from guidance.repairs.services import health, proposals
from guidance.runs.models import Execution
from guidance.runs.services import executions
from guidance.runs.services.inputs import slots_of
from guidance.runs.services.plans import plans_of
from guidance.runs.services.run_views import view_of
from infra.outbound.egress_proxy import open_egress_proxy
from procedures.models import Procedure, Step
from procedures.services.includes import laid_out
from teams.models import Membership

STOPPED = "Its run was stopped."


@dataclass(frozen=True)
class Terms:
    """The same for every procedure of a check."""

    setup: headless.Setup
    inputs: Mapping[str, str] = field(default_factory=dict)
    allowed: Sequence[str] = ()
    user: str | None = None
    is_scheduled: bool = False
    """A team has set these terms, so they give no way to the server's files or to private networks."""


@dataclass(frozen=True)
class Trial:
    judgement: Judgement
    execution: Execution | None = None
    found: Circumstances = field(default_factory=Circumstances)

    def steps(self) -> list[dict[str, object]]:
        return list(self._steps(self.execution)) if self.execution else []

    def _steps(self, execution: Execution) -> Iterator[dict[str, object]]:
        state, judgement = execution.state, self.judgement
        outcomes: dict[int, str] = dict(enumerate(state.outcomes))
        outcomes |= {each.step: "found" for each in judgement.later}
        if judgement.is_found:
            outcomes[state.index] = "found"
        if judgement.held_at is not None:
            outcomes[judgement.held_at] = "found"
        if judgement.trouble:
            outcomes[judgement.broken_at or state.index] = "broken"
        drifted = _drifted(execution, judgement)
        for at, step in enumerate(execution.steps):
            yield {
                "number": at + 1,
                "text": step.bound.filled(step.instruction, state.spoken),
                "outcome": outcomes.get(at, "unreached"),
                "has_changed": at in drifted,
            }


def try_out(procedure: Procedure, terms: Terms, on_run: Callable[[Execution], None]) -> Trial:
    """What looks broken gets a second try in a new browser, unless the first may have changed data."""
    try:
        trial = _once(procedure, terms, on_run, is_last=False)
        if trial.judgement.trouble and not trial.found.has_approved:
            trial = _once(procedure, terms, on_run, is_last=True)
    except Refusal as refusal:
        return Trial(Judgement(Verdict.UNCHECKED, str(refusal)))
    return trial


def _once(procedure: Procedure, terms: Terms, on_run: Callable[[Execution], None], *, is_last: bool) -> Trial:
    steps = laid_out(procedure.current)
    if not any(step.kind == Step.Kind.ACTION and step.site for step in steps):
        return Trial(Judgement(Verdict.SKIPPED, "It has no step that a browser can do."))
    member, slots = headless.member_for(procedure, terms.user), slots_of(steps)
    inputs = inputs_for(steps, terms.inputs)
    if terms.is_scheduled or not terms.setup.approves:
        inputs = {key: value for key, value in inputs.items() if slots[key].kind != "file"}
    execution, files = headless.begin(member, procedure, inputs, terms.setup)
    try:
        on_run(execution)
        ending, found = _attend(execution, member, terms, files=files)
        with transaction.atomic():
            execution.lock()
            judgement = _judge(execution, ending, found, terms)
            if is_last or found.has_approved or not judgement.trouble:
                _tell_health(execution, judgement)
    finally:
        executions.report(execution, Pressed(button="stop"))
    return Trial(judgement, execution, found)


def _attend(
    execution: Execution, member: Membership, terms: Terms, **more: object
) -> tuple[Ending, Circumstances]:
    setup, view, stand_in = terms.setup, view_of(execution), headless.stand_in_for(execution)
    if not view.start_url:
        raise Refusal("It has no address to begin at. Give its site one with no wildcard, or an origin.")
    if not setup.approves:
        more["restraint"] = WriteBlocker(setup.server, terms.allowed)
        more["marked_writes"] = {at for at, each in enumerate(execution.steps, 1) if each.access == "write"}
    with ExitStack() as stack:
        gate = stack.enter_context(open_egress_proxy(setup.server)) if terms.is_scheduled else None
        if gate:
            setup, more["secrets_stay_on"] = replace(setup, proxy=gate.url), setup.origin
        checker = stack.enter_context(headless.attending(Checker, member, setup, **more))
        ending, found = checker.check(view, stand_in), checker.found
    if gate and found.outage:
        found.outage = gate.refusals.get(found.unanswered or "", found.outage)
    return ending, found


def _judge(execution: Execution, ending: Ending, found: Circumstances, terms: Terms) -> Judgement:
    state = execution.state
    if state.status == "stopped":
        return Judgement(Verdict.UNCHECKED, STOPPED)
    judgement = Judgement(Verdict.PASSED)
    if state.status == "running":
        plans, screen, baseline = plans_of(execution), execution.screen, execution.baseline
        seen = observe(state, plans, baseline.screen, screen.screen) if screen and baseline else None
        last = screen.screen if screen else None
        case = Case(
            state, plans[state.index], seen, ending, found, terms.setup.approves, terms.is_scheduled, last
        )
        judgement = judge(case)
        stop = state.index if judgement.held_at is None else judgement.held_at
        if judgement.verdict == Verdict.PASSED and last:
            later = look_ahead(state, plans, last, stop, recorded_screen(execution.steps, stop))
            judgement = with_later_steps(judgement, later, case)
        where = f"Step {(judgement.broken_at or stop) + 1} of {len(plans)}"
        reason = f"{where}: {judgement.reason}" if screen else judgement.reason
        judgement = replace(judgement, reason=reason)
    if judgement.verdict != Verdict.PASSED:
        return judgement
    if doubt := doubt_about(ending.view.writes or (), len(state.rules)):
        return doubt
    if (found.status or 0) >= 500:
        return Judgement(Verdict.UNCHECKED, f"The app answered {found.status} at the end.")
    if unverified := [at for at in state.unverified if at != judgement.held_at]:
        numbers = ", ".join(str(at + 1) for at in unverified)
        reason = f"Nothing showed that these steps worked: {numbers}. Give them checks."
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


def _tell_health(execution: Execution, judgement: Judgement) -> None:
    """Of the step at which it ended, and of later ones. The engine has spoken for those before."""
    state, match = execution.state, execution.state.attempt.match
    if judgement.trouble:
        health.condemn(execution.steps[judgement.broken_at or state.index], judgement.trouble)
    for seen in judgement.later:
        health.note_found(execution, execution.steps[seen.step], _drift_of(seen))
    if judgement.is_found and match:
        health.note_found(execution, execution.steps[state.index], drift := _drift_of(match))
        if drift:
            proposal = Propose(step=state.index, match=match, target=state.attempt.described)
            proposals.propose(execution, proposal, is_tried=False)


def _drift_of(found: Match | ScreenObservation) -> Issue | None:
    return Issue(kind="drifted", reason=" ".join(found.changes)) if found.way != "exact" else None
