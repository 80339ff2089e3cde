"""Attends a check's run, and notes what else than the procedure could be to blame for its end."""

import time
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from automation.runner.driver import WAIT_MS, Driver, Ending
from automation.runner.write_blocker import SAFE_METHODS, WriteBlocker
from core import limits
from core.protocol.messages import RunView, StepView
from core.screen.urls import origin_matches

if TYPE_CHECKING:
    from playwright.sync_api import Dialog, Page, Request, Response

# Whoever asks would get the same, whatever they ask for.
TURNED_AWAY = (401, 403, 407, 408, 429)
# The extension gives up on a picture after 2.5 s.
PICTURE_SECONDS = 3


@dataclass
class Circumstances:
    url: str = ""
    """Where the browser was at the end."""
    status: int | None = None
    """With which that page was answered."""
    outage: str | None = None
    """How the app failed to answer, lately."""
    unanswered: str | None = None
    """The host of a page that did not load at all."""
    kept_back: list[str] = field(default_factory=list)
    kept_back_lately: list[str] = field(default_factory=list)
    was_asked: bool = False
    """The browser's own “Are you sure?” came, and was declined."""
    has_approved: bool = False
    """It has let a step change data."""
    not_allowed: list[str] = field(default_factory=list)
    """The requests for which it stopped at a step."""
    is_covered: bool = False
    """The control at which it stopped could not have been used."""
    is_cut_off: bool = False
    """The browser has lost Stepmark's server."""


@dataclass
class Checker(Driver):
    """Leaves the run open, so that its last attempt can still be judged."""

    restraint: WriteBlocker | None = None
    secrets_stay_on: str | None = None
    """An origin. Editors decide where a procedure leads, and the secrets are an owner's."""
    marked_writes: Collection[int] = ()
    """The numbers of the steps that an editor says change data, whatever is allowed."""
    found: Circumstances = field(default_factory=Circumstances)
    _number: int = 0
    _origins: list[str] = field(default_factory=list)
    _outages: list[str] = field(default_factory=list)
    _marks: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0), (0, 0)])
    """For each step that has begun, how many outages and kept-back requests came before it."""

    def check(self, view: RunView, stand_in: dict[str, object] | None) -> Ending:
        with self.restraint.imposed(self.context) if self.restraint else nullcontext():
            return self._check(view, stand_in)

    def _check(self, view: RunView, stand_in: dict[str, object] | None) -> Ending:
        """Opens the first page itself, since a tab that the extension opens would load unheard."""
        from playwright.sync_api import Error

        self._origins = view.origins
        self.context.on("response", self._on_response)
        self.context.on("requestfailed", self._on_failure)
        try:
            self.context.pages[0].goto(
                view.start_url or "", wait_until="commit", timeout=limits.CHECK_PAGE_SECONDS * 1000
            )
        except Error as error:
            self.found.unanswered = urlsplit(view.start_url or "").hostname
            self._outages = self._outages or [f"The app does not answer: {error.message.splitlines()[0]}"]
        question = {"type": "run.resume", "execution": str(view.execution)}
        ending = (
            Ending("stuck", view) if self._outages else self.run(question, in_place=True, stand_in=stand_in)
        )
        self._sum_up()
        return ending

    def _sum_up(self) -> None:
        """Lately is in the last step or the one before, which led to its page."""
        outages, kept_back = self._marks[-2]
        self.found.outage = next(iter(self._outages[outages:]), None)
        if self.restraint:
            self.found.kept_back = list(dict.fromkeys(self.restraint.kept_back))
            self.found.kept_back_lately = list(dict.fromkeys(self.restraint.kept_back[kept_back:]))

    def _attend(self) -> tuple[Literal["finished", "needs_approval", "stuck"], RunView, str]:
        """Approves a step that is asked about only for requests at which the app is said to read."""
        deadlines: dict[int, float] = {}
        while True:
            kind, view, reason = super()._attend()
            step, approval = view.step, view.pilot.approval if view.pilot else None
            if not (kind == "needs_approval" and step and approval and approval.requests and self.restraint):
                return kind, view, reason
            # A GET that writes is never kept back, so no pattern was meant for it.
            has_a_get = any(each.partition(" ")[0] in SAFE_METHODS for each in approval.requests)
            if has_a_get or step.number in self.marked_writes:
                return kind, view, reason
            self.found.not_allowed = [each for each in approval.requests if not self.restraint.covers(each)]
            deadline = deadlines.setdefault(step.number, time.monotonic() + self.step_seconds)
            if self.found.not_allowed or time.monotonic() > deadline:
                return kind, view, reason
            super()._press("approve", step=step.number, approval=approval.id)

    def _begin(self, view: RunView, step: StepView) -> None:
        if step.number == self._number:
            return
        self._number = step.number
        self._marks.append((len(self._outages), len(self.restraint.kept_back) if self.restraint else 0))
        super()._begin(view, step)

    def _conclude(self, ending: Ending) -> None:
        news = self._call("news", {"revision": ending.view.revision, "milliseconds": 0})
        self.found.url, self.found.is_cut_off = news.get("url") or "", bool(news.get("problem"))
        if ending.kind == "needs_approval" and (step := ending.view.step) and step.highlight:
            self.found.is_covered = not self._call("present")
            self._await_picture(ending.view)

    def _await_picture(self, view: RunView) -> None:
        """A control that has changed is photographed for its repair."""
        deadline = time.monotonic() + PICTURE_SECONDS
        while view.step and view.step.describe and time.monotonic() < deadline:
            news = self._call("news", {"revision": view.revision, "milliseconds": WAIT_MS})
            view = RunView.read(news["view"]) if news.get("view") else view

    def _press(self, button: str, **more: object) -> None:
        self.found.has_approved |= button == "approve"
        super()._press(button, **more)

    def _answer(self, dialog: "Dialog") -> None:
        if dialog.type == "confirm":
            self.found.has_approved |= self.approves
            self.found.was_asked = not self.approves
        super()._answer(dialog)

    def _page_at(self, url: str | None) -> "Page | None":
        is_elsewhere = self.secrets_stay_on and not origin_matches(self.secrets_stay_on, url)
        return None if is_elsewhere else super()._page_at(url)

    def _on_response(self, response: "Response") -> None:
        request, status = response.request, response.status
        if _is_a_page(request):
            self.found.status = status
        if (status >= 500 or status in TURNED_AWAY) and self._matters(request):
            self._outages.append(f"The app answered {status} for {urlsplit(request.url).path}.")

    def _on_failure(self, request: "Request") -> None:
        if request.failure != "net::ERR_ABORTED" and self._matters(request):
            self.found.unanswered = urlsplit(request.url).hostname
            self._outages.append(f"{self.found.unanswered} does not answer ({request.failure}).")

    def _matters(self, request: "Request") -> bool:
        """A page, or what one needs of its own app. An advertisement that fails excuses nothing."""
        is_needed = request.resource_type in ("document", "script", "xhr", "fetch")
        is_the_apps = "authorization" in request.headers or any(
            origin_matches(each, request.url) for each in self._origins
        )
        return _is_a_page(request) or (is_needed and is_the_apps)


def _is_a_page(request: "Request") -> bool:
    from playwright.sync_api import Error

    try:
        return request.is_navigation_request() and request.frame.parent_frame is None
    except Error:
        return True  # Of a new tab, which has no frame yet.
