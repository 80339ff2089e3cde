"""Starts the autopilot, receives the results of its acts, and stops it when permission is withdrawn."""

from collections.abc import Mapping
from uuid import UUID

from core.errors import Conflict, Forbidden
from core.messages import say
from core.protocol.messages import PressButton, ReportResult
from guidance.engine.observations import Performed, Pressed
from guidance.engine.screen_observation import Value
from guidance.engine.state import GIVEN_LATER
from guidance.runs.models import BrowserLock, Execution
from guidance.runs.services import browser_locks, effects, executions, permissions
from guidance.runs.services.inputs import left_empty, missing_inputs, parse_inputs, with_current_keys
from teams.models import Membership


def press(member: Membership, execution: Execution, message: PressButton, browser: str) -> None:
    """Handle the `do` button (one step) or the `auto` button (all remaining steps)."""
    with executions.updating(execution):
        is_late = message.button == "do" and message.step not in (None, execution.state.index + 1)
        if is_late or not execution.accepts_message(message.id):
            return
        if refusal := permissions.refusal_for(execution):
            raise Forbidden(refusal, field="button")
        if execution.browser not in ("", browser):
            raise Conflict(say("This run is being done in another browser."), field="button")
        browser_locks.acquire(member, browser, execution.pk)
        execution.browser = browser
        values = _input_values(execution, message.inputs, is_one_step=message.button == "do")
        empty = left_empty(execution.steps, message.inputs or {}) or None
        executions.apply(
            execution, Pressed(button=message.button, values=values, left_empty=empty), message.id
        )
        executions.evaluate_screen(execution)


def receive_result(execution: Execution, message: ReportResult) -> None:
    number = message.act.removeprefix(f"{execution.pk}.")
    cause = effects.cause_of(execution, message.act) if execution.client_can("effects") else None
    performed = Performed(act=number, outcome=message.outcome, reason=message.reason_as_message, cause=cause)
    executions.report(execution, performed, message_id=message.id)


def enforce(team_id: UUID) -> None:
    """Put on hold the runs that have lost their permission, without waiting for their next message."""
    holders = BrowserLock.objects.filter(team=team_id).values("holder")
    for execution in Execution.objects.filter(pk__in=holders, status="running"):
        with executions.updating(execution):
            pass  # `updating` applies the permissions.


def _input_values(
    execution: Execution, inputs: Mapping[str, str] | None, *, is_one_step: bool
) -> list[Value] | None:
    wanted = missing_inputs(execution, is_one_step=is_one_step)
    pilot = execution.state.pilot
    has_been_asked = pilot is not None and pilot.status == "held" and not pilot.is_one_step
    if inputs is None and wanted and not has_been_asked:
        return None
    defaults = {each.key: each.default for each in wanted if each.default}
    given = with_current_keys(execution.steps, inputs or {})
    entered = {
        key: value
        for key, value in given.items()
        if value.strip() or key in left_empty(execution.steps, given)
    }
    return [each.replace(step=GIVEN_LATER) for each in parse_inputs(execution.steps, defaults | entered)]
