"""Gets a token from the portal, whose page posts it to a port on this computer's loopback."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

FORM_BYTES = 1000


@contextmanager
def awaiting_a_token(origin: str, on_token: Callable[[str], None]) -> Iterator[str]:
    """The address of the portal's page that hands one over."""
    state = secrets.token_hex(16)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length), FORM_BYTES)) if length.isdecimal() else b""
            form = dict(parse_qsl(body.decode("ascii", "replace")))
            if not secrets.compare_digest(form.get("state", "").encode(), state.encode()):
                return self.send_error(
                    HTTPStatus.FORBIDDEN, explain="Press Connect in Stepmark's window again"
                )
            on_token(form.get("token", ""))
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", f"{origin}/desktop/?connected")
            return self.end_headers()

        def log_message(self, *ignored: object) -> None:
            """Nobody reads it."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        query = {
            "port": server.server_port,
            "state": state,
            "name": socket.gethostname()[:80] or "this computer",
        }
        try:
            yield f"{origin}/desktop/?{urlencode(query)}"
        finally:
            server.shutdown()


def show(address: str) -> None:
    """Some browsers' commands return only when the browser ends."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
