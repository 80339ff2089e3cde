"""Who may start a run on the server, with what, and when. Its browser is tested with the other browsers."""

import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from automation import services
from automation.calls.models import RunSchedule, ServerRun
from automation.calls.services import launcher, run_schedules, tools
from core.errors import Forbidden, NotFound
from portal.mcp import tools as mcp
from teams.services.tokens import create_token, find_token
from tests.support.teams import Colleague


@pytest.fixture
def procedure(owner):
    return owner.publish()


@pytest.fixture
def allowed(owner, procedure):
    services.set_permissions(owner.member, procedure.site, {"calls": "editor", "schedules": "editor"})
    return procedure


def call(who, procedure, key="", **body):
    body = {"procedure": procedure.pk, "inputs": {"subject": "Laptop"}} | body
    return who.api.post("/api/v1/executions/", body, "application/json", headers={"Idempotency-Key": key})


def schedule(who, procedure):
    return who.send("run-schedules/", {"procedure": procedure.pk, "inputs": {"subject": "Laptop"}})


def test_all_three_are_off_in_a_new_team(owner, procedure):
    assert (call(owner, procedure).status_code, schedule(owner, procedure).status_code) == (403, 403)
    assert [each["name"] for each in mcp.list_tools(find_token(owner.token))] == list(mcp.READERS)


def test_a_key_starts_one_run(owner, member, allowed):
    first, again = (call(owner, allowed, "a").json() for _ in range(2))
    assert (first["id"], first["outcome"], ServerRun.objects.count()) == (again["id"], "running", 1)
    assert call(owner, allowed, "a", approve=True).status_code == 409
    assert call(member, allowed, "a").status_code == 403


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"inputs": {}}, "inputs.subject"),
        ({"inputs": {"subject": ["a", "b"]}}, "inputs.subject"),
        ({"inputs": {"subject": "a", "subjct": "b"}}, "inputs.subjct"),
        ({"origin": "https://elsewhere.example"}, "origin"),
    ],
)
def test_a_bad_call_is_refused_by_name_and_starts_nothing(owner, allowed, body, field):
    response = call(owner, allowed, **body)
    assert (response.status_code, response.json()["field"], ServerRun.objects.count()) == (400, field, 0)


def test_the_stop_switch_ends_runs_and_keeps_new_ones_from_starting(owner, allowed):
    run, saved = call(owner, allowed).json(), schedule(owner, allowed).json()
    tools.allow(owner.member, allowed, role="member")
    name = mcp.list_tools(token := find_token(owner.token))[-1]["name"]
    services.set_stopped(owner.member, True)
    run = owner.get(f"executions/{run['id']}/")
    assert (run["outcome"], run["reason"]) == ("failed", "An owner has stopped all automation.")
    assert call(owner, allowed).status_code == 403
    RunSchedule.objects.update(next_at=timezone.now())
    run_schedules.run_if_due(saved["id"])
    assert "stopped all automation" in RunSchedule.objects.get().problem
    with pytest.raises(NotFound):
        mcp.call_tool(token, name, {"subject": "Laptop"})
    assert ServerRun.objects.count() == 1


def test_a_schedule_starts_one_run_when_due_and_none_beside_it(owner, allowed):
    saved = schedule(owner, allowed).json()
    run_schedules.run_if_due(saved["id"])
    assert not ServerRun.objects.exists()
    for _ in range(2):
        RunSchedule.objects.update(next_at=timezone.now() - timedelta(days=3))
        run_schedules.run_if_due(saved["id"])
    assert ServerRun.objects.get().execution.values == {"subject": "Laptop"}
    assert RunSchedule.objects.get().next_at > timezone.now()


def test_a_run_that_nobody_approves_ends(owner, allowed):
    run = call(owner, allowed).json()
    ServerRun.objects.update(status="asking", seen_at=timezone.now() - timedelta(days=4))
    launcher.launch(ServerRun.objects.get().pk)
    assert "Nobody approved" in owner.get(f"executions/{run['id']}/")["reason"]


def test_a_tool_has_its_inputs_schema_and_is_only_for_the_right_tokens(owner, member, procedure):
    tools.allow(owner.member, procedure, role="editor")
    tool = mcp.list_tools(find_token(owner.token))[-1]
    assert (tool["inputSchema"]["required"], tool["annotations"]) == (["subject"], {"readOnlyHint": False})
    reader = find_token(create_token(owner.member, "Reader", is_read_only=True))
    outsider = find_token(Colleague("owner", "Sales").token)
    for token, refusal in ((reader, Forbidden), (find_token(member.token), NotFound), (outsider, NotFound)):
        assert len(mcp.list_tools(token)) == len(mcp.READERS)
        with pytest.raises(refusal):
            mcp.call_tool(token, tool["name"], {"subject": "Laptop"})
    assert len(mcp.call_tool(reader, "read_procedure", {"id": str(procedure.pk)})["steps"]) == 3
    assert mcp.call_tool(outsider, "search_procedures", {"query": "ticket"}) == {"procedures": []}
    run = mcp.call_tool(find_token(owner.token), tool["name"], {"subject": "Laptop"})
    for name, pk in (("read_procedure", procedure.pk), ("get_run", uuid.UUID(run["id"]))):
        with pytest.raises(NotFound):
            mcp.call_tool(outsider, name, {"id": str(pk)})
