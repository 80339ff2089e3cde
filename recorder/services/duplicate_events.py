"""Merging of echoes (the desktop client's reports of clicks in a browser) with the extension's events."""

from django.db import transaction

from core.messages import say
from core.protocol.uploads import EchoUpload
from core.screen.elements import Element
from core.screen.events import Event
from core.screen.targets import Target
from recorder.models import Recording, StoredLimitation

# A page receives a click up to this long after the system does.
LAG_MS = 400
# In CSS pixels. Bounds that differ more in size are another control's, such as one inside it.
SAME_SIZE = 4
POINTER_EVENTS = ("click", "double_click", "right_click", "check", "select", "drag")
WITHOUT_THE_EXTENSION = StoredLimitation(
    reason=say("What was done in the browser is missing, since the extension was not recording."),
    remedy=say("Start recording in the extension too."),
)


@transaction.atomic
def merge_echoes(recording: Recording) -> None:
    """Add each echo's position to its event, and delete all echoes."""
    # An echo with no event was outside the page or on a page that is never recorded, and leaves no trace.
    echoes = [EchoUpload.read(each.data) for each in recording.echoes.select_for_update()]
    if not echoes:
        return
    rows = [each for each in recording.events.select_for_update() if each.event.url]
    if not rows and recording.add_limitation(WITHOUT_THE_EXTENSION):
        recording.save(update_fields=["limitations"])
    for row in rows:
        event = row.event
        if not (echoes and event.type in POINTER_EVENTS and event.target and event.target.point):
            continue
        if _time_apart(event, nearest := min(echoes, key=lambda each: _time_apart(event, each))) <= LAG_MS:
            echoes.remove(nearest)
            row.data = event.replace(target=_with_echo(event.target, nearest)).as_json()
            row.save(update_fields=["data"])
    recording.echoes.all().delete()


def _time_apart(event: Event, echo: EchoUpload) -> float:
    moment = event.timestamp or 0
    return max(echo.pressed_at - moment, moment - echo.released_at, 0)


def _with_echo(target: Target, echo: EchoUpload) -> Target:
    target, dom = target.replace(desktop_point=echo.point), target.dom
    if not (dom and dom.rect_px and target.point and target.provenance):
        return target
    x, y, *size = dom.rect_px
    # The two points differ by the error in the extension's estimate of the page's position.
    rect = (x + echo.point[0] - target.point[0], y + echo.point[1] - target.point[1], *size)
    slack = SAME_SIZE * target.provenance.pixel_ratio
    if echo.rect_px and all(abs(a - b) <= slack for a, b in zip(size, echo.rect_px[2:], strict=True)):
        rect = echo.rect_px
    return target.replace(a11y=(target.a11y or Element(role=dom.role, name=dom.name)).replace(rect_px=rect))
