"""The agent in the person's own browser, with a scripted model. The app's own writes are the judge."""

import json
import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.autopilot_driver import AutopilotDriver
from tests.support.depot import Depot
from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.person import PATIENCE, snap
from tests.support.script import in_turn, scripted
from tests.support.server import deployed
from tests.support.shop import WRITTEN

FOLDERS = [Path(__file__).with_name("effects")]
GOAL = "Move Ann Lee to the Gold plan, note that she pays late, and notify her"
HOLDER = {"holder": "Ito"}
PLAN = ["Open the customer", "Fill in the form", "Save"]
CALLS = [
    ("click", "Ann Lee", {"plan": PLAN, "thought": "Ann Lee is in the list."}),
    ("type", "Note", "Pays late", {"subtask": 2, "thought": "Her form is open."}),
    ("select", "Plan", "Gold", {"subtask": 2}),
    ("check", "Notify them", "true", {"subtask": 2}),
    ("click", "Save", {"subtask": 3, "record": "Ann Lee", "thought": "All is filled in."}),
    ("done", None, "Ann Lee is on the Gold plan.", {"evidence": "was saved"}),
]


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def desk(tmp_path_factory, model):
    with deployed(tmp_path_factory.mktemp("desk"), "embedded", OPENAI_BASE_URL=model.url) as server:
        yield Desk(server)


@pytest.fixture
def autopilot(desk, regular):
    ready = AutopilotDriver(desk, regular)
    yield ready
    ready.clear()


def give(autopilot, url, goal):
    api, person = autopilot.desk.api, autopilot.person
    origin = "/".join(url.split("/")[:3])
    known = [each for each in api.rows("sites/") if origin in each["origins"]]
    site = known[0] if known else api.post("sites/", {"name": origin, "origins": [origin]})
    api.call("PATCH", f"sites/{site['id']}/automation/", {"agent": "member"})
    person.page = person.context.new_page()
    person.page.goto(url)
    autopilot.panel.reload()
    autopilot.panel.get_by_label("What should it do").fill(goal)
    snap(autopilot.panel, "agent-home")
    autopilot.panel.keyboard.press("Enter")
    person.page.bring_to_front()


def test_it_does_a_task_in_words_whose_draft_then_runs_with_no_model(autopilot, open_shop, model, desk):
    open_shop.reset()
    model.behave, person = in_turn(*CALLS), autopilot.person
    give(autopilot, f"{open_shop.url}/customers", GOAL)
    for words in (
        "Shall I do it?",
        "For Ann Lee",
        "Note: Pays late",
        "All is filled in.",
        "Fill in the form",
    ):
        autopilot.reads(words)
    assert "Options of Plan: Free; Gold; Silver" in json.dumps(model.requests[-1])
    person.is_shown(person.page.get_by_role("button", name="Save"))
    snap(autopilot.panel, "agent-asking-panel")
    snap(person.page, "agent-asking")
    assert open_shop.writes == []
    autopilot.approves()
    autopilot.reads("The page now says The customer was saved.")
    snap(autopilot.panel, "agent-done")
    assert open_shop.writes == [WRITTEN]

    with person.context.expect_page() as opened:
        person.press_in_panel("Save as a draft")
    expect(opened.value).to_have_url(re.compile("/edit/"))
    task, asked = desk.api.rows("tasks/")[0], len(model.requests)
    snap(opened.value, "agent-draft")
    for name, path in {
        "task": f"tasks/{task['id']}",
        "tasks": "tasks",
        "budget": "settings/automation",
    }.items():
        opened.value.goto(f"{desk.server.url}/{path}/")
        snap(opened.value, f"agent-portal-{name}")
    steps = desk.api.post(f"procedures/{task['draft']}/publish/")["published"]["steps"]
    assert all(each["screenshot"] for each in steps if each["target"])
    desk.server.run("run", task["draft"], "--yes", "--input", "customer=Cy Diaz", "--input", "note=New")
    assert open_shop.writes[1:] == [WRITTEN | {"customer": "Cy Diaz", "note": "New"}]
    assert len(model.requests) == asked

    inputs = [{"key": "customer", "value": "Di Evans"}, {"key": "note", "value": "Old"}]
    done = ("done", None, "Di is on Gold.")  # It is asked again if the page changes meanwhile.
    model.behave = in_turn(("use_procedure", None, "1", {"inputs": inputs}), done, done)
    give(autopilot, f"{open_shop.url}/elsewhere", GOAL.replace("Ann Lee", "Di Evans"))
    autopilot.reads("Shall I do it?")
    snap(autopilot.panel, "agent-procedure")
    autopilot.approves()
    autopilot.reads("was verified.")
    autopilot.reads("Di is on Gold.")
    assert open_shop.writes[2:] == [WRITTEN | {"customer": "Di Evans", "note": "Old"}]


