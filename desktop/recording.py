"""Turns what is watched into a recording's events and screens."""

from collections.abc import Callable, Sequence

from core.protocol.screen_changes import SentScreen
from core.protocol.uploads import EchoUpload, EventUpload
from core.screen.elements import Element, Screen
from core.screen.events import Event, Limitation
from core.screen.geometry import Point
from core.screen.targets import Target
from desktop.capture import privacy
from desktop.capture.gestures import Gesture
from desktop.capture.snapshots import Sight, screenshot_of
from desktop.outbox import Outbox
from desktop.platforms.interface import Window
from desktop.platforms.trees import topmost_at

# What a window shows later than this after a step is not that step's doing.
SETTLING_SECONDS = 10


class Recorder:
    def __init__(self, outbox: Outbox, session: str, excluded: Callable[[], Sequence[str]]) -> None:
        self.session, self._outbox, self._excluded = session, outbox, excluded
        self.steps, self.has_met_a_browser = 0, False
        self.limitations: list[Limitation] = []
        self._last: Gesture | None = None
        self._sent: Screen | None = None

    def cares_for(self, window: Window) -> bool:
        return not privacy.is_among(window, self._excluded())

    def subject(self, windows: Sequence[Window]) -> Window | None:
        """What the last step has led to is in its app's front window."""
        app = self._last.heard.glimpse.window.app if self._last else None
        return next((each for each in windows if each.app == app and not privacy.shows_pages(each)), None)

    def on_sight(self, sight: Sight) -> None:
        if self._last and sight.glimpse.at - self._last.ended_at < SETTLING_SECONDS:
            self._send(sight.screen)

    def on_gesture(self, gesture: Gesture) -> None:
        glimpse = gesture.heard.glimpse
        if privacy.shows_pages(glimpse.window):
            return self._echo(gesture)
        if gesture.only_moves_the_caret:
            return None
        if not gesture.replaces:
            self._send(gesture.before.screen)
        event = Event(
            type=gesture.type,
            id=gesture.id,
            replaces=gesture.replaces,
            timestamp=gesture.heard.at * 1000,
            app=glimpse.window.app,
            title=gesture.before.screen.title,
            target=_target(gesture, gesture.element, gesture.point),
            destination=gesture.drop
            and _target(gesture, topmost_at(gesture.drop, gesture.before.reading.elements), gesture.drop),
            value=gesture.value,
            limitation=gesture.limitation or glimpse.limitation,
        )
        # With no field to paint over, the picture might show what was typed.
        is_blind_typing = gesture.type == "input" and gesture.element is None
        picture = None if is_blind_typing else screenshot_of(glimpse, gesture.heard.sights)
        self._outbox.post(self.session, "events", EventUpload(event=event, screenshot=picture))
        self._last, self._sent, self.steps = gesture, None, self.steps + (not gesture.replaces)
        return self._remember(event.limitation)

    def note(self, limitation: Limitation) -> None:
        if limitation not in self.limitations:
            self._outbox.post(self.session, "limitations", limitation)
        self._remember(limitation)

    def _remember(self, limitation: Limitation | None) -> None:
        if limitation and limitation not in self.limitations:
            self.limitations = [*self.limitations, limitation]

    def _echo(self, gesture: Gesture) -> None:
        self.has_met_a_browser, self._last = True, None
        if gesture.point and not gesture.replaces:
            echo = EchoUpload(
                id=gesture.id,
                pressed_at=gesture.heard.at * 1000,
                released_at=gesture.ended_at * 1000,
                point=gesture.point,
                rect_px=gesture.element and gesture.element.rect_px,
            )
            self._outbox.post(self.session, "echoes", echo)

    def _send(self, screen: Screen) -> None:
        if screen != self._sent:
            self._outbox.post(self.session, "screens", SentScreen(screen=screen))
            self._sent = screen


def _target(gesture: Gesture, element: Element | None, point: Point | None) -> Target | None:
    if not (element or point):
        return None
    return Target(
        strategy="a11y" if element else "position",
        a11y=element and element.replace(focused=None),
        point=point,
        provenance=gesture.heard.glimpse.provenance,
    )
