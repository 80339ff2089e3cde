"""Builds the autopilot's part of a run's view."""

from core.protocol.autopilot import PilotView
from core.screen.events import MOVES
from guidance.engine.autopilot import transitions
from guidance.runs.models import Execution
from guidance.runs.services import permissions
from guidance.runs.services.inputs import missing_inputs
from guidance.runs.services.shown_steps import open_step
from guidance.runs.services.step_summaries import filled_instruction


def can_use_autopilot(execution: Execution) -> bool:
    is_piloted = execution.state.is_piloted
    return execution.client_can("act") and (is_piloted or not permissions.refusal_for(execution))


def pilot_view(execution: Execution, address: str | None) -> PilotView | None:
    """Return the autopilot's view, or None if it is off. `address` is where a navigation step leads."""
    state, pilot = execution.state, execution.state.pilot
    if pilot is None or pilot.status == "off":
        return None
    view = PilotView(status="working", is_one_step=pilot.is_one_step)
    if pilot.status == "needs_inputs":
        inputs = missing_inputs(execution, is_one_step=pilot.is_one_step)
        return view.replace(status="needs_inputs", inputs=inputs)
    if pilot.status == "held":
        return view.replace(status="held", reason=pilot.reason)
    if handover := transitions.due_handover(state):
        return view.replace(status="handed", handover=handover)
    if approval := transitions.due_approval(state):
        if not pilot.held:
            approval = approval.replace(words=filled_instruction(open_step(execution), state.known_plain))
        return view.replace(status="asking", approval=approval)
    if act := state.attempt.autopilot.act or (pilot.held.release if pilot.held else None):
        act = act.replace(id=f"{execution.pk}.{act.id}", url=address if act.action in MOVES else None)
    return view.replace(act=act)
