"""A small app that keeps its writes on the server, and can be told to misbehave. shop.html has the faults."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.stage import Stage

SIGN_IN = '<h1>Sign in</h1><label>User <input></label><label>Password <input type="password"></label>'
VALUES = {"customer": "Ann Lee", "note": "Pays late"}
WRITTEN = VALUES | {"plan": "Gold", "notify": "on", "pin": ""}


class Shop(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.may_answer = threading.Event()
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def reset(self, *faults):
        self.writes, self.faults = [], faults
        self.may_answer.set()
        self.customers = ["Bo Chan", "Ann Lee", "Ann Lee-Smith", "Cy Diaz", "Di Evans"]

    def record(self, desk, person, *faults):
        """The published procedure: open a customer, type a note, choose Gold, tick a box, and save."""
        self.reset(*faults)
        stage = Stage(desk, person, self.server_port)
        me = stage.begin(f"{self.url}/customers")
        me.click(me.page.get_by_role("link", name="Bo Chan"))
        me.type(me.page.get_by_label("Note"), "Likes maps")
        me.choose(me.page.get_by_label("Plan"), "Gold")
        me.click(me.page.get_by_label("Notify them"))
        if "pin" in faults:
            me.type(me.page.get_by_label("PIN"), "recorded-4711")
        me.click("Save")
        me.see("was saved")
        person.glance()
        stage.finish()
        stage.close_tabs()
        self.reset()
        return desk.api.publish(*stage.workflows)

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # A browser that was killed has closed its connection.


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        shop = self.server
        if self.path == "/setup":
            self.answer(json.dumps({"customers": shop.customers, "faults": shop.faults}))
        elif "locked" in shop.faults and "session=valid" not in self.headers.get("Cookie", ""):
            self.answer(SIGN_IN)
        else:
            self.answer(Path(__file__).with_suffix(".html").read_text())

    def do_POST(self):
        self.server.writes.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.may_answer.wait()
        self.answer("")

    def answer(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass
