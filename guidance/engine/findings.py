"""What the end of a step says about its procedure."""

from guidance.engine.commands import Clear, Command, Flag, Propose
from guidance.engine.state import Attempt, Issue, Outcome, State, TroubleKind


def findings(state: State, step: int, outcome: Outcome | None) -> list[Command]:
    """`state` still has the step's attempt. There is no outcome if the run was stopped."""
    attempt = state.attempt
    if outcome == "omitted":
        return []
    if outcome in (None, "skipped"):
        # After a step that was left undone, the app may well have nothing to show for this one.
        has_gap = state.has_gap or "assumed" in state.outcomes
        return [Flag(step=step, trouble=attempt.trouble)] if attempt.trouble and not has_gap else []
    match = attempt.used or attempt.match
    if match is None:
        if attempt.trouble and attempt.trouble.kind == "missing":
            return [Flag(step=step, trouble=attempt.trouble.replace(kind="drifted"))]
        return [] if state.rules[step].has_target else [Clear(step=step)]
    if match.way == "exact":
        return [Clear(step=step)]
    kind: TroubleKind = "drifted" if match.way == "found" else match.way
    drifted = Flag(step=step, trouble=Issue(kind=kind, reason=" ".join(match.changes)))
    return [drifted, *(_proposal(attempt, step) if outcome == "verified" else [])]


def _proposal(attempt: Attempt, step: int) -> list[Propose]:
    """Checks that hold vouch for a control only if that is what the person used."""
    if not (attempt.used and attempt.used.ref):
        return []
    pointed = attempt.pick.target if attempt.pick and attempt.used.way == "pointed" else None
    return [Propose(step=step, match=attempt.used, target=attempt.described or pointed)]
