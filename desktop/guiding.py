"""The client's side of a guided run. It reports screens and actions, and the server decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from uuid import UUID, uuid4

from core.protocol import messages
from core.protocol.messages import Button, Problem
from core.protocol.run_view import RunView, StepView
from core.screen.elements import Screen
from core.screen.geometry import Point, Rect, centre, contains, to_document
from desktop.capture import privacy
from desktop.capture.gestures import Gesture
from desktop.capture.masking import mask_picture
from desktop.capture.poller import is_ours
from desktop.capture.privacy import Excluded
from desktop.capture.snapshots import Frame, Snapshot, masked_screenshot
from desktop.language import gettext as _
from desktop.platforms.interface import Window
from desktop.server import Server
from desktop.server_socket import Request, ServerSocket

GONE = (403, 404)


@dataclass(frozen=True)
class OverlayContent:
    """What the overlay shows."""

    progress: str
    instruction: str
    hint: str | None = None
    box: Rect | None = None
    candidates: Sequence[Rect] = ()


@dataclass(frozen=True)
class Report:
    context: tuple[object, ...]
    screen: Screen
    frame: Frame


class Guide:
    def __init__(self, server: Server, excluded: Excluded, on_refusal: Callable[[Problem], None]) -> None:
        self.socket = ServerSocket(server, self._on_message, self._resume)
        self.view: RunView | None = None
        self._excluded, self._on_refusal = excluded, on_refusal
        self._reported: Report | None = None
        self._answered_screen = Screen()
        """The last screen that the server has answered."""
        self._clicked_at: Point | None = None
        self._acted_at = 0.0
        self._stopped: UUID | None = None

    @property
    def step(self) -> StepView | None:
        """The current step, if it is done in a desktop app and the run is not paused."""
        view = self.view
        return view.step if view and view.step and view.step.app and not view.paused else None

    def start(self, procedure: UUID) -> None:
        self.socket.send(messages.StartRun(type="run.start", id=_new_id(), procedure=procedure))

    def press(self, button: Button, option: int | None = None) -> None:
        if (view := self.view) and view.step:
            press = messages.PressButton(
                type="run.press",
                id=_new_id(),
                execution=view.execution,
                button=button,
                step=view.step.number,
                option=option,
            )
            self.socket.send(press)
        if view and button == "stop":
            # Stop locally at once, even if the server is unreachable.
            self.view, self._stopped = None, view.execution

    def is_watching(self, window: Window) -> bool:
        step = self.step
        is_hidden = privacy.is_excluded_app(window, self._excluded()) or privacy.is_browser(window)
        return step is not None and window.app == step.app and not is_hidden

    def main_window(self, windows: Sequence[Window]) -> Window | None:
        """Return the front window of the current step's app."""
        return next(filter(self.is_watching, windows), None)

    def on_snapshot(self, snapshot: Snapshot) -> None:
        if not ((view := self.view) and (step := self.step) and self.is_watching(snapshot.frame.window)):
            return
        screen, last = snapshot.screen, self._reported
        needs_picture = bool(step.wants_screenshot or screen.is_limited)
        report = Report((view.execution, step.number, needs_picture), screen, snapshot.frame)
        is_reported = last and (last.context, last.screen) == (report.context, screen)
        if last and is_reported and (not needs_picture or last.frame.is_like(snapshot.frame)):
            return
        picture = mask_picture(masked_screenshot(snapshot.frame, [snapshot])) if needs_picture else None
        self._reported = report
        message = messages.ReportScreen(
            type="run.screen", id=_new_id(), execution=view.execution, screen=screen, screenshot=picture
        )
        self.socket.send(message)

    def on_gesture(self, gesture: Gesture) -> None:
        if not (view := self.view):
            return
        frame, element = gesture.raw.frame, gesture.element
        # A quick person may use the next control before the last action's result has been reported.
        if not (self._reported or gesture.replaces) and gesture.before.frame.at > self._acted_at:
            self.on_snapshot(gesture.before)
        self._acted_at = gesture.raw.at

        def in_window(point: Point | None) -> Point | None:
            return point and to_document((*point, 0, 0), frame.provenance)[:2]

        point = gesture.point or (centre(element.rect_px) if element and element.rect_px else None)
        # In a window with no accessibility tree, assume that typing goes where the person last clicked.
        point = point or (self._clicked_at if gesture.type == "input" else None)
        self._reported, self._clicked_at = None, gesture.point or self._clicked_at
        message = messages.ReportAction(
            type="run.action",
            id=gesture.id,
            execution=view.execution,
            action=gesture.type,
            app=frame.window.app,
            ref=element.ref if element else self._highlighted_at(gesture),
            label=element.label or None if element else None,
            key=gesture.value if gesture.type == "key" else None,
            point=in_window(point),
            drop=in_window(gesture.drop),
        )
        self.socket.send(message)

    def content(self, windows: Sequence[Window]) -> OverlayContent | None:
        """Return what the overlay should show, with the server's boxes moved to where the window is now."""
        if not ((view := self.view) and (step := self.step)):
            return None
        hint = " ".join(filter(None, [step.hint, step.advice])) or None
        progress = _("Step {number} of {total}").format(number=step.number, total=view.total)
        content = OverlayContent(progress, step.instruction, hint)
        if (window := self.main_window(windows)) is None:
            is_excluded = str(step.app).casefold() in map(str.casefold, self._excluded())
            hint = _("You have excluded {app}.") if is_excluded else _("Open {app}.")
            return replace(content, hint=hint.format(app=step.app))
        lookalikes = filter(None, (self._answered_screen.element_with(each.ref) for each in step.candidates))
        if candidates := list(filter(None, (self._current_box(each.rect_px, window) for each in lookalikes))):
            hint = _("I’m not sure which control is meant. Use it if it is marked.")
            return replace(content, hint=hint, candidates=candidates)
        box = self._current_box(step.location.rect_px if step.location else None, window)
        above = takewhile(lambda each: each.handle != window.handle, windows)
        if box and (cover := next((each for each in above if contains(each.rect_px, centre(box))), None)):
            hint = _("Move Stepmark’s window aside.") if is_ours(cover) else _("Bring {app} to the front.")
            return replace(content, hint=hint.format(app=step.app))
        return replace(content, box=box) if box or step.phase != "looking" else None

    def _current_box(self, rect: Rect | None, window: Window) -> Rect | None:
        """Move a box with its window. Return None after a resize, until the server answers a new screen."""
        then = self._answered_screen.provenance
        if not (rect and then and then.viewport_size and self._answered_screen.app == window.app):
            return None
        x, y, *size = window.rect_px
        if [round(each * then.scale_factor) for each in then.viewport_size] != list(map(round, size)):
            return None
        return rect[0] + x - then.viewport_origin[0], rect[1] + y - then.viewport_origin[1], rect[2], rect[3]

    def _highlighted_at(self, gesture: Gesture) -> str | None:
        """Return the highlighted element's ref if the click was on it, for a click too quick to scan."""
        step = self.step
        box = step and step.location and self._current_box(step.location.rect_px, gesture.raw.frame.window)
        return step.highlight if step and box and gesture.point and contains(box, gesture.point) else None

    def _resume(self) -> None:
        self._reported = None
        if (view := self.view) and view.step:
            self.socket.send(messages.ResumeRun(type="run.resume", id=_new_id(), execution=view.execution))

    def _on_message(self, message: RunView | Problem, request: Request | None) -> None:
        if isinstance(message, Problem):
            if message.status in GONE and not isinstance(request, messages.StartRun):
                self.view = None
            return self._on_refusal(message)
        if isinstance(request, messages.ReportScreen):
            self._answered_screen = request.screen
        view = self.view
        is_late = view and view.execution == message.execution and message.revision < view.revision
        if not (is_late or message.execution == self._stopped):
            self.view = message
        return None


def _new_id() -> str:
    return str(uuid4())
