"""A server for fixture pages that keeps what they send, and a quick stand-in for `stepmark run`."""

import json
import mimetypes
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from automation.runner.driver import Driver, Ending
from tests.support.person import PATIENCE
from tests.support.stage import Stage


class Request(NamedTuple):
    method: str
    path: str
    """With its query."""
    body: Any
    """JSON and forms are parsed, and anything else is text. None if there is no body."""


def accept(request):
    return 200, {}, {"ok": True}


class Backend(ThreadingHTTPServer):
    """Serves the folders' files. Pages read `mode` as the global MODE, and need not declare it.

    Each request under /api/ is added to `requests` and given to `answer`. That returns a status, headers
    and a body (text is sent as HTML, bytes as they are, the rest as JSON), or None to drop the connection.
    """

    daemon_threads = True

    def __init__(self, *folders):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders, self.url = folders, f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self, mode=""):
        self.mode, self.requests, self.answer = mode, [], accept

    @property
    def writes(self):
        """The bodies of the requests other than GET."""
        return [each.body for each in self.requests if each.method != "GET"]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # A tab that was closed has closed its connections.


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        if not self.path.startswith("/api/"):
            self.send(*self.file())
            return
        request = Request(self.command, self.path, self.body())
        self.server.requests.append(request)
        if answer := self.server.answer(request):
            self.send(*answer)
        else:
            # Chromium itself sends a request again if a waiting connection closes with no byte of an answer.
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def body(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        if "x-www-form-urlencoded" in self.headers.get("Content-Type", ""):
            return dict(parse_qsl(text, keep_blank_values=True))
        try:
            return json.loads(text)
        except ValueError:
            return text or None

    def file(self):
        paths = (folder / urlsplit(self.path).path.strip("/") for folder in self.server.folders)
        if not (path := next((each for each in paths if each.is_file()), None)):
            return 404, {}, "Not found"
        if path.suffix != ".html":
            return 200, {"Content-Type": mimetypes.guess_type(path)[0] or "text/plain"}, path.read_bytes()
        mode, page = f"<script>var MODE = {json.dumps(self.server.mode)};</script>", path.read_text()
        at = doctype.end() if (doctype := re.search(r"(?i)<!doctype html>", page)) else 0
        return 200, {}, page[:at] + mode + page[at:]

    def send(self, status, headers, body):
        kind = "text/html; charset=utf-8" if isinstance(body, str | bytes) else "application/json"
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        usual = {"Content-Type": kind, "Content-Length": len(body), "Cache-Control": "no-store"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Run(NamedTuple):
    ending: Ending
    execution: dict
    """As the API gives it."""


class Runner:
    """Records and runs procedures in one browser, with the driver that `stepmark run` uses."""

    def __init__(self, desk, person):
        self.desk, self.person = desk, person

    def record(self, url, task, *, alone=False):
        """Return the procedure, published as it was mined. `task` is given a `stage.Actor`.

        With `alone`, no other recording of the task is merged into it.
        """
        stage = Stage(self.desk, self.person, None)
        try:
            task(stage.begin(url))
            self.person.glance()
            stage.finish()
        finally:
            stage.clear()
        if not alone:
            return self.desk.api.publish(*stage.workflows)
        path = f"procedures/{self.desk.api.post('procedures/', {'title': 'A task'})['id']}/"
        self.desk.api.post(f"{path}insert/", {"recording": stage.recording})
        return self.desk.api.post(f"{path}publish/", {})

    def run(self, procedure, inputs=None, *, approves=True, step_seconds=PATIENCE / 2, lingers=0, **options):
        """Run it in a new tab. One that stops takes `step_seconds` to give up. `options` go to `Driver`.

        The tab stays open for `lingers` seconds after the run.
        """
        api = self.desk.api
        api.call("PATCH", f"sites/{procedure['site']}/automation/", {"autopilot": "member"})
        driver = Driver(self.person.context, approves=approves, step_seconds=step_seconds, **options)
        try:
            ending = driver.run({"type": "run.start", "procedure": procedure["id"], "inputs": inputs or {}})
            time.sleep(lingers)
        finally:
            Stage(self.desk, self.person, None).clear()
        return Run(ending, api.get(f"executions/{ending.view.execution}/"))
