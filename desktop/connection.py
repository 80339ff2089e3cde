"""The connection to one server, which does either a recording or a run at a time."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from core.protocol.messages import Problem
from core.protocol.run_view import RecordedPicture
from core.screen.geometry import Region
from desktop.capture import masking
from desktop.capture.camera import Camera
from desktop.capture.poller import Poller
from desktop.capture.privacy import Excluded
from desktop.capture.watcher import Watcher
from desktop.guiding import Guide
from desktop.loops import repeating
from desktop.outbox import Outbox
from desktop.platforms.interface import Unavailable
from desktop.recording import Recorder
from desktop.server import UNAUTHORIZED, Server, ServerError
from desktop.settings import Account
from desktop.sign_in import open_in_browser
from desktop.video import recording_video

SEND_SECONDS, RETRY_SECONDS, ASK_SECONDS = 0.03, 1, 3


@dataclass(frozen=True)
class Procedure:
    """A published procedure, as the home page lists it."""

    id: UUID
    title: str
    has_pages: bool


class Connection:
    def __init__(
        self, origin: str, account: Account, outbox: Outbox, poller: Poller, excluded: Excluded
    ) -> None:
        masking.load_ocr()
        self.account, self.outbox, self.server = account, outbox, Server(origin, account.token)
        self._poller, self._excluded = poller, excluded
        self.guide = Guide(self.server, excluded, self._on_refusal)
        self.recorder = Recorder(outbox, session, excluded) if (session := outbox.unfinished) else None
        self.procedures: Sequence[Procedure] | None = None
        self.problem, self.outage, self.is_revoked = "", "", False
        self.picture: tuple[RecordedPicture | None, bytes] = None, b""
        """The recorded screenshot of the last step that had no control to highlight."""
        self._asked_at = 0.0
        self._video: Region | None = None
        self._watching: ExitStack | None = None
        self._open = ExitStack()
        self._open.enter_context(closing(outbox))
        self._open.callback(self.guide.socket.close)
        self._open.enter_context(repeating(self._send, SEND_SECONDS))
        self._open.enter_context(repeating(self.guide.socket.poll, 0))
        self._open.callback(self.pause)

    def close(self) -> None:
        """Stop all work. An unfinished recording reopens, paused, at the next start."""
        self._open.close()

    @property
    def is_paused(self) -> bool:
        return self._watching is None

    def record(self, video: Region | None) -> None:
        self.problem, self._video = "", video
        # Try the listener first, so that a system that denies input leaves no empty recording.
        with self._poller.platform.listen(lambda event: None):
            self.recorder = Recorder(self.outbox, self.outbox.begin(), self._excluded)
        self.resume()

    def resume(self) -> None:
        if not (recorder := self.recorder) or self._watching:
            return
        with ExitStack() as stack:
            try:
                if missing := masking.ocr_limitation():
                    recorder.add_limitation(missing)
                elif self._video:
                    keep = partial(self.outbox.post, recorder.session, "clips")
                    camera = Camera(self._poller, self._video, recorder.is_watching)
                    stack.enter_context(recording_video(self._video, camera.take_frame, keep))
            except Unavailable as problem:
                recorder.add_limitation(problem.limitation)
            stack.enter_context(Watcher(self._poller, recorder).running())
            self._watching = stack.pop_all()

    def pause(self) -> None:
        if watching := self._watching:
            self._watching = None
            watching.close()

    def finish(self) -> None:
        self.pause()
        if recorder := self.recorder:
            self.outbox.finish(recorder.session)
            self.recorder = None

    def start(self, procedure: Procedure) -> None:
        """Start a run. One with browser steps starts from the portal, and this client then joins it."""
        self.problem = ""
        if procedure.has_pages:
            open_in_browser(f"{self.server.origin}/procedures/{procedure.id}/")
        else:
            self.guide.start(procedure.id)

    def tick(self) -> None:
        """Start or stop watching for a run, so that input is captured only at a step in a desktop app."""
        if self.recorder:
            return
        if not self.guide.step:
            self.pause()
        elif self.is_paused:
            self._watching = ExitStack()
            self._watching.enter_context(Watcher(self._poller, self.guide).running())

    def _send(self) -> None:
        try:
            if self.procedures is None:
                self.account = self.account.replace(language=self.server.get("me/").get("language"))
                rows = self.server.get_all("procedures/", published="true")
                self.procedures = [
                    Procedure(UUID(row["id"]), row["title"], bool(row["site"])) for row in rows
                ]
            # One at a time, so that closing does not wait for a long queue.
            self.outbox.send_next(self.server)
            self._poll_finished_recording()
            if (step := self.guide.step) and step.recorded and step.recorded != self.picture[0]:
                self.picture = step.recorded, self.server.picture(step.recorded.path)
            self.outage = ""
        except ServerError as error:
            self.outage, self.is_revoked = error.message, self.is_revoked or error.status == UNAUTHORIZED
            time.sleep(RETRY_SECONDS)

    def _poll_finished_recording(self) -> None:
        finished = self.outbox.finished
        if finished and finished["status"] == "recording" and time.monotonic() > self._asked_at + ASK_SECONDS:
            self._asked_at = time.monotonic()
            try:
                finished.update(self.server.get(f"recordings/{finished['id']}/"))
            except ServerError:
                self.outbox.finished = None

    def _on_refusal(self, problem: Problem) -> None:
        self.problem, self.is_revoked = problem.message, self.is_revoked or problem.status == UNAUTHORIZED
