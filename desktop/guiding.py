"""Carries a run between the desktop and the server. It decides nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from uuid import UUID, uuid4

from core.protocol import messages
from core.protocol.messages import Button, Problem, RunView, StepView
from core.screen.elements import Screen
from core.screen.geometry import Point, Rect, centre, contains, to_document
from desktop.capture import privacy
from desktop.capture.gestures import Gesture
from desktop.capture.masking import masked_picture
from desktop.capture.poller import is_ours
from desktop.capture.snapshots import Frame, Sight, screenshot_of
from desktop.platforms.interface import Window
from desktop.server import Server
from desktop.server_socket import Link, Question

GONE = (403, 404)


@dataclass(frozen=True)
class Cue:
    """What the overlay shows."""

    progress: str
    instruction: str
    hint: str | None = None
    box: Rect | None = None
    candidates: Sequence[Rect] = ()


@dataclass(frozen=True)
class Report:
    occasion: tuple[object, ...]
    screen: Screen
    glimpse: Frame


class Guide:
    def __init__(
        self, server: Server, excluded: Callable[[], Sequence[str]], on_refusal: Callable[[Problem], None]
    ) -> None:
        self.link = Link(server, self._on_news, self._resume)
        self.view: RunView | None = None
        self._excluded, self._on_refusal = excluded, on_refusal
        self._reported: Report | None = None
        self._judged = Screen()
        """The last screen that the server has answered."""
        self._clicked_at: Point | None = None
        self._acted_at = 0.0
        self._left: UUID | None = None

    @property
    def step(self) -> StepView | None:
        """The open step, if it is done in a desktop app."""
        view = self.view
        return view.step if view and view.step and view.step.app and not view.paused else None

    def start(self, procedure: UUID) -> None:
        self.link.ask(messages.StartRun(type="run.start", id=_new_id(), procedure=procedure))

    def press(self, button: Button, option: int | None = None) -> None:
        if (view := self.view) and view.step:
            self.link.ask(
                messages.PressButton(
                    type="run.press",
                    id=_new_id(),
                    execution=view.execution,
                    button=button,
                    step=view.step.number,
                    option=option,
                )
            )
        if view and button == "stop":
            # At once, even with no server in reach.
            self.view, self._left = None, view.execution

    def cares_for(self, window: Window) -> bool:
        step, is_excluded = self.step, privacy.is_among(window, self._excluded())
        return (
            step is not None and window.app == step.app and not (is_excluded or privacy.shows_pages(window))
        )

    def subject(self, windows: Sequence[Window]) -> Window | None:
        """The active window, or if that is another app's, the front one of the step's."""
        return next(filter(self.cares_for, windows), None)

    def on_sight(self, sight: Sight) -> None:
        if not ((view := self.view) and (step := self.step) and self.cares_for(sight.glimpse.window)):
            return
        screen, last = sight.screen, self._reported
        is_pictured = bool(step.wants_screenshot or screen.is_limited)
        report = Report((view.execution, step.number, is_pictured), screen, sight.glimpse)
        is_told = last and (last.occasion, last.screen) == (report.occasion, screen)
        if last and is_told and (not is_pictured or last.glimpse.is_like(sight.glimpse)):
            return
        self._reported, picture = (
            report,
            masked_picture(screenshot_of(sight.glimpse, [sight])) if is_pictured else None,
        )
        self.link.ask(
            messages.ReportScreen(
                type="run.screen", id=_new_id(), execution=view.execution, screen=screen, screenshot=picture
            )
        )

    def on_gesture(self, gesture: Gesture) -> None:
        if not (view := self.view):
            return
        glimpse, element = gesture.heard.glimpse, gesture.element
        # Someone quick is at the next control before the server has seen what came of the last.
        if not (self._reported or gesture.replaces) and gesture.before.glimpse.at > self._acted_at:
            self.on_sight(gesture.before)
        self._acted_at = gesture.heard.at

        def in_window(point: Point | None) -> Point | None:
            return point and to_document((*point, 0, 0), glimpse.provenance)[:2]

        point = gesture.point or (centre(element.rect_px) if element and element.rect_px else None)
        # In a window that says nothing, typing goes where the person last clicked.
        point = point or (self._clicked_at if gesture.type == "input" else None)
        self._reported, self._clicked_at = None, gesture.point or self._clicked_at
        self.link.ask(
            messages.ReportAction(
                type="run.action",
                id=gesture.id,
                execution=view.execution,
                action=gesture.type,
                app=glimpse.window.app,
                ref=element.ref if element else self._highlighted_at(gesture),
                label=element.label or None if element else None,
                key=gesture.value if gesture.type == "key" else None,
                point=in_window(point),
                drop=in_window(gesture.drop),
            )
        )

    def cue(self, windows: Sequence[Window]) -> Cue | None:
        """The server's box goes where its window has gone since."""
        if not ((view := self.view) and (step := self.step)):
            return None
        hint = " ".join(filter(None, [step.hint, step.advice])) or None
        cue = Cue(f"Step {step.number} of {view.total}", step.instruction, hint)
        if (window := self.subject(windows)) is None:
            is_excluded = str(step.app).casefold() in map(str.casefold, self._excluded())
            return replace(cue, hint=f"You have excluded {step.app}." if is_excluded else f"Open {step.app}.")
        rivals = filter(None, (self._judged.element_with(each.ref) for each in step.candidates))
        if candidates := list(filter(None, (self._followed(each.rect_px, window) for each in rivals))):
            return replace(
                cue,
                hint="I’m not sure which control is meant. Use it if it is marked.",
                candidates=candidates,
            )
        box = self._followed(step.location.rect_px if step.location else None, window)
        above = takewhile(lambda each: each.handle != window.handle, windows)
        if box and (cover := next((each for each in above if contains(each.rect_px, centre(box))), None)):
            return replace(
                cue,
                hint="Move Stepmark’s window aside." if is_ours(cover) else f"Bring {step.app} to the front.",
            )
        return replace(cue, box=box) if box or step.phase != "looking" else None

    def _followed(self, rect: Rect | None, window: Window) -> Rect | None:
        """None once it has another size, until the server has seen that."""
        if not (
            rect
            and (then := self._judged.provenance)
            and then.viewport_size
            and self._judged.app == window.app
        ):
            return None
        x, y, *size = window.rect_px
        if [round(each * then.scale_factor) for each in then.viewport_size] != list(map(round, size)):
            return None
        return rect[0] + x - then.viewport_origin[0], rect[1] + y - then.viewport_origin[1], rect[2], rect[3]

    def _highlighted_at(self, gesture: Gesture) -> str | None:
        """For a click that came too quickly to be read, the last screen says what was there."""
        step = self.step
        box = step and step.location and self._followed(step.location.rect_px, gesture.heard.glimpse.window)
        return step.highlight if step and box and gesture.point and contains(box, gesture.point) else None

    def _resume(self) -> None:
        self._reported = None
        if (view := self.view) and view.step:
            self.link.ask(messages.ResumeRun(type="run.resume", id=_new_id(), execution=view.execution))

    def _on_news(self, news: RunView | Problem, question: Question | None) -> None:
        if isinstance(news, Problem):
            if news.status in GONE and not isinstance(question, messages.StartRun):
                self.view = None
            return self._on_refusal(news)
        if isinstance(question, messages.ReportScreen):
            self._judged = question.screen
        view = self.view
        is_late = view is not None and view.execution == news.execution and news.revision < view.revision
        if not (is_late or news.execution == self._left):
            self.view = news
        return None


def _new_id() -> str:
    return str(uuid4())
