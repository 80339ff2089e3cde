"""Acts as the user of one run: gives approvals and secrets, and gives up where judgement is needed."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from core import limits
from core.documents import fingerprint_of
from core.errors import Conflict
from core.messages import say, sentences
from core.protocol.autopilot import Approval, Handover
from core.protocol.run_view import RunView, StepView
from core.screen.urls import origin_matches
from guidance.engine.autopilot.transitions import UNCONFIRMED

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Dialog, Page

WAIT_MS = 250
# Handovers that a later screen may resolve, so the driver waits until the step's deadline.
TRANSIENT = ("doubt", "login", "failed", "unknown")
# Time for the page to show the result of a late answer.
AFTER_ANSWER_SECONDS = 6
# Time for the page to say why a write failed, which may tell a refusal from an unknown outcome.
COMPLAINT_SECONDS = 1.5


@dataclass(frozen=True)
class Ending:
    kind: Literal["finished", "needs_approval", "stuck"]
    view: RunView
    """The last view before the run was stopped."""
    reason: str = ""
    seconds: float = 0


@dataclass
class Driver:
    context: "BrowserContext"
    approves: bool = False
    approved: str = ""
    """The fingerprint of an approval that a person has given. If that is asked first, all are given."""
    secrets: Mapping[str, str] = field(default_factory=dict)
    """Secrets by the names of their environment variables."""
    secrets_stay_on: str | None = None
    """The only origin on which to type secrets. Owners give them, but editors decide where steps lead."""
    stops_the_run: bool = True
    files: Mapping[str, Path] = field(default_factory=dict)
    step_seconds: float = 15
    reconnect_seconds: float = limits.RECONNECT_SECONDS
    on_step: Callable[[RunView, StepView], None] = lambda view, step: None

    def connect(self, server: str, token: str) -> None:
        self._call("connect", {"server": server, "token": token})

    def run(
        self,
        message: Mapping[str, object],
        *,
        in_place: bool = False,
        stand_in: Mapping[str, object] | None = None,
    ) -> Ending:
        """Drive a run to its end. `message` starts or resumes it, and `in_place` uses the current tab."""
        began = time.monotonic()
        self.context.on("dialog", self._answer_dialog)
        try:
            self._call("takeUp", {"question": dict(message), "inPlace": in_place, "standIn": stand_in})
            self._press("auto", inputs={})
            ending = Ending(*self._drive(), seconds=time.monotonic() - began)
            self._finish(ending)
        finally:
            self.context.remove_listener("dialog", self._answer_dialog)
        return ending

    def _start_step(self, view: RunView, step: StepView) -> None:
        self.on_step(view, step)

    def _finish(self, ending: Ending) -> None:
        if self.stops_the_run:
            self._press("stop")

    def _drive(self) -> tuple[Literal["finished", "needs_approval", "stuck"], RunView, str]:
        view, place, deadline, tried = None, (-1, 0), 0.0, set[tuple[int, str]]()
        connected_at = time.monotonic()
        while True:
            update = self._call("news", {"revision": view.revision if view else -1, "milliseconds": WAIT_MS})
            if not update.get("view"):
                raise Conflict(update.get("problem") or say("The run was ended from elsewhere."))
            is_idle = view is not None and view.revision == update["view"]["revision"]
            view = RunView.read(update["view"])
            if (step := view.step) is None:
                if view.status == "completed":
                    return "finished", view, ""
                return "stuck", view, say("It was stopped.")
            if (now := (view.turn or 0, step.number)) > place:
                if step.number != place[1]:
                    self._start_step(view, step)
                tried = tried if now[0] == place[0] else set()
                place, deadline = now, time.monotonic() + self.step_seconds + (step.seconds or 0)
            if not update.get("isCutOff"):
                connected_at = time.monotonic()
            elif time.monotonic() - connected_at < self.reconnect_seconds:
                deadline = max(deadline, time.monotonic() + self.step_seconds)
                continue
            pilot, url = view.pilot, update.get("url")
            handover = pilot.handover if pilot else None
            if pilot and pilot.approval:
                self.approves |= fingerprint_of_approval(pilot.approval) == self.approved
                if not self.approves:
                    return "needs_approval", view, ". ".join(pilot.approval.details)
                self._press("approve", step=step.number, approval=pilot.approval.id)
            elif pilot and pilot.status == "held" and not pilot.reason:
                self._press("auto", inputs={})  # Our own pointer has touched the page.
            elif pilot and pilot.status == "held":
                return "stuck", view, pilot.reason or ""
            elif _needs_real_hover(step, handover) and (step.number, "hover") not in tried:
                tried.add((step.number, "hover"))
                if (point := self._call("present")) and (page := self._page_at(url)):
                    page.mouse.move(*point)
            elif _shows_nothing_yet(step, is_idle) and (step.number, step.phase) not in tried:
                # Once in each phase: while the step is lost, the last click is still the earlier step's.
                tried.add((step.number, step.phase))
                # A person's pointer rests on what they have clicked, which holds a CSS menu open.
                if (point := self._call("lastClick")) and (page := self._page_at(url)):
                    page.mouse.move(*point)
            elif handover and (step.number, handover.kind) not in tried:
                tried.add((step.number, handover.kind))
                if reason := self._handle_handover(step, handover, url):
                    return "stuck", view, reason
            deadline = self._deadline(view, deadline)
            is_writing = step.kind == "compose" and step.phase == "checking"
            if time.monotonic() > deadline and not is_writing:
                return "stuck", view, _stuck_reason(view, step, url, update.get("problem"))

    def _deadline(self, view: RunView, deadline: float) -> float:
        """Extend the deadline while the app's answer is awaited, and shorten it after a bad answer."""
        now, handover = time.monotonic(), view.pilot.handover if view.pilot else None
        if view.awaits:
            return max(deadline, now + min(self.step_seconds, AFTER_ANSWER_SECONDS))
        is_refused = any(each.outcome == "refused" for each in view.writes)
        is_over = handover is not None and (is_refused or handover.kind == "unknown")
        return min(deadline, now + COMPLAINT_SECONDS) if is_over else deadline

    def _handle_handover(self, step: StepView, handover: Handover, url: str | None) -> str | None:
        """Do what a script in the page cannot. Return a reason if only a person could do it."""
        key = handover.input or ""
        if step.kind == "note":
            self._press("confirm", step=step.number)
        elif handover.kind == "secret":
            if not (secret := self.secrets.get(secret_name(key))):
                return say("It takes a secret. Set {variable}.", variable=secret_name(key))
            if self._call("present") and (page := self._page_at(url)):
                page.keyboard.insert_text(secret)
                self._call("conclude")
        elif handover.kind == "file":
            if key not in self.files:
                return say("It takes a file. Give {option}.", option=f"--input {key}=PATH")
            if (point := self._call("present")) and (page := self._page_at(url)):
                return _upload(page, point, self.files[key])
        elif handover.kind == "input" and key:
            return say("It takes an input. Give {option}.", option=f"--input {key}=VALUE")
        elif handover.kind not in TRANSIENT:
            return sentences(say("It needs a person."), handover.words)
        return None

    def _answer_dialog(self, dialog: "Dialog") -> None:
        """Answer a dialog that the extension did not, as it was not recorded. A confirm needs approval."""
        if dialog.type in ("alert", "beforeunload") or (dialog.type == "confirm" and self.approves):
            dialog.accept()
        else:
            dialog.dismiss()

    def _page_at(self, url: str | None) -> "Page | None":
        """Return the only page at this URL, or None. It must be certain, since a secret is typed there."""
        pages = [each for each in self.context.pages if each.url == url]
        is_elsewhere = self.secrets_stay_on and not origin_matches(self.secrets_stay_on, url)
        return pages[0] if len(pages) == 1 and not is_elsewhere else None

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


