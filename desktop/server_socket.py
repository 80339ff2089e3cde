"""The socket to the server. Messages go in order, each until it is answered."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from core import limits
from core.protocol.messages import (
    PROTOCOL,
    Hello,
    Problem,
    ReportScreen,
    RunMessage,
    RunView,
    ServerMessage,
    StartRun,
)
from desktop.server import Server

CAPABILITIES = ["desktop", "screenshot", "choose"]
TURN_SECONDS, RETRY_SECONDS = 0.03, 1
_read = TypeAdapter[ServerMessage](ServerMessage).validate_json

Question = StartRun | RunMessage


class Link:
    def __init__(
        self,
        server: Server,
        on_news: Callable[[RunView | Problem, Question | None], None],
        on_open: Callable[[], None],
    ) -> None:
        """`on_news` gets the question too, if it is an answer."""
        self._server, self._on_news, self._on_open = server, on_news, on_open
        self._questions: deque[Question] = deque()
        self._asked: Question | None = None
        self._socket: ClientConnection | None = None
        self.is_down = False

    def ask(self, question: Question) -> None:
        self._questions.append(question)

    def close(self) -> None:
        if socket := self._socket:
            self._socket = None
            socket.close()

    def turn(self) -> None:
        try:
            self._socket = self._socket or self._open()
            if not self._asked and self._questions:
                self._send_next(self._socket)
            with suppress(TimeoutError):
                self._receive(self._socket.recv(TURN_SECONDS))
        except (OSError, WebSocketException):
            self.is_down = True
            self.close()
            time.sleep(RETRY_SECONDS)

    def _open(self) -> ClientConnection:
        address = f"ws{self._server.origin.removeprefix('http')}/ws/v1/client/"
        socket = connect(address, proxy=None, max_size=limits.SOCKET_MESSAGE_BYTES, close_timeout=1)
        hello = Hello(type="hello", protocol=PROTOCOL, capabilities=CAPABILITIES, token=self._server.token)
        socket.send(hello.model_dump_json(exclude_none=True))
        self._asked, self.is_down = None, False
        self._on_open()
        return socket

    def _send_next(self, socket: ClientConnection) -> None:
        questions = self._questions
        # Of two screens in a row, only the second is still true.
        while len(questions) > 1 and all(isinstance(questions[at], ReportScreen) for at in (0, 1)):
            questions.popleft()
        self._asked = questions[0]
        socket.send(self._asked.model_dump_json(exclude_none=True))

    def _receive(self, text: str | bytes) -> None:
        # A later server may say things that this client does not know.
        with suppress(ValidationError):
            if isinstance(news := _read(text), RunView | Problem):
                answered = self._asked if self._asked and news.reply_to == self._asked.id else None
                if answered:
                    self._questions.popleft()
                    self._asked = None
                self._on_news(news, answered)