def test_a_touch_pauses_it_and_a_silent_app_leaves_it_unverified(autopilot, open_shop, model):
    open_shop.reset("silent")
    script, person = in_turn(*CALLS[:1], ("wait",), *CALLS[1:]), autopilot.person
    model.behave = script
    give(autopilot, f"{open_shop.url}/customers", GOAL)
    autopilot.reads("Wait for the page.")
    person.page.mouse.click(900, 20)
    autopilot.reads("Paused at step")
    autopilot.panel.get_by_label("Message the agent").fill("Go on, please")
    person.press_in_panel("Send")
    autopilot.approves()
    autopilot.reads("Unverified")
    snap(autopilot.panel, "agent-unverified")
    assert open_shop.writes == [WRITTEN]


def shelve(prompt):
    """It has no memory, so asking it twice does no harm."""
    if "are shelved" in prompt.page:
        return prompt.call("done", None, "All are shelved.", evidence="parcels are shelved")
    if not prompt["Shelf"]["value"]:
        return prompt.call("type", "Shelf", re.search(r"says (S-\d+)", prompt.page)[1], plan=["Shelve each"])
    if not prompt["Carrier"]["value"]:
        return prompt.call("select", "Carrier", "Rail")
    if not prompt["Inspected"]["flags"]:
        return prompt.call("check", "Inspected", "true")
    return prompt.call("click", "Save" if "Save" in prompt.page.split("button: ")[1] else "Next")


