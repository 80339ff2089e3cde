"""Checks that the server does by itself, with its real worker."""

import json
from contextlib import contextmanager

import pytest

from tests.support.processes import wait_for
from tests.support.releases import Release
from tests.support.server import deployed

COOKIES = [{"name": "session", "value": "valid", "domain": "127.0.0.1", "path": "/"}]
DUE = """
from django.utils import timezone
from infra.jobs.models import Job
from automation.schedules.models import Schedule
Schedule.objects.update(next_at=timezone.now())
Job.objects.update(due_at=timezone.now())
"""


@pytest.fixture(scope="module")
def open_shop():
    with Release() as shop:
        yield shop


@pytest.fixture(scope="module")
def procedure(desk, regular, open_shop):
    return open_shop.record(desk, regular, "pin")


@pytest.fixture
def serve(desk, procedure, shop, tmp_path):
    """A server that has the procedure, and a login and a secret of the operator's own."""

    @contextmanager
    def serving(mode="embedded", **settings):
        (login := tmp_path / "login.json").write_text(json.dumps(COOKIES))
        own = {"STEPMARK_LOGIN": str(login), "STEPMARK_SECRET_PIN": "the-operators"}
        with deployed(tmp_path, mode, STEPMARK_CHECK_NETWORKS="127.0.0.1", **own) as server:
            api = server.api = server.add_user("owner@example.com")
            bundle = desk.api.request("GET", f"procedures/{procedure['id']}/export/bundle/").content
            (copy,) = api.request("POST", "procedures/import/", files={"files": ("a.zip", bundle)}).json()
            server.schedule = f"schedules/{api.post('schedules/', {'site': copy['site'], **settings})['id']}/"
            yield server

    return serving


def ended(server, check):
    path = f"checks/{check['id']}/"
    wait_for(lambda: server.api.get(path)["finished_at"], 240)
    return server.api.get(path)


def checked(server, **changes):
    server.api.call("PATCH", server.schedule, changes)
    check = ended(server, server.api.post(f"{server.schedule}check/"))
    assert not check["problem"]
    return check["results"][0]


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_when_it_is_due_it_goes_through_with_the_teams_login_and_secret(serve, shop, mode):
    shop.reset("pin", "locked")
    with serve(mode, login=COOKIES, secrets={"PIN": "tulip-9042"}, goes_through=True) as server:
        server.run("shell", "-c", DUE)
        (check,) = wait_for(lambda: server.api.rows("checks/"))
        assert ended(server, check)["results"][0]["verdict"] == "passed"
        assert server.api.get(server.schedule)["next_at"] > check["created_at"]
    assert [each["pin"] for each in shop.writes] == ["tulip-9042"]
    files = [each for each in server.folder.rglob("*") if each.is_file()]
    assert not [each for each in files if b"tulip-9042" in each.read_bytes()]


def test_it_has_neither_the_operators_login_nor_their_secret(serve, shop):
    shop.reset("pin", "locked")
    with serve(step_seconds=8) as server:
        assert "asks for a sign-in" in checked(server)["reason"]
        assert "Add pin to the schedule’s secrets" in checked(server, login=COOKIES)["reason"]


def test_its_pages_reach_no_network_that_the_operator_has_not_opened(serve, shop):
    with serve(secrets={"pin": "1"}, step_seconds=8) as server, Release("127.0.0.2") as inner:
        shop.reset("pin", script=f"new Image().src = '{inner.url}/picture'; fetch('{inner.url}/data')")
        assert checked(server)["verdict"] == "passed"
        shop.reset("pin", script=f"location = '{inner.url}/page'")
        assert "127.0.0.2 is a private address" in checked(server)["reason"]
        assert inner.asked == []


def test_the_switch_stops_a_check_that_is_under_way(serve, shop):
    shop.reset("pin")
    shop.proceed.clear()
    with serve(secrets={"pin": "1"}, goes_through=True) as server:
        check = server.api.post(f"{server.schedule}check/")
        wait_for(lambda: shop.asked, 120)
        server.api.call("PUT", "automation/", {"is_stopped": True})
        shop.proceed.set()
        assert server.api.get(f"checks/{check['id']}/")["problem"] == "An owner has stopped all automation."
        assert [each["status"] for each in server.api.rows("executions/")] == ["stopped"]
        wait_for(lambda: "1 waiting or running" in server.run("doctor"), 120)
    assert shop.writes == []


def test_a_check_whose_server_was_killed_is_not_done_again(serve, shop):
    shop.reset("pin")
    shop.proceed.clear()
    with serve(secrets={"pin": "1"}, goes_through=True) as server:
        check = server.api.post(f"{server.schedule}check/")
        wait_for(lambda: shop.asked, 120)
        server.process.kill()
        check = ended(server.start(), check)
        shop.proceed.set()
        assert (check["problem"], check["results"][0]["verdict"]) == ("It was interrupted.", "unchecked")
        assert checked(server)["verdict"] == "passed"
    assert len(shop.writes) == 1
