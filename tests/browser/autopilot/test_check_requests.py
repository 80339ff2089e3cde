"""A check of an app that reads with a POST, judged by what the app received."""

import json
from pathlib import Path

import pytest

FOLDERS = [Path(__file__).with_name("checked")]
LIMITS, ALLOW = "/api/people/7/limits", "--allow=/api/people/*"


@pytest.fixture(scope="module")
def leave(runner, open_backend):
    def task(me):
        me.click("Wczytaj limity")
        me.type(me.page.get_by_label("Powód"), "Przeprowadzka")
        me.type(me.page.get_by_label("Zastępca"), "Ola Nowak")
        me.click("Złóż wniosek")
        me.see("został złożony")

    return runner.record(f"{open_backend.url}/leave.html", task)


@pytest.fixture
def check(desk, leave, backend):
    def run(*options):
        done = desk.server.attempt("check", leave["id"], "--json", *options)
        (result,) = json.loads(done.stdout)["results"]
        return (done.returncode, result["summary"], [each.path for each in backend.requests]), result[
            "reason"
        ]

    return run


def test_a_post_stops_it_until_that_is_allowed(check):
    ending, reason = check()
    assert ending == (0, "Passed, but stopped before step 1 of 4", []), reason
    assert "If POST /api/people/{id}/limits only reads, allow it with --allow." in reason
    ending, reason = check(ALLOW)
    assert ending == (0, "Passed up to step 3 of 4", [LIMITS]), reason


def test_it_misses_the_button_from_a_field_that_saves_itself_and_tries_again(check, backend):
    backend.reset("drafts, no button")
    ending, reason = check(ALLOW)
    assert ending == (1, "Broken at step 4", [LIMITS, LIMITS]), reason


def test_a_refused_write_does_not_pass_whatever_the_page_says(check, backend):
    backend.answer = lambda request: (200 if request.path == LIMITS else 422, {}, {"ok": True})
    ending, reason = check("--yes")
    assert ending == (3, "Could not check beyond step 3 of 4", [LIMITS, "/api/requests"]), reason
    assert "The app refused it." in reason
