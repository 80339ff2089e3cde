"""The socket to the server. Requests go one at a time, and each is resent until it is answered."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from core import limits
from core.protocol.messages import PROTOCOL, Hello, Problem, ReportScreen, RunMessage, ServerMessage, StartRun
from core.protocol.run_view import RunView
from desktop.language import language_header
from desktop.server import Server

CAPABILITIES = ["desktop", "screenshot", "choose"]
POLL_SECONDS, RETRY_SECONDS = 0.03, 1
_read = TypeAdapter[ServerMessage](ServerMessage).validate_json

Request = StartRun | RunMessage
Handler = Callable[[RunView | Problem, Request | None], None]
"""Takes a message from the server, and the request that it answers, if any."""


class ServerSocket:
    def __init__(self, server: Server, on_message: Handler, on_open: Callable[[], None]) -> None:
        self._server, self._on_message, self._on_open = server, on_message, on_open
        self._requests: deque[Request] = deque()
        self._pending: Request | None = None
        self._socket: ClientConnection | None = None
        self.is_down = False

    def send(self, request: Request) -> None:
        self._requests.append(request)

    def close(self) -> None:
        if socket := self._socket:
            self._socket = None
            socket.close()

    def poll(self) -> None:
        try:
            self._socket = self._socket or self._open()
            if not self._pending and self._requests:
                self._send_next(self._socket)
            with suppress(TimeoutError):
                self._receive(self._socket.recv(POLL_SECONDS))
        except (OSError, WebSocketException):
            self.is_down = True
            self.close()
            time.sleep(RETRY_SECONDS)

    def _open(self) -> ClientConnection:
        address = f"ws{self._server.origin.removeprefix('http')}/ws/v1/client/"
        socket = connect(
            address,
            additional_headers=language_header(),
            proxy=None,
            max_size=limits.SOCKET_MESSAGE_BYTES,
            close_timeout=1,
        )
        hello = Hello(type="hello", protocol=PROTOCOL, capabilities=CAPABILITIES, token=self._server.token)
        socket.send(hello.model_dump_json(exclude_none=True))
        self._pending, self.is_down = None, False
        self._on_open()
        return socket

    def _send_next(self, socket: ClientConnection) -> None:
        requests = self._requests
        # Of two screens in a row, the first is out of date.
        while len(requests) > 1 and all(isinstance(requests[at], ReportScreen) for at in (0, 1)):
            requests.popleft()
        self._pending = requests[0]
        socket.send(self._pending.model_dump_json(exclude_none=True))

    def _receive(self, text: str | bytes) -> None:
        # A newer server may send messages that this client does not know.
        with suppress(ValidationError):
            if isinstance(message := _read(text), RunView | Problem):
                answered = self._pending if self._pending and message.reply_to == self._pending.id else None
                if answered:
                    self._requests.popleft()
                    self._pending = None
                self._on_message(message, answered)
