"""Real sockets to a real server, embedded and scaled."""

import json
import uuid
from contextlib import contextmanager
from functools import partial
from typing import get_args

import httpx2
import pytest
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import check_server
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from core.protocol import messages
from tests.support.builders import NEW, SAVE, create_ticket, data_url, form, on, tickets
from tests.support.model import ModelServer, good
from tests.support.processes import wait_for
from tests.support.runs import EVERYTHING
from tests.support.scim import GROUP, operations
from tests.support.server import deployed


class World:
    def __init__(self, server):
        self.server, self.url = server, server.url.replace("http", "ws")
        self.owner = server.add_user("owner@example.com")
        self.outsider = server.add_user("outsider@example.com", team="Other")
        self.procedure = self.owner.publish(self.owner.record(create_ticket())[0])["id"]

    @contextmanager
    def client(self, api=None, **hello):
        with connect(f"{self.url}/ws/v1/client/", origin="chrome-extension://any", proxy=None) as socket:
            if api:
                assert ask(socket, "hello", protocol=7, token=api.token, **hello)["protocol"] == 1
            yield socket

    def watcher(self, execution, api, origin=None):
        cookie = {"Cookie": f"stepmark_session={api.session}"}
        address = f"{self.url}/ws/runs/{execution}/"
        return connect(address, origin=origin or self.server.url, additional_headers=cookie, proxy=None)


def behave(asked):
    purpose = asked["response_format"]["json_schema"]["name"]
    answers = {"rank_candidates": '{"numbers": [2, 1]}', "infer_intent": "{}", "select_procedure": "{}"}
    return answers.get(purpose) or good(asked)


@pytest.fixture(scope="module", params=["embedded", "scaled"])
def world(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sockets")
    with ModelServer() as model, deployed(folder, request.param, OPENAI_BASE_URL=model.url) as server:
        model.behave = behave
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


def test_a_worker_ranks_the_candidates_and_applies_the_repair_that_two_people_agree_on(world):
    procedure = world.owner.publish(world.owner.record(create_ticket("Another"))[0])["id"]
    world.owner.call("PUT", "repair-policy/", {"quorum": 2})
    upper, lower = (
        NEW.replace(ref=ref, attrs=None, rect_px=(40, top, 120, 30))
        for ref, top in (("upper", 90), ("lower", 130))
    )
    renamed = NEW.replace(
        ref="Raise one", name="Raise one", attrs={"href": "/raise"}, rect_px=(200, 150, 90, 24)
    )
    twins = tickets().replace(elements=[upper, lower, renamed])
    for person in (world.owner, world.server.add_user("second@example.com")):
        with world.client(person, capabilities=EVERYTHING) as socket:
            run = ask(socket, "run.start", procedure=procedure)["execution"]
            say, control = partial(ask, socket, execution=run), {"step": 1, "target": on(renamed).as_json()}
            step = say("run.screen", screen=twins.as_json())["step"]
            while not step["candidates"][0]["suggested"]:
                step = hear(socket)["step"]
            assert [each["ref"] for each in step["candidates"]] == ["lower", "upper"]
            assert say("run.choose", step=1, ref="Subject")["status"] == 409
            assert say("run.point", **control)["step"]["describe"] == renamed.ref
            assert say("run.describe", **control, screenshot="data:,")["field"] == "screenshot"
            say("run.describe", **control, screenshot=data_url())
            say("run.action", action="click", ref=renamed.ref)
            say("run.screen", screen=form().as_json())
            say("run.action", action="input", ref="Subject")
            say("run.screen", screen=form("Laptop").as_json())
            say("run.action", action="click", ref="Save")
            assert say("run.screen", screen=tickets("Laptop").as_json())["status"] == "completed"
    (repair,) = wait_for(lambda: world.owner.rows(f"repairs/?procedure={procedure}&status=accepted"))
    assert (repair["version"], len(repair["confirmations"])) == (2, 2)


def test_a_worker_answers_an_inquiry_and_the_run_is_joined(world):
    person, task = world.server.add_user("joiner@example.com", team="Joiners"), create_ticket()
    procedure = person.publish(person.record(task)[0])
    asked = {"events": [each.as_json() for each in task[1:4:2]], "screen": task[4].as_json()}
    for inquiry in ({"question": procedure["title"][:-1]}, asked):
        offer = person.post("inquiries/", {"session_id": "s", **inquiry})["findings"]["selection"]
        assert offer["procedure"] == procedure["id"]
    with world.client(person) as socket:
        view = ask(socket, "run.start", procedure=procedure["id"], join_at=offer["join_at"])
        say = partial(ask, socket, "run.screen", execution=view["execution"], screen=task[4].as_json())
        assert say()["step"]["instruction"].endswith("Click “Save”.")

        # The socket keeps what it has read of the run, and has to notice both of these.
        shot = procedure["published"]["steps"][2]["screenshot_id"]
        person.post(f"screenshots/{shot}/redact/", {"region": [0, 0, 9, 9], "phrases": ["Save"]})
        assert say()["step"]["instruction"].endswith("Click “•••”.")
        person.call("DELETE", f"procedures/{procedure['id']}/")
        person.call("POST", f"procedures/{procedure['id']}/purge/")
        assert say()["status"] == 404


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
            ask(socket, "run.choose", execution=run, step=1, ref="Save"),
            ask(socket, "run.point", execution=run, step=1, target=on(SAVE).as_json()),
            ask(socket, "run.describe", execution=run, step=1, target=on(SAVE).as_json()),
        ]
    assert [answer["status"] for answer in answers] == [404] * 8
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


