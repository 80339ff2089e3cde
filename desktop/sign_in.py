"""Sign-in through the portal, whose page posts a token to a loopback port on this computer."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

from desktop.language import gettext as _

FORM_BYTES = 1000


@contextmanager
def token_listener(origin: str, on_token: Callable[[str], None]) -> Iterator[str]:
    """Listen for a token during the block. Yield the URL of the portal's page that sends one."""
    state = secrets.token_hex(16)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length), FORM_BYTES)) if length.isdecimal() else b""
            form = dict(parse_qsl(body.decode("ascii", "replace")))
            if not secrets.compare_digest(form.get("state", "").encode(), state.encode()):
                advice = _("Press Connect in Stepmark's window again")
                return self.send_error(HTTPStatus.FORBIDDEN, explain=advice)
            on_token(form.get("token", ""))
            self.send_response(HTTPStatus.SEE_OTHER)
            self.send_header("Location", f"{origin}/desktop/?connected")
            return self.end_headers()

        def log_message(self, *ignored: object) -> None:
            """Suppress the request log."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        name = socket.gethostname()[:80] or "this computer"
        query = {"port": server.server_port, "state": state, "name": name}
        try:
            yield f"{origin}/desktop/?{urlencode(query)}"
        finally:
            server.shutdown()


def open_in_browser(address: str) -> None:
    # On a thread, since some browsers' commands return only when the browser exits.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
