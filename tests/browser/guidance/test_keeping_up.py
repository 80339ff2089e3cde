"""Guidance follows a person who keeps a default, fills in a form in any order, or is told to correct it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.bench.chores.tasks import type_over
from tests.support.backend import Backend, Runner
from tests.support.person import snap
from tests.support.stage import Actor, Stage

FORM = Path(__file__).with_name("keeping_up") / "visit.html"


def answer(request):
    """Like most servers, it draws a refused form again at the address that it was sent to."""
    if request.method == "GET":
        return 200, {}, '<title>Visits | Porter</title><h1>Visits</h1><p class="notice">The visit is booked'
    if request.body["host"] != "Nobody":
        return 303, {"Location": "/api/visits/7"}, ""
    page = FORM.read_text().replace("<form", '<p class="error">Host does not work here</p><form')
    for name in ("visitor", "host"):
        page = page.replace(f'name="{name}"', f'name="{name}" value="{request.body[name]}"')
    return 200, {}, page


def field(me, name):
    return me.page.locator(f"[name={name}]")


def book(me):
    for name, text in (("visitor", "Ann Lee"), ("floor", "Second"), ("host", "Bo Chan")):
        type_over(me, field(me, name), text)
    me.choose(field(me, "badge"), "Week")
    me.click("Book it")
    me.see("The visit is booked")


@pytest.fixture(scope="module")
def backend():
    with Backend(FORM.parent) as server:
        server.answer = answer
        yield server


@pytest.fixture(scope="module")
def procedure(desk, regular, backend):
    return Runner(desk, regular).record(f"{backend.url}/visit.html", book)


@pytest.fixture
def stage(desk, regular, backend, procedure):
    backend.requests.clear()
    stage = Stage(desk, regular, None)
    stage.run = desk.guide(regular, procedure)
    yield stage
    stage.clear()


@pytest.fixture
def me(stage):
    return Actor(stage.person, is_guided=True)


def assert_it_replays(stage):
    assert "replay identically" in stage.desk.server.run("replay", stage.run)


def test_defaults_are_kept_and_fields_are_filled_in_any_order(me, stage, backend):
    me.at(field(me, "visitor"))
    me.person.type(field(me, "host"), "Cy Diaz")
    me.type(field(me, "visitor"), "Di Evans")
    me.at(field(me, "floor"))
    steps = me.person.panel.get_by_role("list", name="All steps").get_by_role("listitem")
    expect(steps).to_have_count(5)
    expect(steps.nth(1)).to_have_attribute("aria-current", "step")
    snap(me.page, "keeping-default")
    snap(me.person.panel, "keeping-panel")
    me.person.click(me.find("Book it"))
    assert stage.expect_completion() == ["verified"] * 5
    assert backend.writes == [{"visitor": "Di Evans", "floor": "Ground", "host": "Cy Diaz", "badge": "10"}]
    assert_it_replays(stage)


def test_a_refused_form_points_at_its_field_and_is_not_left(me, stage, backend):
    me.type(field(me, "visitor"), "Di Evans")
    me.at(field(me, "floor"))
    me.person.press_in_overlay("Keep what is there")
    me.type(field(me, "host"), "Nobody")
    me.choose(field(me, "badge"), "Month")
    me.click("Book it")
    me.see("Host does not work here")
    me.person.is_shown(field(me, "host"), hint="The page says: Host does not work here")
    snap(me.page, "keeping-refused")
    assert "Take me there" not in me.person.overlay().buttons
    type_over(me, field(me, "host"), "Cy Diaz")
    me.click("Book it")
    assert stage.expect_completion() == ["verified"] * 5
    assert [each["host"] for each in backend.writes] == ["Nobody", "Cy Diaz"]
    assert_it_replays(stage)


def test_the_browsers_own_validation_points_at_its_field(me, stage):
    me.at(field(me, "visitor"))
    me.person.click(me.find("Book it"))
    me.person.is_shown(field(me, "visitor"), progress="Step 5 of 5", hint="Correct “Visitor”")
    me.type(field(me, "visitor"), "Di Evans")
    me.click("Book it")
    stage.expect_completion(skips=2)


def test_a_page_with_unsaved_typing_stays_open(me, stage):
    me.type(field(me, "visitor"), "Di Evans")
    me.at(field(me, "floor"))
    me.page.evaluate("history.pushState(null, '', '/elsewhere')")
    with me.person.context.expect_page():
        me.person.press_in_overlay("Take me there")
    expect(field(me, "visitor")).to_have_value("Di Evans")


def test_the_guide_says_where_to_start_and_shows_the_result(desk, regular, backend, procedure):
    assert procedure["published"]["inputs"][-1]["choices"] == ["Day", "Week", "Month"]
    page = regular.context.new_page()
    page.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    expect(page.get_by_text(f"Start in Porter, at {backend.url}/visit.html")).to_be_visible()
    expect(page.get_by_alt_text("The page after the last step")).not_to_have_js_property("naturalWidth", 0)
    expect(page.get_by_text("DOM", exact=True)).to_have_count(0)
    # The label stands 420 pixels to the left of its field.
    left = page.locator(".screenshot svg").first.get_attribute("viewBox").split()[0]
    assert int(left) < 40
    snap(page, "keeping-guide", full_page=True)
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Remove the picture").click()
    expect(page.get_by_alt_text("The page after the last step")).to_have_count(0)
