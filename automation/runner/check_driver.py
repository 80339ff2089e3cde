"""Drives a check's run, and notes causes other than the procedure that could explain how it ended."""

import time
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from automation.runner.driver import WAIT_MS, Driver, Ending
from automation.runner.write_blocker import SAFE_METHODS, WriteBlocker
from core import limits
from core.messages import say
from core.protocol.run_view import RunView, StepView
from core.screen.urls import origin_matches

if TYPE_CHECKING:
    from playwright.sync_api import Dialog, Request, Response

# Statuses that reject the client itself, whatever it asks for.
ACCESS_ERRORS = (401, 403, 407, 408, 429)
# The extension gives up on a picture after 2.5 s.
PICTURE_SECONDS = 3


@dataclass
class BrowserFacts:
    url: str = ""
    """The browser's address at the end."""
    status: int | None = None
    """The HTTP status of that page."""
    outage: str | None = None
    """How the app failed to answer during the last two steps."""
    unanswered: str | None = None
    """The host of a page that did not load at all."""
    kept_back: list[str] = field(default_factory=list)
    kept_back_lately: list[str] = field(default_factory=list)
    was_asked: bool = False
    """Whether a browser confirmation dialog appeared, and was declined."""
    has_approved: bool = False
    """Whether the driver let a step change data."""
    not_allowed: list[str] = field(default_factory=list)
    """The requests that made the driver stop at a step."""
    is_covered: bool = False
    """Whether something covers the control at which the run stopped."""
    is_cut_off: bool = False
    """Whether the browser lost its connection to Stepmark's server."""


@dataclass
class CheckDriver(Driver):
    """A driver that leaves the run open, so that its last attempt can still be judged."""

    blocker: WriteBlocker | None = None
    reconnect_seconds: float = 0
    marked_writes: Collection[int] = ()
    """The numbers of the steps that an editor marked as writes. No allowed pattern covers these."""
    facts: BrowserFacts = field(default_factory=BrowserFacts)
    _number: int = 0
    _origins: list[str] = field(default_factory=list)
    _outages: list[str] = field(default_factory=list)
    _marks: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0), (0, 0)])
    """For each step that has begun, how many outages and kept-back requests came before it."""

    def check(self, view: RunView, stand_in: dict[str, object] | None) -> Ending:
        with self.blocker.installed_on(self.context) if self.blocker else nullcontext():
            return self._check(view, stand_in)

    def _check(self, view: RunView, stand_in: dict[str, object] | None) -> Ending:
        """Open the first page and drive the run. A tab opened by the extension would load unobserved."""
        from playwright.sync_api import Error

        self._origins, url = view.origins, view.start_url or ""
        self.context.on("response", self._on_response)
        self.context.on("requestfailed", self._on_failure)
        try:
            self.context.pages[0].goto(url, wait_until="commit", timeout=limits.CHECK_PAGE_SECONDS * 1000)
        except Error as error:
            self.facts.unanswered = urlsplit(url).hostname
            reason = error.message.splitlines()[0]
            self._outages = self._outages or [say("The app does not answer: {reason}", reason=reason)]
        message = {"type": "run.resume", "execution": str(view.execution)}
        ending = Ending("stuck", view)
        if not self._outages:
            ending = self.run(message, in_place=True, stand_in=stand_in)
        self._collect_recent()
        return ending

    def _collect_recent(self) -> None:
        """Collect recent outages and blocked requests: of the last step, and the one that led to its page."""
        outages, kept_back = self._marks[-2]
        self.facts.outage = next(iter(self._outages[outages:]), None)
        if self.blocker:
            self.facts.kept_back = list(dict.fromkeys(self.blocker.kept_back))
            self.facts.kept_back_lately = list(dict.fromkeys(self.blocker.kept_back[kept_back:]))

    def _drive(self) -> tuple[Literal["finished", "needs_approval", "stuck"], RunView, str]:
        """Drive the run, and approve a step if all of its requests match the allowed patterns."""
        deadlines: dict[int, float] = {}
        while True:
            kind, view, reason = super()._drive()
            step, approval = view.step, view.pilot.approval if view.pilot else None
            if not (kind == "needs_approval" and step and approval and approval.requests and self.blocker):
                return kind, view, reason
            # A GET that writes is never kept back, so no pattern was meant for it.
            has_a_get = any(each.partition(" ")[0] in SAFE_METHODS for each in approval.requests)
            if has_a_get or step.number in self.marked_writes:
                return kind, view, reason
            self.facts.not_allowed = [each for each in approval.requests if not self.blocker.covers(each)]
            deadline = deadlines.setdefault(step.number, time.monotonic() + self.step_seconds)
            if self.facts.not_allowed or time.monotonic() > deadline:
                return kind, view, reason
            super()._press("approve", step=step.number, approval=approval.id)

    def _start_step(self, view: RunView, step: StepView) -> None:
        if step.number == self._number:
            return
        self._number = step.number
        self._marks.append((len(self._outages), len(self.blocker.kept_back) if self.blocker else 0))
        super()._start_step(view, step)

    def _finish(self, ending: Ending) -> None:
        update = self._call("news", {"revision": ending.view.revision, "milliseconds": 0})
        self.facts.url, self.facts.is_cut_off = update.get("url") or "", bool(update.get("problem"))
        if ending.kind == "needs_approval" and (step := ending.view.step) and step.highlight:
            self.facts.is_covered = not self._call("present")
            self._await_picture(ending.view)

    def _await_picture(self, view: RunView) -> None:
        """Wait for the screenshot of a changed control, which its repair needs."""
        deadline = time.monotonic() + PICTURE_SECONDS
        while view.step and view.step.describe and time.monotonic() < deadline:
            update = self._call("news", {"revision": view.revision, "milliseconds": WAIT_MS})
            view = RunView.read(update["view"]) if update.get("view") else view

    def _press(self, button: str, **more: object) -> None:
        self.facts.has_approved |= button == "approve"
        super()._press(button, **more)

    def _answer_dialog(self, dialog: "Dialog") -> None:
        if dialog.type == "confirm":
            self.facts.has_approved |= self.approves
            self.facts.was_asked = not self.approves
        super()._answer_dialog(dialog)

    def _on_response(self, response: "Response") -> None:
        request, status = response.request, response.status
        if _is_a_page(request):
            self.facts.status = status
        if (status >= 500 or status in ACCESS_ERRORS) and self._matters(request):
            self._outages.append(
                say("The app answered {status} for {path}.", status=status, path=urlsplit(request.url).path)
            )

    def _on_failure(self, request: "Request") -> None:
        if request.failure != "net::ERR_ABORTED" and self._matters(request):
            self.facts.unanswered = urlsplit(request.url).hostname
            host = self.facts.unanswered
            self._outages.append(say("{host} does not answer ({error}).", host=host, error=request.failure))

    def _matters(self, request: "Request") -> bool:
        """Whether the request is for a page, or for what a page needs from its own app. Ads do not count."""
        is_needed = request.resource_type in ("document", "script", "xhr", "fetch")
        is_on_site = any(origin_matches(each, request.url) for each in self._origins)
        return _is_a_page(request) or (is_needed and (is_on_site or "authorization" in request.headers))


def _is_a_page(request: "Request") -> bool:
    from playwright.sync_api import Error

    try:
        return request.is_navigation_request() and request.frame.parent_frame is None
    except Error:
        return True  # Of a new tab, which has no frame yet.
