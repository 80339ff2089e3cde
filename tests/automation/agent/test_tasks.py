"""Who may give the agent a task, what it may spend, and how it works with procedures."""

import pytest

from core.errors import Conflict, Forbidden, Invalid
from guidance.runs.client import Client
from guidance.runs.models import Execution
from guidance.runs.services import permissions
from infra.llm.models import ModelCall
from procedures.models import Procedure
from tests.support.builders import control, form, page, tickets
from tests.support.model import completion, data_in
from tests.support.runs import Run
from tests.support.script import in_turn
from tests.support.tasks import Conversation

GOAL = "Create a ticket for a laptop"
DONE = ("done", None, "The ticket is made.", {"evidence": "was created"})
BY_HAND = ("click", "New ticket"), ("type", "Subject", "Laptop"), ("click", "Save"), DONE


def through_the_form(task):
    task.reports("done", form())
    task.reports("done", form("Laptop"))
    task.approves()
    task.reports("done", tickets("Laptop"))


def test_it_is_off_until_an_owner_allows_it_for_the_site_and_the_role(owner, member, site, model):
    for role in (None, "editor"):
        permissions.allow(owner.member, site, {"agent": role, "autopilot": "member"})
        with pytest.raises(Forbidden, match="An owner has to allow you the agent"):
            Conversation(member)
    assert Conversation(owner).view.pilot.status == "working"


def test_it_needs_a_model(owner, site):
    with pytest.raises(Conflict, match="needs a model"):
        Conversation(owner)


def test_it_needs_a_goal_and_a_client_that_acts(owner, site, model):
    with pytest.raises(Invalid, match="Say what"):
        Conversation(owner, " ")
    with pytest.raises(Invalid, match="Name `act`"):
        Conversation(owner, client=Client())


def test_stopping_automation_holds_a_task_at_once(begin, owner):
    task = begin(tickets(), ("click", "New ticket"))
    owner.send("automation/", {"is_stopped": True}, "put")
    assert task.row.state.reason == permissions.STOPPED
    assert task.hears().act is None
    with pytest.raises(Forbidden):
        task.presses("auto")


def test_it_has_one_browser_to_itself(begin, owner):
    task = begin(tickets(), ("click", "New ticket"))
    with pytest.raises(Conflict, match="Another run is working in this browser"):
        Conversation(owner)
    task.client = Client(["act"], "another")
    assert task.hears().act is None
    with pytest.raises(Conflict, match="another browser"):
        task.presses("auto")


def test_a_page_of_another_site_is_refused(begin):
    task = begin(tickets(), ("click", "New ticket"))
    with pytest.raises(Invalid, match="not on the task’s site"):
        task.sees(form().replace(url="https://other.example/"))


def test_it_pauses_when_the_teams_tokens_are_spent_and_goes_on_with_more(begin, owner, model):
    owner.send("automation/budget/", {"tokens": 100}, "put")
    task = begin(tickets(), *BY_HAND)
    assert "this month’s tokens" in task.reports("done", form()).reason
    assert (len(model.requests), owner.get("automation/budget/")) == (1, {"tokens": 100, "used": 120})
    owner.portal.post("/settings/automation/budget/", {"tokens": 1000})
    assert task.presses("auto").act.value == "Laptop"


def test_tokens_are_estimated_if_the_model_does_not_count_them(owner, site, model):
    model.behave = lambda request: (200, {}, completion('{"tool": "wait"}') | {"usage": None})
    Conversation(owner).sees(tickets())
    assert ModelCall.objects.get().prompt_tokens > 500


def test_a_published_procedure_does_the_work_with_no_model_calls(begin, owner, model):
    owner.publish()
    model.requests.clear()
    inputs = {"inputs": [{"key": "subject", "value": "Laptop"}]}
    task = begin(form(), ("use_procedure", None, "1", inputs), ("done", None, "Made."), goal=GOAL)
    assert data_in(model.requests[0])["procedures"][0]["inputs"] == {"subject": "Subject"}
    assert task.view.pilot.act.url.endswith("/tickets")
    revision = task.view.revision
    task.reports("done", tickets())
    assert (task.view.task.procedure, task.view.total) == (Procedure.objects.get().current.title, 3)
    assert task.view.revision > revision
    through_the_form(task)
    task.sees(tickets("Laptop"))
    assert (len(model.requests), Execution.objects.get().starter) == (2, "agent")
    assert task.view.task.conclusion.evidence.endswith("was verified.")
    assert task.view.task.writes == 1

    draft = Procedure.objects.get(pk=owner.send(f"tasks/{task.row.pk}/save/").json()["draft"]).draft
    assert [each.kind for each in draft.steps.all()] == ["procedure"]


def test_stopping_a_task_stops_its_procedure(begin, owner):
    owner.publish()
    task = begin(tickets(), ("use_procedure", None, "1"), goal=GOAL)
    assert task.view.pilot.act.control.ref == "New ticket"
    assert owner.send(f"tasks/{task.row.pk}/stop/").json()["status"] == "stopped"
    assert Execution.objects.get().status == "stopped"
    assert (task.row.screen, [each.screen for each in task.row.steps.all()]) == (None, [None])


def test_a_finished_task_becomes_one_draft_with_inputs_and_conditions(begin, owner, member):
    task = begin(tickets(), *BY_HAND, goal=GOAL)
    path = f"tasks/{task.row.pk}/"
    assert owner.send(f"{path}save/").status_code == 409
    through_the_form(task)
    (saved,) = {owner.send(f"{path}save/").json()["draft"] for _ in range(2)}
    assert [each["tool"] for each in owner.get(f"{path}steps/")["results"]] == ["click", "type", "click"]

    run = Run(owner, Procedure.objects.get(pk=saved), inputs={"subject": "Mouse"})
    assert run.sees(tickets()).highlight == "New ticket"
    run.does("New ticket")
    assert run.sees(form()).value == "Mouse"
    run.does("Subject", "input")
    run.sees(form("Mouse"))
    run.does("Save")
    run.sees(tickets("Mouse"))
    assert run.execution.state.outcomes == ["verified"] * 3


def test_a_password_in_the_goal_is_not_stored(owner, site, model):
    task = Conversation(owner, "Pin Q3-plan, then sign in with the password Vinter7! and the PIN 4821")
    assert task.row.goal == "Pin Q3-plan, then sign in with the password ••• and the PIN •••"


def test_what_the_model_takes_for_a_password_is_erased_from_the_task(owner, site, model):
    model.behave = in_turn(("type", "Hasło", "Wrzos48"))
    task = Conversation(owner, "Ustaw hasło Wrzos48")
    task.sees(page("/konto", "Konto", control("textbox", "Hasło", secret=True)))
    assert (task.row.goal, "Wrzos" in str(task.row.snapshot)) == ("Ustaw hasło •••", False)
