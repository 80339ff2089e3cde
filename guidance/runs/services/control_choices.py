"""Handles a client's button presses, and its messages that choose, point at or describe a control."""

from core.errors import Conflict, Invalid
from core.messages import say
from core.protocol.messages import Capability, ChooseControl, DescribeControl, PointAtControl, PressButton
from core.screen.geometry import Provenance
from core.screen.targets import Target
from guidance.engine.observations import Described, Picked, Pressed
from guidance.engine.picks import create_pick
from guidance.runs.models import Execution
from guidance.runs.services import new_pictures
from guidance.runs.services.executions import apply, choice_of, evaluate_screen, report, updating
from recorder.images import Picture, read_data_url
from recorder.services.screenshots import store_screenshot
from teams.services.sites import require_recordable


def press(execution: Execution, message: PressButton) -> None:
    if message.button == "point":
        _require_capability(execution, "point")
    step = message.step - 1 if message.step and message.button not in ("stop", "pause", "hold") else None
    pressed = Pressed(button=message.button, step=step, option=message.option, approval=message.approval)
    report(execution, pressed, message_id=message.id)


def choose(execution: Execution, message: ChooseControl) -> None:
    _require_capability(execution, "choose")
    with updating(execution):
        if not _is_current(execution, message):
            return
        if (picked := choice_of(execution, message.ref)) is None:
            raise Conflict(say("This is not one of the step’s candidates."), field="ref")
        apply(execution, picked, message.id)
        evaluate_screen(execution)


def point(execution: Execution, message: PointAtControl) -> None:
    _require_capability(execution, "point")
    target = message.placed
    with updating(execution):
        if not _is_current(execution, message):
            return
        if not (execution.screen and execution.state.attempt.is_in_doubt):
            raise Conflict(say("This step is not waiting for anyone to point at its control."), field="step")
        pick = create_pick("pointed", target, execution.screen.screen)
        apply(execution, Picked(step=message.step - 1, pick=pick), message.id)
        # An element with no role appears only on the next screen, after the client is told to seek it.
        if execution.screen.screen.element_with(pick.ref):
            evaluate_screen(execution)


def describe(execution: Execution, message: DescribeControl) -> None:
    """Record the client's description of the control. One that is late or was not requested is dropped."""
    _require_capability(execution, "describe")
    picture = read_data_url(message.screenshot) if message.screenshot else None
    target = _with_resolution(message.placed, picture)
    with updating(execution):
        if not (_is_current(execution, message) and execution.screen):
            return
        if not (execution.state.attempt.undescribed or new_pictures.control_to_photograph(execution)):
            return
        require_recordable(execution.team_id, execution.screen.screen.url, field="screenshot")
        state = apply(execution, Described(step=message.step - 1, target=target), message.id)
        if picture and state.attempt.described:
            execution.screenshot = store_screenshot(execution.team_id, picture)
            if target.element and target.element.ref == state.attempt.ref:
                new_pictures.keep(execution, target, picture)


def _with_resolution(target: Target, picture: Picture | None) -> Target:
    if picture is None:
        return target
    provenance = target.provenance or Provenance()
    return target.replace(provenance=provenance.replace(resolution=(picture.width, picture.height)))


def _is_current(execution: Execution, message: ChooseControl | PointAtControl | DescribeControl) -> bool:
    return execution.accepts_message(message.id) and message.step == execution.state.index + 1


def _require_capability(execution: Execution, capability: Capability) -> None:
    if not execution.client_can(capability):
        raise Invalid(
            say("Name `{capability}` among the capabilities in hello first.", capability=capability),
            field="type",
        )
