"""Stands in for the person of one run: gives approvals and secrets, and gives up where it takes judgement."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from core.errors import Conflict
from core.protocol.autopilot import Handover
from core.protocol.messages import RunView, StepView
from guidance.engine.autopilot.transitions import UNCONFIRMED

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Dialog, Page

WAIT_MS = 250
# A later screen may lift these, so they are given the step's time.
PASSING = ("doubt", "login", "failed", "unknown")
# For the page to show what came of a late answer.
AFTER_ANSWER_SECONDS = 6
# For the page to say why a write failed, which may tell a refusal from an unknown outcome.
COMPLAINT_SECONDS = 1.5


@dataclass(frozen=True)
class Ending:
    kind: Literal["finished", "needs_approval", "stuck"]
    view: RunView
    """The last one before the run was stopped."""
    reason: str = ""
    seconds: float = 0


@dataclass
class Driver:
    context: "BrowserContext"
    approves: bool = False
    secrets: Mapping[str, str] = field(default_factory=dict)
    """By the names of their variables."""
    files: Mapping[str, Path] = field(default_factory=dict)
    step_seconds: float = 15
    on_step: Callable[[RunView, StepView], None] = lambda view, step: None

    def connect(self, server: str, token: str) -> None:
        self._call("connect", {"server": server, "token": token})

    def run(
        self,
        question: Mapping[str, object],
        *,
        in_place: bool = False,
        stand_in: Mapping[str, object] | None = None,
    ) -> Ending:
        """`question` is the message that starts or resumes it. `in_place` keeps to the tab in front."""
        began = time.monotonic()
        self.context.on("dialog", self._answer)
        try:
            self._call("takeUp", {"question": dict(question), "inPlace": in_place, "standIn": stand_in})
            self._press("auto", inputs={})
            ending = Ending(*self._attend(), seconds=time.monotonic() - began)
            self._conclude(ending)
        finally:
            self.context.remove_listener("dialog", self._answer)
        return ending

    def _begin(self, view: RunView, step: StepView) -> None:
        self.on_step(view, step)

    def _conclude(self, ending: Ending) -> None:
        self._press("stop")

    def _attend(self) -> tuple[Literal["finished", "needs_approval", "stuck"], RunView, str]:
        view, number, deadline, tried = None, 0, 0.0, set[tuple[int, str]]()
        while True:
            news = self._call("news", {"revision": view.revision if view else -1, "milliseconds": WAIT_MS})
            if not news.get("view"):
                raise Conflict(news.get("problem") or "The run was ended from elsewhere.")
            view = RunView.read(news["view"])
            if (step := view.step) is None:
                return (
                    ("finished", view, "")
                    if view.status == "completed"
                    else ("stuck", view, "It was stopped.")
                )
            if step.number > number:
                number, deadline = step.number, time.monotonic() + self.step_seconds
                self._begin(view, step)
            pilot, url = view.pilot, news.get("url")
            handover = pilot.handover if pilot else None
            if pilot and pilot.approval:
                if not self.approves:
                    return "needs_approval", view, ". ".join(pilot.approval.details)
                self._press("approve", step=step.number, approval=pilot.approval.id)
            elif pilot and pilot.status == "held" and not pilot.reason:
                self._press("auto", inputs={})  # Our own pointer has touched the page.
            elif _is_pointing(step, handover) and (step.number, "hover") not in tried:
                tried.add((step.number, "hover"))
                if (point := self._call("present")) and (page := self._page_at(url)):
                    page.mouse.move(*point)
            elif handover and (step.number, handover.kind) not in tried:
                tried.add((step.number, handover.kind))
                if reason := self._step_in(step, handover, url):
                    return "stuck", view, reason
            deadline = self._deadline(view, deadline)
            is_writing = step.kind == "compose" and step.phase == "checking"
            if time.monotonic() > deadline and not is_writing:
                return "stuck", view, _why(view, step, url, news.get("problem"))

    def _deadline(self, view: RunView, deadline: float) -> float:
        """The extension limits the wait for the app's answer. A bad answer leaves nothing to wait for."""
        now, handover = time.monotonic(), view.pilot.handover if view.pilot else None
        if view.awaits:
            return max(deadline, now + min(self.step_seconds, AFTER_ANSWER_SECONDS))
        is_refused = any(each.outcome == "refused" for each in view.writes)
        is_over = handover is not None and (is_refused or handover.kind == "unknown")
        return min(deadline, now + COMPLAINT_SECONDS) if is_over else deadline

    def _step_in(self, step: StepView, handover: Handover, url: str | None) -> str | None:
        """Does what a script in the page cannot, or says why nobody here can."""
        key = handover.input or ""
        if step.kind == "note":
            self._press("confirm", step=step.number)
        elif handover.kind == "secret":
            if not (secret := self.secrets.get(secret_name(key))):
                return f"It takes a secret. Set {secret_name(key)}."
            if self._call("present") and (page := self._page_at(url)):
                page.keyboard.insert_text(secret)
                self._call("conclude")
        elif handover.kind == "file":
            if key not in self.files:
                return f"It takes a file. Give --input {key}=PATH."
            if (point := self._call("present")) and (page := self._page_at(url)):
                with page.expect_file_chooser() as chooser:
                    page.mouse.click(*point)
                chooser.value.set_files(self.files[key])
        elif handover.kind == "input":
            return f"It takes an input. Give --input {key}=VALUE."
        elif handover.kind not in PASSING:
            return f"It needs a person. {handover.words}"
        return None

    def _answer(self, dialog: "Dialog") -> None:
        """The extension answers a recorded dialog. One of an unrecorded step takes an approval."""
        if dialog.type in ("alert", "beforeunload") or (dialog.type == "confirm" and self.approves):
            dialog.accept()
        else:
            dialog.dismiss()

    def _page_at(self, url: str | None) -> "Page | None":
        """None unless it is certain, since a secret is typed there."""
        pages = [each for each in self.context.pages if each.url == url]
        return pages[0] if len(pages) == 1 else None

    def _press(self, button: str, **more: object) -> None:
        self._call("press", {"button": button, **more})

    def _call(self, name: str, argument: object = None) -> Any:
        workers = [each for each in self.context.service_workers if each.url.startswith("chrome-extension:")]
        worker = workers[-1] if workers else self.context.wait_for_event("serviceworker")
        answer = worker.evaluate(_CALL, [name, argument])
        if "error" in answer:
            raise Conflict(answer["error"])
        return answer.get("value")