def fingerprint_of_approval(approval: Approval) -> str:
    """Hash what a person is shown, in English. The approval's own id differs in another browser."""
    return fingerprint_of([approval.words, approval.details, approval.rows])


def secret_name(key: str) -> str:
    """Return a secret's environment variable. Never STEPMARK_SECRET_KEY, which is the server's own."""
    return f"STEPMARK_SECRET_{key.upper()}{'_INPUT' if key.upper() == 'KEY' else ''}"


def _needs_real_hover(step: StepView, handover: Handover | None) -> bool:
    """Whether to repeat a hover with the real pointer, since CSS `:hover` ignores a scripted one."""
    has_failed = handover is not None and handover.kind == "failed"
    return step.action == "hover" and (step.phase == "checking" or has_failed)


def _shows_nothing_yet(step: StepView, is_idle: bool) -> bool:
    """Whether a click has had no result so far, or has not brought up the next step's control."""
    return step.phase == "lost" or (step.action == "click" and step.phase == "checking" and is_idle)


def _stuck_reason(view: RunView, step: StepView, url: str | None, problem: str | None) -> str:
    pilot = view.pilot
    if pilot and pilot.handover and pilot.handover.kind == "login":
        return say("The app asks for a sign-in. Give a saved login that is still valid.")
    if pilot and (words := pilot.handover.words if pilot.handover else pilot.reason):
        before, advice, after = map(str.strip, words.partition(UNCONFIRMED))  # These views are in English.
        return sentences(before, advice and say("It was done, but nothing shows that it worked."), after)
    address = url or say("none")
    no_page = say("No page of the procedure’s site has loaded. The browser is at {address}.", address=address)
    return problem or step.hint or (no_page if step.phase == "looking" else say("It did not finish in time."))


def _upload(page: "Page", point: tuple[float, float], file: Path) -> str | None:
    """Give the file to the focused field, or else to the chooser that a click opens. Return why not."""
    from playwright.sync_api import TimeoutError as NoChooser

    for frame in page.frames:
        if (field := frame.locator("input[type=file]:focus")).count():
            field.set_input_files(file)
            return None
    try:
        with page.expect_file_chooser(timeout=AFTER_ANSWER_SECONDS * 1000) as chooser:
            page.mouse.move(*point)  # The browser has to be listening before the click.
            page.mouse.click(*point)
    except NoChooser:
        return say("The page did not ask for a file.")
    chooser.value.set_files(file)
    return None
