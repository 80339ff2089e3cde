"""Real sockets to a real server, embedded and scaled."""

import json
import uuid
from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.builders import create_ticket, tickets
from tests.support.server import deployed


class World:
    def __init__(self, server):
        self.server, self.url = server, server.url.replace("http", "ws")
        self.owner = server.add_user("owner@example.com")
        self.outsider = server.add_user("outsider@example.com", team="Other")
        self.procedure = self.owner.publish(self.owner.record(create_ticket())[0])["id"]

    @contextmanager
    def client(self, api=None):
        with connect(f"{self.url}/ws/v1/client/", origin="chrome-extension://any", proxy=None) as socket:
            if api:
                assert ask(socket, "hello", protocol=7, token=api.token)["protocol"] == 1
            yield socket

    def watcher(self, execution, api, origin=None):
        cookie = {"Cookie": f"stepmark_session={api.session}"}
        address = f"{self.url}/ws/runs/{execution}/"
        return connect(address, origin=origin or self.server.url, additional_headers=cookie, proxy=None)


@pytest.fixture(scope="module", params=["embedded", "scaled"])
def world(request, tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("sockets"), request.param) as server:
        yield World(server)


def hear(socket):
    return json.loads(socket.recv(20))


def ask(socket, kind, **fields):
    socket.send(json.dumps({"type": kind, "id": str(uuid.uuid4()), **fields}))
    return hear(socket)


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(20)
    return closed.value.rcvd.code


def test_a_run_is_resumed_on_a_new_socket_and_stopped_from_outside(world):
    with world.client(world.owner) as socket:
        run = ask(socket, "run.start", procedure=world.procedure, id="twice")["execution"]
        assert ask(socket, "run.start", procedure=world.procedure, id="twice")["execution"] == run
        ask(socket, "run.screen", execution=run, screen=tickets().as_json())
    with world.client(world.owner) as socket, world.watcher(run, world.owner) as watcher:
        assert ask(socket, "run.resume", execution=run)["step"]["highlight"] == "New ticket"
        assert hear(watcher) == {"revision": 1}
        world.owner.post(f"executions/{run}/stop/")
        assert hear(socket)["status"] == "stopped"
        assert hear(watcher) == {"revision": 2}


def test_another_teams_run_is_404(world):
    with world.client(world.owner) as socket:
        run = ask(socket, "run.start", procedure=world.procedure)["execution"]
    with world.client(world.outsider) as socket:
        answers = [
            ask(socket, "run.start", procedure=world.procedure),
            ask(socket, "run.resume", execution=run),
            ask(socket, "run.screen", execution=run, screen=tickets().as_json()),
            ask(socket, "run.action", execution=run, action="click"),
            ask(socket, "run.press", execution=run, button="stop"),
        ]
    assert [answer["status"] for answer in answers] == [404] * 5
    with world.watcher(run, world.outsider) as watcher:
        assert closing_code(watcher) == 4404
    with pytest.raises(InvalidStatus):
        world.watcher(run, world.owner, origin="https://other.example").__enter__()


@pytest.mark.parametrize("first", [{"kind": "ping"}, {"kind": "hello", "protocol": 1, "token": "guess"}])
def test_a_client_without_a_token_is_closed(world, first):
    with world.client() as socket:
        assert ask(socket, **first)["status"] == 401
        assert closing_code(socket) == 4401


def test_a_bad_message_names_its_field_and_the_socket_lives_on(world):
    with world.client(world.owner) as socket:
        socket.send("{")
        assert hear(socket)["field"] == "message"
        assert ask(socket, "dance")["field"] == "type"
        assert ask(socket, "run.start", procedure=7)["field"] == "procedure"
        run = ask(socket, "run.start", procedure=world.procedure)["execution"]
        assert (
            ask(socket, "run.screen", execution=run, screen={"url": "https://mail.example/"})["field"]
            == "screen.url"
        )
        assert ask(socket, "ping") == {"type": "pong"}