# A service worker is announced before its script has run. JSON drops what is undefined.
_CALL = """async ([name, argument]) => {
  while (!globalThis.runner) await new Promise((resolve) => setTimeout(resolve, 5));
  try {
    return JSON.parse(JSON.stringify({value: await runner[name](argument)}));
  } catch (error) {
    return {error: error.message};
  }
}"""


def secret_name(key: str) -> str:
    """STEPMARK_SECRET_KEY is the server's own, and must never be typed into a page."""
    return f"STEPMARK_SECRET_{key.upper()}{'_INPUT' if key.upper() == 'KEY' else ''}"


def _is_pointing(step: StepView, handover: Handover | None) -> bool:
    """A stylesheet answers only to a real pointer, so that follows the script's at once."""
    has_failed = handover is not None and handover.kind == "failed"
    return step.action == "hover" and (step.phase == "checking" or has_failed)


def _why(view: RunView, step: StepView, url: str | None, problem: str | None) -> str:
    pilot = view.pilot
    if pilot and pilot.handover and pilot.handover.kind == "login":
        return "The app asks for a sign-in. Give a saved login that is still valid."
    if pilot and (words := pilot.handover.words if pilot.handover else pilot.reason):
        return words.replace(UNCONFIRMED, "It was done, but nothing shows that it worked.")
    return (
        problem
        or step.hint
        or ("It did not end in its time." if step.phase != "looking" else None)
        or f"No page of the procedure’s site has loaded. The browser is at {url or 'none'}."
    )
