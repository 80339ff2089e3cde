"""Where a drag takes hold of its control, and where it lets go."""

from core.protocol.acting import Act
from core.screen.elements import Element
from core.screen.geometry import Point
from core.screen.targets import Target
from guidance.engine.piloting.hazards import signature_of
from guidance.engine.plans import StepPlan


def with_drop(act: Act, step: StepPlan, destination: Element | None) -> Act:
    grip, drop = _offset_in(step.target), _offset_in(step.destination)
    if grip and step.target and (box := step.target.place):
        ratio = step.target.provenance.pixel_ratio if step.target.provenance else 1
        grip = grip[0] * ratio / max(box[2], 1), grip[1] * ratio / max(box[3], 1)
    return act.but(destination=destination and signature_of(destination), grip=grip, drop=drop)


def _offset_in(target: Target | None) -> Point | None:
    """Of the pointer from the element's corner, in CSS pixels."""
    if not (target and target.point and (box := target.place)):
        return None
    ratio = target.provenance.pixel_ratio if target.provenance else 1
    return (target.point[0] - box[0]) / ratio, (target.point[1] - box[1]) / ratio
