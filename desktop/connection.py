"""What is done with an account: at any time, a recording or a run."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from core.protocol.messages import Problem, RecordedPicture
from core.screen.geometry import Region
from desktop.capture import masking
from desktop.capture.camera import Camera
from desktop.capture.poller import Poller
from desktop.capture.watcher import Watch
from desktop.guiding import Guide
from desktop.loops import repeating
from desktop.outbox import Outbox
from desktop.platforms.interface import Unavailable
from desktop.recording import Recorder
from desktop.server import UNAUTHORIZED, Server, ServerError
from desktop.settings import Account
from desktop.sign_in import show
from desktop.video import filming

SEND_SECONDS, RETRY_SECONDS, ASK_SECONDS = 0.03, 1, 3


@dataclass(frozen=True)
class Listed:
    """A published procedure."""

    id: UUID
    title: str
    has_pages: bool


class Connection:
    def __init__(
        self,
        origin: str,
        account: Account,
        outbox: Outbox,
        lookout: Poller,
        excluded: Callable[[], Sequence[str]],
    ) -> None:
        masking.load_ocr()
        self.account, self.outbox, self.server = account, outbox, Server(origin, account.token)
        self._lookout, self._excluded = lookout, excluded
        self.guide = Guide(self.server, excluded, self._on_refusal)
        self.recorder = Recorder(outbox, session, excluded) if (session := outbox.unfinished) else None
        self.procedures: Sequence[Listed] | None = None
        self.problem, self.outage, self.is_revoked = "", "", False
        self.picture: tuple[RecordedPicture | None, bytes] = None, b""
        """Of the last step that had no control to mark."""
        self._asked_at = 0.0
        self._video: Region | None = None
        self._watching: ExitStack | None = None
        self._open = ExitStack()
        self._open.enter_context(closing(outbox))
        self._open.callback(self.guide.link.close)
        self._open.enter_context(repeating(self._send, SEND_SECONDS))
        self._open.enter_context(repeating(self.guide.link.turn, 0))
        self._open.callback(self.pause)

    def close(self) -> None:
        """A recording that is not finished is there next time, paused."""
        self._open.close()

    @property
    def is_paused(self) -> bool:
        return self._watching is None

    def record(self, video: Region | None) -> None:
        self.problem, self._video = "", video
        # A system that will not tell of input must not leave an empty recording behind.
        with self._lookout.platform.listen(lambda news: None):
            self.recorder = Recorder(self.outbox, self.outbox.begin(), self._excluded)
        self.resume()

    def resume(self) -> None:
        if not (recorder := self.recorder) or self._watching:
            return
        with ExitStack() as stack:
            try:
                if missing := masking.what_is_missing():
                    recorder.note(missing)
                elif self._video:
                    keep = partial(self.outbox.post, recorder.session, "clips")
                    stack.enter_context(
                        filming(
                            self._video, Camera(self._lookout, self._video, recorder.cares_for).shoot, keep
                        )
                    )
            except Unavailable as problem:
                recorder.note(problem.limitation)
            stack.enter_context(Watch(self._lookout, recorder).going())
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

    def start(self, procedure: Listed) -> None:
        """Only the portal can hand a run to the extension. This client then joins it."""
        self.problem = ""
        if procedure.has_pages:
            show(f"{self.server.origin}/procedures/{procedure.id}/")
        else:
            self.guide.start(procedure.id)

    def tend(self) -> None:
        """Input is listened to only while a run is at a step in a desktop app, or a recording is on."""
        if self.recorder:
            return
        if not self.guide.step:
            self.pause()
        elif self.is_paused:
            self._watching = ExitStack()
            self._watching.enter_context(Watch(self._lookout, self.guide).going())

    def _send(self) -> None:
        try:
            if self.procedures is None:
                rows = self.server.rows("procedures/", published="true")
                self.procedures = [
                    Listed(UUID(each["id"]), each["title"], bool(each["site"])) for each in rows
                ]
            # One at a time, so that closing does not wait for a long queue.
            self.outbox.send_next(self.server)
            self._await_the_extension()
            if (step := self.guide.step) and step.recorded and step.recorded != self.picture[0]:
                self.picture = step.recorded, self.server.picture(step.recorded.path)
            self.outage = ""
        except ServerError as error:
            self.outage, self.is_revoked = error.message, self.is_revoked or error.status == UNAUTHORIZED
            time.sleep(RETRY_SECONDS)

    def _await_the_extension(self) -> None:
        finished = self.outbox.finished
        if finished and finished["status"] == "recording" and time.monotonic() > self._asked_at + ASK_SECONDS:
            self._asked_at = time.monotonic()
            try:
                finished.update(self.server.get(f"recordings/{finished['id']}/"))
            except ServerError:
                self.outbox.finished = None

    def _on_refusal(self, problem: Problem) -> None:
        self.problem, self.is_revoked = problem.message, self.is_revoked or problem.status == UNAUTHORIZED
