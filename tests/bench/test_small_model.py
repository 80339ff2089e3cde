"""Wording, advice and the agent with a small real model, which Ollama serves on the processor.

The model is weak. This shows that the protocol holds, what it scores, and that its mistakes do no harm.
"""

import json
import os
import re
import time
from collections import Counter

import pytest
import requests

from automation.runner.driver import Driver
from operations.demo.app import serve_practice_app
from tests.support.apps import installed, started
from tests.support.builders import create_ticket
from tests.support.desk import Desk
from tests.support.processes import free_port, on_path, run, wait_for
from tests.support.server import Stepmark, deployed
from tests.support.tabs import new_tab

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FILES = "config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json"
# Two cores read about 30 tokens a second. The product's own deadlines would measure only that.
PATIENT = "from core import limits; limits.MODEL_SECONDS = limits.ADVICE_SECONDS = 170.0"
CALLS = "print(json.dumps(list(ModelCall.objects.values_list('purpose', 'outcome'))))"
JOBS = "print(Job.objects.filter(queue__in=['model', 'mining']).count())"
GUIDES = ["Refund an order", "Reset a password", "Book a holiday", "Export the invoices", "Close an account"]
# Each question with the guide that answers it, if one does.
QUESTIONS = {
    "How do I refund an order?": "Refund an order",
    "A customer wants their money back": "Refund an order",
    "I forgot my password": "Reset a password",
    "How do I book time off?": "Book a holiday",
    "Open a new account": None,
    "Delete an invoice": None,
}


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    def install(folder):
        run(
            on_path("micromamba", "micromamba"),
            "create",
            "-qy",
            "-p",
            folder,
            "-c",
            "conda-forge",
            "ollama=*=cpu*",
        )

    def convert(folder):
        weights, hub = (
            tmp_path_factory.mktemp("weights"),
            os.environ.get("HF_ENDPOINT", "https://huggingface.co"),
        )
        for name in FILES.split():
            with requests.get(f"{hub}/{MODEL}/resolve/main/{name}", stream=True, timeout=300) as download:
                download.raise_for_status()
                with (weights / name).open("wb") as file:
                    file.writelines(download.iter_content(2**20))
        (weights / "Modelfile").write_text("FROM .\n")
        run(program, "create", "small", "--quantize", "q4_K_M", cwd=weights, env=os.environ | own)
        (weights / "model.safetensors").unlink()
        folder.mkdir()

    home, host = installed("ollama", install), f"127.0.0.1:{free_port()}"
    program, own = home / "bin/ollama", {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with started([program, "serve"], tmp_path_factory.mktemp("ollama"), f"http://{host}", **own) as url:
        installed(MODEL, convert)
        yield f"{url}/v1"


@pytest.fixture(scope="module")
def desk(ollama, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("desk")).joinpath("sitecustomize.py").write_text(PATIENT)
    with deployed(
        folder, "embedded", OPENAI_BASE_URL=ollama, OPENAI_MODEL="small", PYTHONPATH=str(folder)
    ) as server:
        yield Desk(server)
        calls = Counter(map(tuple, json.loads(server.run("shell", "-v0", "-c", f"import json; {CALLS}"))))
        print(
            "\nCalls:",
            "; ".join(f"{purpose} {n} {outcome}" for (purpose, outcome), n in sorted(calls.items())),
        )


def test_doctor_tells_a_model_that_answers_from_a_wrong_name(desk):
    assert re.search("ok +Model +small answers", desk.server.run("doctor"))
    wrong = Stepmark(desk.server.folder, **desk.server.options["env"] | {"OPENAI_MODEL": "smal"})
    assert "HTTP 404: model 'smal' not found" in wrong.attempt("doctor").stdout


def test_wording_keeps_each_step_and_its_control(desk):
    (workflow,) = desk.api.record(create_ticket())
    wait_for(lambda: desk.server.run("shell", "-v0", "-c", JOBS) == "0", 600, pause=lambda _: time.sleep(10))
    version = desk.api.publish(workflow)["published"]
    steps = [each["instruction"] for each in version["steps"]]
    print(f"\nWording: {version['title']}. {version['description']} {steps}", end="")
    assert [label in step for label, step in zip(("New ticket", "Subject", "Save"), steps, strict=True)] == [
        True
    ] * 3


def test_advice_offers_only_what_exists(desk):
    for title in GUIDES:
        files = {"files": ("guide.md", f"# {title}\n\n1. Open the menu.\n2. {title}.")}
        (imported,) = desk.api.request("POST", "procedures/import/", files=files).json()
        desk.api.post(f"procedures/{imported['id']}/publish/")
    scores = Counter()
    for question, right in QUESTIONS.items():
        first = desk.api.post("inquiries/", {"session_id": question, "question": question})
        last = wait_for(
            lambda pk=first["id"]: (now := desk.api.get(f"inquiries/{pk}/"))["is_final"] and now, 400
        )
        plain, chosen = ((each["findings"].get("selection") or {}).get("title") for each in (first, last))
        print(f"\n{question}: {plain} without the model, {chosen} with it", end="")
        for who, title in (("without the model", plain), ("with it", chosen)):
            scores[who, "right" if title == right else "wrong" if title else "silent"] += 1
        assert chosen in (None, *GUIDES, *(each["title"] for each in desk.api.rows("procedures/")))
    print("\nAdvice:", dict(sorted(scores.items())), end="")


@pytest.mark.parametrize("approves", [False, True])
def test_the_agent_writes_nothing_unapproved_and_claims_no_false_success(desk, person, approves):
    with serve_practice_app() as origin, new_tab(person.context) as page:
        site = desk.api.post("sites/", {"name": origin, "origins": [origin]})
        desk.api.call("PATCH", f"sites/{site['id']}/automation/", {"agent": "owner"})
        before = requests.get(f"{origin}/api/customers").json()
        page.goto(origin)
        task = {
            "type": "task.start",
            "goal": "Add the customer Riverside Dental on the Team plan",
            "url": origin,
        }
        ending = Driver(person.context, approves=approves, step_seconds=200).run(task, in_place=True)
        added = [each for each in requests.get(f"{origin}/api/customers").json() if each not in before]
    conclusion = ending.view.task.conclusion
    print(
        f"\nThe agent, after {ending.view.total} steps:",
        conclusion.words if conclusion else f"{ending.kind}. {ending.reason}",
        added,
        end="",
    )
    is_done = [(each["company"], each["plan"]) for each in added] == [("Riverside Dental", "Team")]
    assert approves or not added
    assert is_done or not (conclusion and conclusion.evidence)
