"""One approval for all rows of a loop."""

from guidance.engine.autopilot_state import ActionPlan
from guidance.engine.state import State


def is_covered(state: State, order: ActionPlan) -> bool:
    loop = state.loop
    return bool(loop and state.row_end and _key(state.index, order.renamed) in (loop.covered or ()))


def extend_to_rows(state: State, order: ActionPlan) -> State:
    """Let an approval cover later rows: this control, and the loop's other writes as they were recorded."""
    if not ((loop := state.loop) and state.row_end and order.approval and order.approval.rows):
        return state
    known = (_key(at, None) for at in range(loop.step + 1, state.row_end) if state.specs[at].may_write)
    covered = dict.fromkeys([*(loop.covered or known), _key(state.index, order.renamed)])
    return state.with_loop(loop.replace(covered=list(covered)))


def _key(step: int, renamed: str | None) -> str:
    return f"{step} {renamed or ''}"
