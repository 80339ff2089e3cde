"""Past a limit, the refusal names it. The server has little memory and time to give it in."""

import io
import json
import resource
import struct
import zipfile
from contextlib import closing
from http.client import HTTPConnection

import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from core import limits
from recorder.models import Recording
from tests.support.builders import click, clip, data_url
from tests.support.processes import wait_for
from tests.support.server import Stepmark

# Above what it has at its start. Either cap ends it, and then the tests fail.
MEMORY, PROCESSOR_SECONDS = 1024 * limits.MB, 120


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Stepmark(
        tmp_path_factory.mktemp("limits"), MALLOC_ARENA_MAX="1", OPENBLAS_NUM_THREADS="1"
    ).migrated() as server:
        if hasattr(resource, "prlimit"):
            resource.prlimit(server.process.child.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
            resource.prlimit(server.process.child.pid, resource.RLIMIT_CPU, (PROCESSOR_SECONDS,) * 2)
        yield server.add_user("owner@example.com")


def a_bomb_of_pixels():
    Image.new("1", (13_000, 13_000)).save(output := io.BytesIO(), "PNG")
    return click() | {"screenshot": data_url(output.getvalue())}


CASES = {
    "body": ("/ingest", lambda: b" " * (limits.BODY_BYTES + 1), "32 MB"),
    "image bytes": (
        "/ingest",
        lambda: click() | {"screenshot": data_url(bytes(limits.IMAGE_BYTES + 3))},
        "16 MB",
    ),
    "pixels": ("/ingest", a_bomb_of_pixels, "40,000,000 pixels"),
    "nesting": ("/ingest", lambda: b"[" * 1_000_000, "32 levels"),
    "elements": ("resolve/", lambda: {"target": {}, "elements": [{}] * 500_000}, "20000"),
    "values": ("resolve/", lambda: b"[" + b"{}," * 10_000_000 + b"{}]", "1,500,000 values"),
    "clip": ("{}/clips/", lambda: clip() | {"video": "data:video/webm;base64," + "A" * 23_000_000}, "16 MB"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_request(api, case):
    path, make, words = CASES[case]
    path = path.format(f"recordings/{api.post('recordings/', {'session_id': 'a'})['id']}")
    answer = api.request("POST", path, data=body if isinstance(body := make(), bytes) else json.dumps(body))
    assert (answer.status_code in (400, 413), words in answer.json()["detail"]) == (True, True), answer.text


@pytest.mark.parametrize(
    ("path", "length", "is_known", "status"),
    [
        ("/ingest", limits.MB, False, 401),
        ("/imports/", limits.IMPORT_BYTES, False, 401),
        ("/ingest", limits.BODY_BYTES + 1, True, 413),
        ("/api/v1/procedures/import/", limits.GUIDES_BYTES + 1, True, 413),
    ],
)
def test_the_headers_alone_get_the_answer(api, path, length, is_known, status):
    with closing(HTTPConnection(api.url.removeprefix("http://"), timeout=20)) as connection:
        token = api.token if is_known else "stepmark_unknown"
        connection.request(
            "POST", path, headers={"Content-Length": length, "Authorization": f"Bearer {token}"}
        )
        assert connection.getresponse().status == status


@pytest.mark.parametrize(
    ("line", "words"), [(b'{"type": "click"}\n', "100,000 events"), (b"a" * 1000, "longer than 32 MB")]
)
def test_an_archive(api, line, words):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("events.ndjson", line * (limits.RECORDING_EVENTS + 1))
    started = api.request("POST", "imports/", data=output.getvalue()).json()
    assert words in wait_for(lambda: api.get(f"imports/{started['id']}/")["problem"])


def announce_too_much(socket):
    """A frame's header alone: a client that is still sending when it is cut off may never read why."""
    socket.socket.sendall(struct.pack("!BBQ4x", 0x81, 0xFF, limits.SOCKET_MESSAGE_BYTES + 1))
    socket.recv(20)


def chatter(socket):
    for _ in range(3 * limits.SOCKET_MESSAGES_A_MINUTE):
        socket.send("{}")
        socket.recv(20)


@pytest.mark.parametrize(("overdo", "code"), [(announce_too_much, 1009), (chatter, 4429)])
def test_a_socket(api, overdo, code):
    with connect(f"ws{api.url[4:]}/ws/v1/client/", proxy=None) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 1, "token": api.token}))
        socket.recv(20)
        with pytest.raises(ConnectionClosed) as closed:
            overdo(socket)
    assert closed.value.rcvd.code == code


def test_a_full_recording(editor):
    editor.send("/ingest", click())
    Recording.objects.update(event_count=limits.RECORDING_EVENTS)
    assert "100,000 events" in editor.send("/ingest", click(at=2)).json()["detail"]
