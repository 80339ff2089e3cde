"""The commands that report a finished step's health, and propose its repair."""

from core.messages import sentences
from guidance.engine.commands import Clear, Command, Flag, Propose
from guidance.engine.logic_state import Outcome
from guidance.engine.state import Attempt, Issue, IssueKind, State


def report_step(state: State, step: int, outcome: Outcome | None) -> list[Command]:
    """Report on a step whose attempt `state` still holds. `outcome` is None if the run was stopped."""
    attempt = state.attempt
    if outcome == "omitted" or state.specs[step].is_logic:
        return []
    if outcome in (None, "skipped"):
        # After a step that was left undone, the app may well have nothing to show for this one.
        has_gap = state.has_gap or "assumed" in state.outcomes
        return [Flag(step=step, issue=attempt.issue)] if attempt.issue and not has_gap else []
    match = attempt.used or attempt.match
    if match is None:
        if attempt.issue and attempt.issue.kind == "missing":
            return [Flag(step=step, issue=attempt.issue.replace(kind="drifted"))]
        return [] if state.specs[step].has_target else [Clear(step=step)]
    if match.way == "exact":
        return [Clear(step=step)]
    kind: IssueKind = "drifted" if match.way == "found" else match.way
    drifted = Flag(step=step, issue=Issue(kind=kind, reason=sentences(*match.changes)))
    return [drifted, *(_propose_repair(attempt, step) if outcome == "verified" else [])]


def _propose_repair(attempt: Attempt, step: int) -> list[Propose]:
    """Propose a repair only for a control that the person used. Conditions that hold vouch for no other."""
    if not (attempt.used and attempt.used.ref):
        return []
    pointed = attempt.pick.target if attempt.pick and attempt.used.way == "pointed" else None
    return [Propose(step=step, match=attempt.used, target=attempt.described or pointed)]
