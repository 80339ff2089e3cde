"""Runs in the server's own browser, embedded and on PostgreSQL and Redis."""

import json
import os
import signal
from pathlib import Path

import pytest
import requests

from tests.support import tickets
from tests.support.logic import Editor, ended
from tests.support.mcp_client import call_tool
from tests.support.server import deployed
from tests.support.tickets import Tickets

FOLDERS = [Path(__file__).with_name("logic")]


@pytest.fixture(scope="module")
def procedure(desk, regular, runner, open_backend):
    """It downloads the list, reads it, and closes each of its rows."""

    def task(me):
        with me.page.expect_download():
            me.click(me.page.get_by_role("link", name="Export"))
        tickets.close(me)

    open_backend.answer = Tickets()
    editor = Editor(desk, regular, runner.record(url := f"{open_backend.url}/lists.html", task, alone=True))
    editor.add("repeat", 1, rows_of=2)
    editor.point(editor.add("read", 1, name="Open tickets", is_one_page=True), url, ".ticket a")
    return editor.publish()


@pytest.fixture
def copy_to(desk, procedure):
    def copy(server):
        api = server.add_user("owner@example.com")
        bundle = desk.api.request("GET", f"procedures/{procedure['id']}/export/bundle/").content
        (own,) = api.request("POST", "procedures/import/", files={"files": ("a.zip", bundle)}).json()
        api.call("PATCH", f"sites/{own['site']}/automation/", {"calls": "owner"})
        return api, own

    return copy


def test_the_command_saves_rows_and_downloads(desk, procedure, backend, tmp_path):
    backend.answer = app = Tickets(2)
    app.rows[0]["subject"] = "=1+1"
    report = json.loads(
        desk.server.run("run", procedure["id"], "--yes", "--json", f"--output={tmp_path}/out")
    )
    assert (report["outcome"], [each["name"] for each in report["files"]]) == ("verified", ["open.csv"])
    assert (tmp_path / "out/open.csv").read_text() == "id\n101\n"
    (sheet,) = tmp_path.glob("out/open-tickets-*.csv")
    assert sheet.read_text("utf-8-sig").splitlines()[1] == '"\'=1+1","Ann"'


def test_after_its_process_is_killed_in_a_write_no_row_is_done_twice(copy_to, backend, tmp_path):
    def kill(ticket):
        if ticket == 102:
            own = Path(f"/proc/{server.worker.child.pid}/task").glob("*/children")
            (child,) = (pid for each in own for pid in each.read_text().split())
            os.kill(int(child), signal.SIGKILL)

    backend.answer = app = Tickets(4, keeps_closed=True)
    app.after_closing = kill
    with deployed(tmp_path, "scaled", STEPMARK_CHECK_NETWORKS="127.0.0.1") as server:
        api, procedure = copy_to(server)
        api.call("PUT", f"procedures/{procedure['id']}/tool/", {"role": "owner", "approves": True})
        (found,) = call_tool(server.url, api.token, "search_procedures").structured_content["procedures"]
        result = call_tool(server.url, api.token, found["tool"])
        assert app.closed == app.ids
        assert (result.is_error, result.structured_content["outcome"]) == (True, "unknown")
        assert [each["outcome"] for each in result.structured_content["rows"]] == [
            "done",
            "unknown",
            "done",
            "done",
        ]
        other = server.add_user("owner@sales.example", "Sales")
        assert call_tool(server.url, other.token, "search_procedures").structured_content == {
            "procedures": []
        }
        assert call_tool(server.url, other.token, found["tool"]).is_error
        assert requests.post(f"{server.url}/mcp", json={}).status_code == 401


def test_one_approval_in_the_portal_covers_a_loop(copy_to, backend, tmp_path):
    backend.answer = app = Tickets(3)
    with deployed(tmp_path, "embedded", STEPMARK_CHECK_NETWORKS="127.0.0.1") as server:
        api, procedure = copy_to(server)
        started = ended(api, api.post("executions/", {"procedure": procedure["id"]}))
        assert (started["outcome"], app.closed) == ("needs_approval", [])
        log = api.rows(f"executions/{started['id']}/log/")
        (*_, approval) = (
            each["approval"] for entry in log for each in entry["commands"] if "approval" in each
        )
        api.submit(f"/runs/{started['id']}/approve/", approval=approval["id"])
        assert ended(api, started)["outcome"] == "verified"
        assert app.closed == app.ids
        (file,) = api.get(f"executions/{started['id']}/results/")["files"]
        assert api.request("GET", f"executions/{started['id']}/files/{file['id']}/").text == "id\n101\n"


def test_a_private_address_is_not_reached_unless_the_operator_allows_it(copy_to, backend, tmp_path):
    backend.answer = Tickets()
    with deployed(tmp_path, "embedded") as server:
        api, procedure = copy_to(server)
        started = ended(api, api.post("executions/", {"procedure": procedure["id"], "approve": True}))
    assert (started["outcome"], backend.requests) == ("failed", [])
    assert "STEPMARK_CHECK_NETWORKS" in started["reason"]
