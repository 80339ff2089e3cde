"""What a client is shown of a run that is done for its person."""

from core.protocol.acting import PilotView
from core.screen.events import MOVES
from guidance.engine.piloting import flight
from guidance.models import Execution
from guidance.services import leave
from guidance.services.inputs import open_inputs


def may_pilot(execution: Execution) -> bool:
    return execution.client_can("act") and (execution.state.is_piloted or not leave.refusal_for(execution))


def pilot_view(execution: Execution, address: str | None) -> PilotView | None:
    """`address` is where the open step leads, if it is a move."""
    state, pilot = execution.state, execution.state.pilot
    if pilot is None or pilot.status == "off":
        return None
    view = PilotView(status="working", is_one_step=pilot.is_one_step)
    if pilot.status == "needs_inputs":
        return view.but(status="needs_inputs", inputs=open_inputs(execution, is_one_step=pilot.is_one_step))
    if pilot.status == "held":
        return view.but(status="held", reason=pilot.reason)
    if handover := flight.handover_of(state):
        return view.but(status="handed", handover=handover)
    if approval := flight.approval_of(state):
        return view.but(status="asking", approval=approval)
    if act := state.attempt.effort.act or (pilot.held.release if pilot.held else None):
        act = act.but(id=f"{execution.pk}.{act.id}", url=address if act.action in MOVES else None)
    return view.but(act=act)
