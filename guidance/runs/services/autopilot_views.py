"""What a client is shown of a run that is done for its person."""

from core.protocol.autopilot import PilotView
from core.screen.events import MOVES
from guidance.engine.autopilot import transitions
from guidance.runs.models import Execution
from guidance.runs.services import permissions
from guidance.runs.services.inputs import open_inputs


def may_pilot(execution: Execution) -> bool:
    return execution.client_can("act") and (
        execution.state.is_piloted or not permissions.refusal_for(execution)
    )


def pilot_view(execution: Execution, address: str | None) -> PilotView | None:
    """`address` is where the open step leads, if it is a move."""
    state, pilot = execution.state, execution.state.pilot
    if pilot is None or pilot.status == "off":
        return None
    view = PilotView(status="working", is_one_step=pilot.is_one_step)
    if pilot.status == "needs_inputs":
        return view.replace(
            status="needs_inputs", inputs=open_inputs(execution, is_one_step=pilot.is_one_step)
        )
    if pilot.status == "held":
        return view.replace(status="held", reason=pilot.reason)
    if handover := transitions.handover_of(state):
        return view.replace(status="handed", handover=handover)
    if approval := transitions.approval_of(state):
        return view.replace(status="asking", approval=approval)
    if act := state.attempt.effort.act or (pilot.held.release if pilot.held else None):
        act = act.replace(id=f"{execution.pk}.{act.id}", url=address if act.action in MOVES else None)
    return view.replace(act=act)
