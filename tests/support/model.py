"""A model server on loopback that speaks the OpenAI protocol, as well or as badly as a test wants."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer(ThreadingHTTPServer):
    """`behave` gets each request and answers with the message's content, or with (status, headers, body)."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.behave, self.closing = [], good, threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # A client that gave up has closed its connection.


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.path in ("/v1/chat/completions", "/v1/audio/speech")
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"authorization": self.headers["Authorization"]})
        answer = self.server.behave(request)
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, completion(answer))
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}


def data_in(request):
    content = request["messages"][1]["content"]
    return json.loads(content if isinstance(content, str) else content[0]["text"])


def reworded(request, change_steps=lambda steps: steps):
    data = data_in(request)
    if "draft" in data:
        return {"summary": f"Now {data['draft']['summary']}", "screen_label": "A screen seen by the model"}
    if "image_width" in data:
        return {"page_type": "content", "features": [], "elements": []}
    named = {"name": "Named by the model", "description": "It does the task."}
    return {
        "workflows": [each | named | {"steps": change_steps(each["steps"])} for each in data["workflows"]]
    }


def good(request):
    return json.dumps(reworded(request))
