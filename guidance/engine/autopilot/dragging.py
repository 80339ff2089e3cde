"""Where a drag grips its control and where it drops it, and whether both are as recorded."""

from core.language.text import shorten
from core.messages import say
from core.protocol.autopilot import Act
from core.resolver import find_element
from core.resolver.sameness import is_same_label, target_variants
from core.screen.elements import Element, Screen
from core.screen.geometry import Point
from core.screen.targets import Target
from guidance.engine.autopilot.hazards import signature_of
from guidance.engine.step_plans import StepPlan


def find_destination(destination: Target, screen: Screen) -> Element | None:
    """Find the only element of the recorded kind and name, wherever it is, or else ask the resolver."""
    recorded = destination.control
    kind = (recorded.tag, recorded.role, recorded.row)
    same_kind = (each for each in screen.elements if (each.tag, each.role, each.row) == kind)
    named = [each for each in same_kind if _has_label_of(destination, each)] if recorded.label else []
    if len(named) == 1:
        return named[0]
    index = find_element(destination, screen).index
    return None if index is None else screen.elements[index]


def find_doubt(step: StepPlan, own: Element, screen: Screen) -> str | None:
    """Return why a drag may be wrong. Cards and columns move, so only their names identify them."""
    if step.action != "drag" or not (step.target and step.destination and step.destination.element):
        return None
    if not (step.binding.record or _has_label_of(step.target, own)):
        return say(
            "This is “{found}”, not “{recorded}”.",
            found=shorten(own.label, 60),
            recorded=shorten(step.target.label, 60),
        )
    recorded, place = step.destination.element, find_destination(step.destination, screen)
    if place is None:
        return None
    if recorded.label:
        is_known = _has_label_of(step.destination, place)
    else:
        names = [(each.attr("id"), each.row, each.nearby) for each in (recorded, place)]
        is_known = any(then and then == now for then, now in zip(*names, strict=True))
    return None if is_known else say("Only its position says that this is where to drop it.")


def _has_label_of(target: Target, element: Element) -> bool:
    return any(is_same_label(each, Target(dom=element)) for each in target_variants(target))


def with_drop(act: Act, step: StepPlan, destination: Element | None) -> Act:
    grip, drop = _offset_in(step.target), _offset_in(step.destination)
    if grip and step.target and (box := step.target.place):
        ratio = step.target.provenance.pixel_ratio if step.target.provenance else 1
        grip = grip[0] * ratio / max(box[2], 1), grip[1] * ratio / max(box[3], 1)
    return act.replace(destination=destination and signature_of(destination), grip=grip, drop=drop)


def _offset_in(target: Target | None) -> Point | None:
    """Return the recorded pointer's offset from the element's corner, in CSS pixels."""
    if not (target and target.point and (box := target.place)):
        return None
    ratio = target.provenance.pixel_ratio if target.provenance else 1
    return (target.point[0] - box[0]) / ratio, (target.point[1] - box[1]) / ratio
