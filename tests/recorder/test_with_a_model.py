"""A real server with its Celery worker, and a model that answers well or badly."""

import json

import pytest

from tests.support.builders import create_ticket, uploads
from tests.support.model import ModelServer, good, reworded
from tests.support.server import deployed

PLAIN = ["Click “New ticket”.", "Fill in “Subject”.", "Click “Save”."]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with (
        ModelServer() as model,
        deployed(tmp_path_factory.mktemp("model"), "embedded", OPENAI_BASE_URL=model.url) as server,
    ):
        yield server.add_user("owner@example.com"), model
        model.closing.set()


def renumbered(change):
    def steps(given):
        return [step | {"number": number} for number, step in enumerate(change(given), 1)]

    return lambda model: lambda request: json.dumps(reworded(request, steps))


def busy_at_first(model):
    refused = set()

    def behave(request):
        if (question := json.dumps(request)) in refused:
            return good(request)
        refused.add(question)
        return 429, {"Retry-After": "0.1"}, {}

    return behave


BEHAVIOURS = {
    "good": (lambda model: good, True),
    "fenced": (lambda model: lambda request: f"Here:\n```json\n{good(request)}\n```", True),
    "429 at first": (busy_at_first, True),
    "429 always": (lambda model: lambda request: (429, {}, {}), False),
    "invalid": (lambda model: lambda request: "I think they made a ticket.", False),
    "drops a step": (renumbered(lambda steps: steps[1:]), False),
    "adds a step": (renumbered(lambda steps: [*steps, steps[0]]), False),
    "reorders the steps": (renumbered(lambda steps: steps[::-1]), False),
    # Last, since its questions occupy the worker until the server stops.
    "slow": (lambda model: lambda request: model.closing.wait() and good(request), False),
}


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_every_answer_ends_in_the_right_workflow(running, name):
    (api, model), (behaviour, is_used) = running, BEHAVIOURS[name]
    model.behave = behaviour(model)
    model.requests.clear()
    recording = api.post("recordings/", {"session_id": name})["id"]
    for route, body in uploads(create_ticket("Printer") + create_ticket("Laptop")):
        api.post(f"recordings/{recording}/{route}/", body)

    answer = api.post("/finalize-session", {"sessionId": name})
    api.call("DELETE", f"recordings/{recording}/")

    (workflow,) = answer["refined"]
    assert len(answer["raw"]) == 2
    assert workflow["name"] == ("Named by the model" if is_used else "Create ticket")
    assert [step["action"].removeprefix("Now ") for step in workflow["steps"]] == PLAIN
    assert any("image_url" in json.dumps(request["messages"]) for request in model.requests)
    if is_used:
        assert workflow["steps"][0] == {"screen": "A screen seen by the model", "action": f"Now {PLAIN[0]}"}