def test_a_long_task_outlives_the_service_worker_and_the_server(autopilot, model, desk):
    parcels = int(os.environ.get("PARCELS", 12))  # `make bench` has 50.
    person, model.behave, model.requests = autopilot.person, scripted(shelve), []

    def kill_the_worker():
        session = person.context.new_cdp_session(person.page)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        # Chrome's alarm would start it again within half a minute.
        autopilot.panel.reload()

    def kill_the_server():
        desk.server.process.kill()
        desk.server.start()

    with Depot(parcels) as depot:
        give(
            autopilot, depot.url, "Put each parcel on the shelf that its label names, by rail, and inspect it"
        )
        faults, panel = {parcels: kill_the_worker, parcels * 5 // 2: kill_the_server}, autopilot.panel

        def answer_questions():
            if due := [at for at in faults if len(depot.writes) >= at]:
                faults.pop(due[0])()
            for name in ("Yes, do it", "I have done this"):
                panel.get_by_role("button", name=name).evaluate_all("(all) => all[0]?.click()")
            return panel.get_by_role("button", name="Close").count()

        person.wait_for(answer_questions, panel.locator("main").inner_text, seconds=PATIENCE * parcels)
        autopilot.reads(f"The page now says All {parcels} parcels are shelved.")
        assert not faults
        assert sorted(depot.writes) == sorted(depot.all_actions)
    sizes = [len(json.dumps(each["messages"], ensure_ascii=False)) for each in model.requests]
    print(f"\nPrompts in characters: the 20th {sizes[19]}, the last {sizes[-1]}, the largest {max(sizes)}")
    assert max(sizes[19:]) <= 1.2 * sizes[19]


def types_and_then(*call, **more):
    return scripted(
        lambda prompt: (
            prompt.call(*call, **more) if prompt["階"]["value"] else prompt.call("type", "階", "Fifth")
        )
    )


def fills_in_the_holder(person, backend):
    """Leaves the first field, and outlasts its delay."""
    person.type(person.page.get_by_label("使用者"), "Ito")
    person.page.keyboard.press("Tab")
    person.wait_for(lambda: HOLDER in backend.writes)


@pytest.mark.parametrize(
    ("on", "is_approved"),
    [("change", True), ("change", False), ("blur", True), ("blur", False), ("pause", True)],
)
def test_it_asks_before_a_field_saves_itself_in_mid_task(autopilot, backend, model, on, is_approved):
    model.behave = types_and_then("ask", None, "Who holds it?")
    give(autopilot, f"{backend.url}/locker.html?on={on}&lang=ja", "Move the locker to the fifth floor")
    autopilot.reads("Let the app save this.")
    snap(autopilot.panel, "agent-held-request")
    assert backend.writes == []
    autopilot.person.press_in_panel("Yes, do it" if is_approved else "No, don’t")
    person = autopilot.person
    person.wait_for(lambda: backend.writes or not is_approved)
    expect(autopilot.panel.get_by_role("button", name="Yes, do it")).to_be_hidden()
    autopilot.reads("Who holds it?")
    person.press_in_panel("Stop")
    person.wait_for(lambda: not person.overlay().card)
    fills_in_the_holder(person, backend)
    assert backend.writes == [{"floor": "Fifth"}] * is_approved + [HOLDER]


def test_it_lets_the_last_field_save_itself_before_it_says_done(autopilot, backend, model):
    model.behave = types_and_then("done", None, "It is on the fifth floor.")
    give(autopilot, f"{backend.url}/locker.html?on=blur&lang=ja", "Move the locker to the fifth floor")
    autopilot.reads("Let the app save this.")
    assert backend.writes == []
    autopilot.approves()
    autopilot.reads("It is on the fifth floor.")
    assert backend.writes == [{"floor": "Fifth"}]


@pytest.mark.parametrize("on", ["blur", "pause"])
def test_what_it_typed_is_not_saved_once_it_has_given_up(autopilot, backend, model, on):
    model.behave = types_and_then("give_up", None, "I don’t know who holds it.")
    give(autopilot, f"{backend.url}/locker.html?on={on}&lang=ja", "Move the locker to the fifth floor")
    autopilot.reads("I don’t know who holds it.")
    fills_in_the_holder(autopilot.person, backend)
    assert backend.writes == [HOLDER]


def test_what_it_typed_is_not_saved_by_the_click_that_pauses_it(autopilot, backend, model):
    model.behave = types_and_then("wait")
    give(autopilot, f"{backend.url}/locker.html?on=blur&lang=ja", "Move the locker to the fifth floor")
    autopilot.reads("Wait for the page.")
    fills_in_the_holder(autopilot.person, backend)
    autopilot.reads("so it is not saved")
    assert backend.writes == [HOLDER]


def test_a_write_that_the_app_refused_is_not_done_whatever_the_page_says(autopilot, backend, model):
    backend.answer = lambda request: (422, {}, {"ok": False})
    done = ("done", None, "It is saved.", {"evidence": "The memo was saved"})
    model.behave = in_turn(("type", "Subject", "Neap tide"), ("click", "Save"), done)
    give(autopilot, f"{backend.url}/memo.html", "Save a memo")
    autopilot.approves()
    autopilot.reads("This was not done")
    assert backend.writes == [{"subject": "Neap tide"}]


def test_a_password_in_the_task_is_typed_and_neither_stored_nor_sent_to_the_model(
    autopilot, backend, model, desk
):
    model.behave = in_turn(
        ("type", "Nytt lösenord", "{secret1}"), ("click", "Spara"), ("done", None, "Klart.")
    )
    give(autopilot, f"{backend.url}/password.html", "Set the password to Vinter-ekorre7 and save")
    autopilot.approves()
    autopilot.person.wait_for(lambda: backend.writes)
    assert backend.writes == [{"value": "Vinter-ekorre7"}]
    stored = b"".join(each.read_bytes() for each in desk.server.data.glob("*.sqlite3*")).decode("latin-1")
    for place in (stored, json.dumps(model.requests)):
        assert ("ekorre" in place, "Set the password to {secret1}" in place) == (False, True)
