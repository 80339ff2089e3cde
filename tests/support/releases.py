"""The shop, as a later release or a bad day has it."""

import base64
import hashlib
import threading
from pathlib import Path

from tests.support.shop import Handler, Shop

WEBSOCKET_KEY = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Release(Shop):
    def __init__(self, host="127.0.0.1"):
        self.host = host
        super().__init__()
        self.url = f"http://{host}:{self.server_port}"
        self.RequestHandlerClass = ReleaseHandler

    def server_bind(self):
        self.server_address = self.host, 0
        super().server_bind()

    def reset(self, *faults, script="", answers=None, **replaced):
        """`script` runs in the page, `answers` has statuses by path, and `replaced` other labels."""
        super().reset(*faults)
        self.script, self.answers, self.replaced = script, answers or {}, replaced
        self.asked, self.messages, self.sent, self.proceed = [], [], [], threading.Event()
        self.proceed.set()


class ReleaseHandler(Handler):
    def do_GET(self):
        shop = self.server
        shop.asked.append(self.path)
        shop.proceed.wait()
        if status := shop.answers.get(self.path):
            self.send_error(status)
        elif self.path == "/socket":
            self.listen()
        elif self.path == "/worker.js":
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.end_headers()
            self.wfile.write(b"onmessage = () => fetch('/by-worker', {method: 'POST', body: '{}'})")
        else:
            super().do_GET()

    def do_POST(self):
        if status := self.server.answers.get(self.path):
            self.send_error(status)
        else:
            super().do_POST()

    def parse_request(self):
        is_read = super().parse_request()
        if is_read and self.command != "GET":
            self.server.sent.append(self.path)
        return is_read

    def answer(self, text):
        if text == Path(__file__).with_name("shop.html").read_text():
            for old, new in self.server.replaced.items():
                text = text.replace(f">{old}<", f">{new}<").replace(f">{old} <", f">{new} <")
            text += f"<script>{self.server.script}</script>"
        super().answer(text)

    def listen(self):
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_KEY).encode()).digest()
        self.wfile.write(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % base64.b64encode(digest)
        )
        while (head := self.rfile.read(6)) and head[0] == 0x81:  # Short, masked frames of text.
            masked = self.rfile.read(head[1] & 0x7F)
            self.server.messages.append(
                bytes(each ^ head[2 + at % 4] for at, each in enumerate(masked)).decode()
            )
