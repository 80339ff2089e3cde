"""Takes a client's message about a run to the service that deals with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from core.effects.outcomes import Objection
from core.errors import Invalid
from core.protocol import messages
from core.protocol.messages import RunView
from core.teams.models import Membership
from guidance.engine.answers import EffectsVerdict
from guidance.engine.observations import Acted, Answered, RequestsHeld
from guidance.engine.write_checks import LOST, judge_late
from guidance.models import Execution
from guidance.services import answers, effects, executions, locks, piloting
from guidance.services.plans import plans_of

# What happened in the page, for which it does not matter who reports it.
Report = (
    messages.ReportScreen
    | messages.ReportAction
    | messages.ReportResult
    | messages.ReportEffects
    | messages.ReportHeld
)


@dataclass(frozen=True)
class Client:
    """As it has introduced itself."""

    capabilities: Sequence[str] = ()
    browser: str | None = None

    def acting_browser(self, *, field: str) -> str:
        if not (self.browser and "act" in self.capabilities):
            raise Invalid(
                "Name `act` among the capabilities in hello first, and give a `client`.", field=field
            )
        return self.browser

    def only_its_own(self, view: RunView, *, holder: UUID) -> RunView:
        """Any of the person's browsers may watch, but only one is asked to act."""
        if view.pilot and view.pilot.act and not locks.is_held(self.browser, holder):
            return view.but(pilot=view.pilot.but(act=None))
        return view


def deliver(
    member: Membership, execution: Execution, message: messages.StartRun | messages.RunMessage, client: Client
) -> None:
    executions.attend(execution, client.capabilities)
    match message:
        case (
            messages.ReportScreen()
            | messages.ReportAction()
            | messages.ReportResult()
            | messages.ReportEffects()
            | messages.ReportHeld()
        ):
            deliver_report(execution, message, client)
        case messages.PressButton(button="do" | "auto"):
            piloting.press(member, execution, message, client.acting_browser(field="button"))
        case messages.PressButton():
            answers.press(execution, message)
        case messages.ChooseControl():
            answers.choose(execution, message)
        case messages.PointAtControl():
            answers.point(execution, message)
        case messages.DescribeControl():
            answers.describe(execution, message)
        case messages.Remark():
            raise Invalid("Only a task takes this.", field="type")


def deliver_report(execution: Execution, message: Report, client: Client) -> None:
    executions.attend(execution, client.capabilities)
    match message:
        case messages.ReportScreen():
            executions.receive_screen(execution, message)
        case messages.ReportAction():
            cause = message.id if execution.client_can("effects") and not message.app else None
            executions.report(
                execution, Acted.read(message.as_json()).but(cause=cause), message_id=message.id
            )
        case messages.ReportEffects():
            executions.report(execution, _answered(execution, message), message_id=message.id)
        case messages.ReportHeld():
            held = RequestsHeld.read(message.as_json() | {"cause": effects.cause_of(execution, message.act)})
            executions.report(execution, held, message_id=message.id)
        case messages.ReportResult():
            piloting.receive_result(execution, message)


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
            may_have_written=True, objection=Objection(outcome="unknown", reason=LOST)
        )
    return Answered(
        cause=cause, effects=message.effects, earlier=earlier, dialog=message.dialog, verdicts=verdicts
    )
