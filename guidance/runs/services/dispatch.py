"""Routes a client's message about a run to the service that handles it."""

from core.effects.outcomes import WriteProblem
from core.errors import Invalid
from core.messages import say
from core.protocol import messages
from guidance.engine.observations import Acted, Answered, RequestsHeld
from guidance.engine.write_state import EffectsVerdict
from guidance.engine.write_verification import LOST, judge_late
from guidance.runs.client import Client
from guidance.runs.models import Execution
from guidance.runs.services import autopilot, control_choices, effects, executions
from guidance.runs.services.plans import plans_of
from teams.models import Membership

# Messages about what happened in the page. Handling them needs no member.
Report = (
    messages.ReportScreen
    | messages.ReportAction
    | messages.ReportResult
    | messages.ReportEffects
    | messages.ReportHeld
)


def deliver(
    member: Membership, execution: Execution, message: messages.StartRun | messages.RunMessage, client: Client
) -> None:
    executions.set_capabilities(execution, client.capabilities)
    match message:
        case _ if isinstance(message, Report):
            deliver_report(execution, message, client)
        case messages.PressButton(button="do" | "auto"):
            autopilot.press(member, execution, message, client.acting_browser(field="button"))
        case messages.PressButton():
            control_choices.press(execution, message)
        case messages.ChooseControl():
            control_choices.choose(execution, message)
        case messages.PointAtControl():
            control_choices.point(execution, message)
        case messages.DescribeControl():
            control_choices.describe(execution, message)
        case messages.Remark():
            raise Invalid(say("Only a task accepts this message."), field="type")


def deliver_report(execution: Execution, message: Report, client: Client) -> None:
    executions.set_capabilities(execution, client.capabilities)
    match message:
        case messages.ReportScreen():
            executions.receive_screen(execution, message)
        case messages.ReportAction():
            cause = message.id if execution.client_can("effects") and not message.app else None
            acted = Acted.read(message.as_json()).replace(cause=cause)
            executions.report(execution, acted, message_id=message.id)
        case messages.ReportEffects():
            executions.report(execution, _answered(execution, message), message_id=message.id)
        case messages.ReportHeld():
            held = RequestsHeld.read(message.as_json() | {"cause": effects.cause_of(execution, message.act)})
            executions.report(execution, held, message_id=message.id)
        case messages.ReportResult():
            autopilot.receive_result(execution, message)


def _answered(execution: Execution, message: messages.ReportEffects) -> Answered:
    state, plans = execution.state, plans_of(execution)
    cause = effects.cause_of(execution, message.cause)
    earlier = {effects.cause_of(execution, each): own for each, own in message.earlier.items()}
    reported = earlier if message.effects is None else earlier | {cause: message.effects}
    # Of several actions in one step, the last counts.
    latest = {step: each for each, step in state.causes.items() if step in state.unjudged}
    verdicts = {
        step: judge_late(plans[step], reported[each], state.known.values())
        for step, each in latest.items()
        if each in reported
    }
    if message.effects is None and (step := state.causes.get(cause, -1)) in state.unjudged:
        verdicts[step] = EffectsVerdict(
            may_have_written=True, failure=WriteProblem(outcome="unknown", reason=LOST)
        )
    return Answered(
        cause=cause, effects=message.effects, earlier=earlier, dialog=message.dialog, verdicts=verdicts
    )
