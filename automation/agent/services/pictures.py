"""The screenshots of a task's steps."""

from automation.agent.models import Task
from core.protocol.messages import DescribeControl
from core.screen.elements import Element, Screen
from core.screen.geometry import Provenance, to_document
from core.screen.targets import Target
from recorder.images import Picture
from recorder.services.screenshots import store_screenshot
from teams.services.sites import require_recordable


def wanted_control(task: Task) -> str | None:
    """Return the ref of the control to photograph before the open step uses it."""
    state, act = task.state, task.state.order.act
    if not (
        state.phase in ("asking", "acting")
        and act
        and act.control
        and "describe" in task.capabilities.split()
    ):
        return None
    return None if task.pictures.filter(number=state.steps + 1).exists() else act.control.ref


def keep(task: Task, message: DescribeControl, picture: Picture | None) -> None:
    if message.step != task.state.steps + 1 or not (wanted_control(task) and task.screen):
        return
    require_recordable(task.team_id, task.screen.url, field="screenshot")
    target = message.placed
    provenance = (target.provenance or Provenance()).replace(
        resolution=picture and (picture.width, picture.height)
    )
    geometry = Target(dom=Element(rect_px=target.control.rect_px), provenance=provenance).as_json()
    screenshot = store_screenshot(task.team_id, picture) if picture else None
    task.pictures.create(team_id=task.team_id, number=message.step, screenshot=screenshot, geometry=geometry)


def as_pictured(screen: Screen, ref: str | None, geometry: Target) -> Screen:
    """Return the screen as it was scrolled in its step's picture, with the control where that shows it."""
    then = screen.provenance or Provenance()
    elements = [
        each.replace(rect_px=each.rect_px and to_document(each.rect_px, then)) for each in screen.elements
    ]
    placed = screen.replace(elements=elements).placed(geometry.provenance or Provenance())
    own = [
        each.replace(rect_px=geometry.control.rect_px) if each.ref == ref else each
        for each in placed.elements
    ]
    return placed.replace(elements=own)
