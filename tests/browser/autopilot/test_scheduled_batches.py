"""A batch in the server's own browser, for a person who does not read English."""

import base64

import pytest

from tests.support.desk import Desk
from tests.support.logic import ended
from tests.support.processes import wait_for
from tests.support.server import deployed


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("desk"), "embedded", STEPMARK_CHECK_NETWORKS="127.0.0.1") as server:
        yield Desk(server)


def test_a_row_that_was_approved_in_german_does_not_ask_again(desk, shop, procedure):
    api, content = desk.api, base64.b64encode(b"Customer,Note\nAnn Lee,One\n").decode()
    api.call("PATCH", f"sites/{procedure['site']}/automation/", {"schedules": "owner", "batches": "owner"})
    api.submit("/account/", language="de")
    batch = api.post("batches/", {"procedure": procedure["id"], "name": "rows.csv", "content": content})
    schedule = api.post("run-schedules/", {"batch": batch["id"], "every": "never"})
    api.post(f"run-schedules/{schedule['id']}/run/", {})
    wait_for(lambda: api.rows("executions/"))
    run = ended(api, api.rows("executions/")[0])
    assert (run["outcome"], shop.writes) == ("needs_approval", [])
    log = api.rows(f"executions/{run['id']}/log/")
    (*_, approval) = (each["approval"] for entry in log for each in entry["commands"] if "approval" in each)
    api.submit(f"/runs/{run['id']}/approve/", approval=approval["id"])
    assert ended(api, run)["outcome"] == "verified"
    assert [each["note"] for each in shop.writes] == ["One"]
