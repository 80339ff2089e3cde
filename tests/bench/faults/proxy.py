"""A reverse proxy on loopback, which injects a fault into one write between the browser and an app."""

import json
import re
import select
import socket
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

LATE_SECONDS = 20
GATEWAY_SIGN_IN = "/gateway/sign-in"
STATIC = re.compile(r"\.(css|js|png|gif|svg|woff2?|ico)(\?|$)")
HOP_HEADERS = {"connection", "keep-alive", "transfer-encoding", "content-length"}
ERRORS = {"en": "The change could not be saved.", "ja": "変更を保存できませんでした。"}
SIGN_IN = {"en": "Sign in", "ja": "サインイン"}
PAGE = "<!doctype html><html lang={language}><meta charset=utf-8><title>{words}</title><h1>{words}</h1>{more}"


@dataclass
class Injection:
    """One trial's fault, and what became of its write. Only one such request meets the fault."""

    write: str = "(?!)"  # A pattern for "METHOD PATH BODY"
    fault: str = "none"
    undone: Callable[[], AbstractContextManager] | None = None  # Takes back what the app stores meanwhile.
    success: dict | None = None  # In place of `undone`: what the app answers when it has stored a write
    nth: int = 1  # Which of those requests meets it
    sent: int = 0  # By the browser
    received: int = 0  # By the app
    is_signed_out: bool = False
    is_over: threading.Event = field(default_factory=threading.Event)


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, app_url, language, sign_in_path):
        super().__init__(("127.0.0.1", 0), Handler)
        self.app_port, self.language, self.sign_in_path = urlsplit(app_url).port, language, sign_in_path
        self.origin, self.injection = f"http://127.0.0.1:{self.server_port}", Injection()
        self.changed, self.writes_under_way = threading.Condition(), 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @contextmanager
    def injecting(self, injection):
        """Apply the injection. On exit, wait until the app has handled every write on its way."""
        self.injection = injection
        try:
            yield injection
        finally:
            injection.is_over.set()
            with self.changed:
                assert self.changed.wait_for(lambda: not self.writes_under_way, 60), (
                    "The app does not answer."
                )
            self.injection = Injection()

    @contextmanager
    def writing(self, injection):
        """Count a write while it is under way, and yield the fault to apply to it."""
        with self.changed:
            self.writes_under_way += 1
            injection.sent += 1
            fault = injection.fault if injection.sent == injection.nth else "none"
        try:
            yield fault
        finally:
            with self.changed:
                self.writes_under_way -= 1
                self.changed.notify_all()


class Handler(BaseHTTPRequestHandler):
    """Answers one request a connection: Chromium itself repeats a request whose reused connection drops."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # The browser has left the page.
            self.handle_one_request()

    def log_message(self, *message):
        pass

    def do_GET(self):
        self.injection = injection = self.server.injection
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Upgrade"):
            self.tunnel()
        elif self.path == GATEWAY_SIGN_IN:
            form = "<form method=post><input name=user><input type=password name=password></form>"
            self.reply(*self.page(200, SIGN_IN, form))
        elif re.match(injection.write, f"{self.command} {self.path} {self.body.decode(errors='replace')}"):
            with self.server.writing(injection) as fault:
                if answer := self.apply_fault(fault):
                    self.reply(*answer)
        else:
            self.reply(*self.forward())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_HEAD = do_GET

    def apply_fault(self, fault):
        """Return the answer to a write under a fault, or None to drop the connection."""
        injection = self.injection
        if fault in ("500", "403", "422", "200_error"):
            return self.error(int(fault[:3]))
        if fault == "sign_in":
            injection.is_signed_out = True
            return 302, [("Location", self.server.origin + self.server.sign_in_path)], b""
        if fault == "drop_before":
            return None
        if fault == "stores_nothing" and injection.success:
            return self.json(200, injection.success)
        injection.received += 1
        with injection.undone() if fault == "stores_nothing" else nullcontext():
            answer = self.forward()
        if fault == "late":
            injection.is_over.wait(LATE_SECONDS)
        return None if fault == "drop_after" else answer

    def error(self, status):
        if "json" in self.headers.get("Accept", "") + self.headers.get("Content-Type", ""):
            words = ERRORS[self.server.language]
            return self.json(status, {"ok": False, "message": words, "errors": [words]})
        return self.page(status, ERRORS)

    def json(self, status, content):
        return status, [("Content-Type", "application/json")], json.dumps(content).encode()

    def page(self, status, words, more=""):
        text = PAGE.format(language=self.server.language, words=words[self.server.language], more=more)
        return status, [("Content-Type", "text/html; charset=utf-8")], text.encode()

    def forward(self):
        """Return the app's answer. The Host header stays, so that its links lead through the proxy."""
        left_out = HOP_HEADERS | ({"cookie"} if self.injection.is_signed_out else set())
        headers = {name: value for name, value in self.headers.items() if name.lower() not in left_out}
        with closing(HTTPConnection("127.0.0.1", self.server.app_port, timeout=60)) as app:
            app.request(self.command, self.path, self.body or None, headers | {"Connection": "close"})
            answer = app.getresponse()
            kept = [each for each in answer.getheaders() if each[0].lower() not in HOP_HEADERS]
            if answer.status == 200 and STATIC.search(self.path):
                kept = [each for each in kept if each[0].lower() != "cache-control"]
                kept.append(("Cache-Control", "max-age=86400"))
            return answer.status, kept, answer.read()

    def reply(self, status, headers, body):
        self.send_response_only(status)
        for name, value in [*headers, ("Content-Length", len(body)), ("Connection", "close")]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def tunnel(self):
        """Pass a WebSocket on untouched."""
        with socket.create_connection(("127.0.0.1", self.server.app_port)) as app:
            lines = [self.requestline, *(f"{name}: {value}" for name, value in self.headers.items()), "", ""]
            app.sendall("\r\n".join(lines).encode("latin-1"))
            other = {app: self.connection, self.connection: app}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other[end].sendall(data)
