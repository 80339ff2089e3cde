"""Stores what a run has found out about its procedure."""

from guidance.engine.commands import Clear, Command, Flag, Propose
from guidance.repairs.services import health, proposals
from guidance.runs.models import Execution


def on_command(execution: Execution, command: Command) -> None:
    match command:
        case Clear():
            health.clear(execution.steps[command.step])
        # A check judges its last step itself, since it knows whether the app was down.
        case Flag() if not (execution.is_a_check and execution.status == "stopped"):
            health.flag(execution, execution.steps[command.step], command.issue)
            proposals.propose_conditions(execution, command)
        case Propose():
            proposals.propose(execution, command)
