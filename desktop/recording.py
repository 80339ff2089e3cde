"""The recorder, which turns gestures and snapshots into a recording's events and screens."""

from collections.abc import Sequence

from core.protocol.screen_changes import SentScreen
from core.protocol.uploads import EchoUpload, EventUpload
from core.screen.elements import Element, Screen
from core.screen.events import Event, Limitation
from core.screen.geometry import Point
from core.screen.targets import Target
from desktop.capture import privacy
from desktop.capture.gestures import Gesture
from desktop.capture.snapshots import Snapshot, masked_screenshot
from desktop.outbox import Outbox
from desktop.platforms.interface import Window
from desktop.platforms.trees import topmost_at

# A screen that appears later than this after a step is not that step's result.
SETTLING_SECONDS = 10


class Recorder:
    def __init__(self, outbox: Outbox, session: str, excluded: privacy.Excluded) -> None:
        self.session, self._outbox, self._excluded = session, outbox, excluded
        self.steps, self.has_used_browser = 0, False
        self.limitations: list[Limitation] = []
        self._last: Gesture | None = None
        self._sent: Screen | None = None

    def is_watching(self, window: Window) -> bool:
        return not privacy.is_excluded_app(window, self._excluded())

    def main_window(self, windows: Sequence[Window]) -> Window | None:
        """Return the front window of the last step's app, which shows that step's result."""
        app = self._last.raw.frame.window.app if self._last else None
        return next((each for each in windows if each.app == app and not privacy.is_browser(each)), None)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        if self._last and snapshot.frame.at - self._last.ended_at < SETTLING_SECONDS:
            self._post_screen(snapshot.screen)

    def on_gesture(self, gesture: Gesture) -> None:
        frame = gesture.raw.frame
        if privacy.is_browser(frame.window):
            return self._post_browser_click(gesture)
        if gesture.only_moves_caret:
            return None
        if not gesture.replaces:
            self._post_screen(gesture.before.screen)
        event = Event(
            type=gesture.type,
            id=gesture.id,
            replaces=gesture.replaces,
            timestamp=gesture.raw.at * 1000,
            app=frame.window.app,
            title=gesture.before.screen.title,
            target=_target(gesture, gesture.element, gesture.point),
            destination=gesture.drop
            and _target(gesture, topmost_at(gesture.drop, gesture.before.scan.elements), gesture.drop),
            value=gesture.value,
            limitation=gesture.limitation or frame.limitation,
        )
        # With no field to paint over, the picture might show what was typed.
        is_unknown_field = gesture.type == "input" and gesture.element is None
        picture = None if is_unknown_field else masked_screenshot(frame, gesture.raw.snapshots)
        self._outbox.post(self.session, "events", EventUpload(event=event, screenshot=picture))
        self._last, self._sent, self.steps = gesture, None, self.steps + (not gesture.replaces)
        return self._remember(event.limitation)

    def add_limitation(self, limitation: Limitation) -> None:
        if limitation not in self.limitations:
            self._outbox.post(self.session, "limitations", limitation)
        self._remember(limitation)

    def _remember(self, limitation: Limitation | None) -> None:
        if limitation and limitation not in self.limitations:
            self.limitations = [*self.limitations, limitation]

    def _post_browser_click(self, gesture: Gesture) -> None:
        self.has_used_browser, self._last = True, None
        if gesture.point and not gesture.replaces:
            echo = EchoUpload(
                id=gesture.id,
                pressed_at=gesture.raw.at * 1000,
                released_at=gesture.ended_at * 1000,
                point=gesture.point,
                rect_px=gesture.element and gesture.element.rect_px,
            )
            self._outbox.post(self.session, "echoes", echo)

    def _post_screen(self, screen: Screen) -> None:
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
        provenance=gesture.raw.frame.provenance,
    )