def test_removing_a_member_closes_their_sockets_unasked(world):
    leaver = world.server.add_user("leaver@example.com")
    with world.client(leaver) as socket:
        run = ask(socket, "run.start", procedure=world.procedure)["execution"]
        with world.watcher(run, leaver) as watching:
            hear(watching)
            (member,) = (each for each in world.owner.rows("members/") if each["email"].startswith("leaver"))
            world.owner.submit(f"/people/{member['id']}/remove/")
            assert hear(socket)["status"] == 401
            for each in (socket, watching):
                with pytest.raises(ConnectionClosed):
                    hear(each)


def scim(api, method, path, body=None):
    return api.call(method, f"/scim/v2/{path}", body)


def every_message(run):
    """The fields of each kind of message about a run. A new kind with a new required field fails here."""
    values = {"screen": tickets().as_json(), "step": 1, "target": on(NEW).as_json(), "execution": run}
    values |= {"action": "click", "button": "stop", "outcome": "done", "requests": []}
    values |= dict.fromkeys(("ref", "text", "act", "cause", "id"), "a")
    for kind in get_args(messages.RunMessage):
        required = [name for name, each in kind.model_fields.items() if each.is_required() and name != "type"]
        yield get_args(kind.model_fields["type"].annotation)[0], {name: values[name] for name in required}


def test_leaving_a_group_ends_a_run_and_deactivation_ends_the_socket(world):
    owner, inside = (
        world.server.add_user(f"{each}@limits.example", "Limits") for each in ("owner", "inside")
    )
    member = inside.get("me/")["id"]
    owner.submit(f"/people/{member}/role/", role="member")
    procedure = owner.publish(owner.record(create_ticket("Wexford"))[0])["id"]
    listed = {"schemas": [GROUP], "displayName": "Payroll", "members": [{"value": member}]}
    group, folder = scim(owner, "POST", "Groups", listed)["id"], owner.post("folders/", {"name": "HR"})["id"]
    owner.call("PUT", f"folders/{folder}/limits/", {"readers": [group], "editors": None})
    owner.call("PATCH", f"procedures/{procedure}/organise/", {"folder": folder})
    with world.client(inside) as socket:
        run = ask(socket, "run.start", procedure=procedure)["execution"]
        assert ask(socket, "run.screen", execution=run, screen=tickets().as_json())["type"] == "run.view"
        with world.watcher(run, inside) as page:
            hear(page)
            scim(owner, "PATCH", f"Groups/{group}", operations({"op": "remove", "path": "members"}))
            assert hear(socket)["status"] == 404
            with pytest.raises(ConnectionClosed):
                hear(page)
        for kind, fields in every_message(run):
            assert (answer := ask(socket, kind, **fields))["status"] == 404, (kind, answer)
        assert ask(socket, "run.start", procedure=procedure)["status"] == 404
        scim(
            owner,
            "PATCH",
            f"Users/{member}",
            operations({"op": "Replace", "path": "active", "value": "False"}),
        )
        assert hear(socket)["status"] == 401
        with pytest.raises(ConnectionClosed):
            hear(socket)


def test_scim2_tester_finds_no_fault(world):
    headers = {"Authorization": f"Bearer {world.server.add_user('owner@scim.example', 'SCIM').token}"}
    with httpx2.Client(base_url=f"{world.server.url}/scim/v2", headers=headers, timeout=60) as http:
        results = check_server(SyncSCIMClient(http), seed=1)
    assert [(each.title, each.reason) for each in results if each.status.name != "SUCCESS"] == []
    assert len(results) > 100
