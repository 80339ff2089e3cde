"""Whatever stops in mid-recording, nothing is lost and nothing is doubled."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.person import Person, launch
from tests.support.server import deployed
from tests.support.stage import Actor, Stage

STEPS = ["Click Alfa.", "Click Bravo.", "Click Charlie."]


def three_clicks(me):
    for name in ("Alfa", "Bravo", "Charlie"):
        me.click(name)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Its own, since these tests stop it."""
    with deployed(tmp_path_factory.mktemp("interrupted"), "embedded") as server:
        yield Desk(server)


@pytest.fixture
def stage(desk, person, port):
    return Stage(desk, person, port)


def test_the_service_worker_is_killed_while_recording_and_while_guiding(stage):
    def task(me):
        me.click("Alfa")
        me.person.kill_the_worker()
        me.click("Bravo")
        me.person.kill_the_worker()
        me.click("Charlie")

    stage.play("ten", task, STEPS, pictured=False)


def test_the_extension_is_reloaded(stage):
    stage.person.page.goto("chrome://extensions")
    stage.person.page.evaluate("chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})")
    stage.person.page.goto("about:blank")
    me = stage.begin("ten")
    me.click("Alfa")
    me.person.wait_for(lambda: me.person.listed_steps() == STEPS[:1])
    me.person.reload_extension()
    me.click("Bravo")
    me.click("Charlie")
    stage.finish(STEPS)
    stage.guide(three_clicks)


def test_the_server_stops_and_the_browser_restarts_with_two_recordings_unsent(
    stage, desk, playwright, tmp_path
):
    before = {row["id"] for row in desk.api.rows("recordings/")}
    me = stage.begin("ten")
    me.click("Alfa")
    desk.server.process.kill()
    try:
        me.click("Bravo")
        me.click("Charlie")
        me.person.press_in_panel("Stop and finalize")
        me.person.start_recording()
        me.click("Delta")
        expect(me.person.panel.get_by_role("status")).to_have_text(re.compile("[34] still to send"))
        expect(me.person.panel.get_by_role("alert")).to_contain_text("cannot be reached")
        me.person.context.close()
    finally:
        desk.server.start()

    stage.person = person = desk.open_browser(playwright, tmp_path / "profile")
    with person.context:
        expect(person.panel.get_by_role("status")).to_have_text("All sent")
        person.page.goto(stage.url("ten"))
        person.click(person.page.get_by_role("button", name="Echo"))
        stage.finish(["Click Delta.", "Go to Ten.", "Click Echo."])
        (stage.recording,) = {row["id"] for row in desk.api.rows("recordings/")} - before - {stage.recording}
        stage.workflows, stage.rows = desk.api.workflows_of(stage.recording), desk.events_of(stage.recording)
        assert [row["summary"].replace("“", "").replace("”", "") for row in stage.rows] == STEPS
        assert all(row["screenshot"] for row in stage.rows)
        stage.guide(three_clicks)


def test_an_acknowledgement_that_is_lost_doubles_nothing(stage):
    stage.person.worker.evaluate(
        """() => {
          const real = fetch;
          let count = 0;
          globalThis.fetch = async (url, options) => {
            const response = await real(url, options);
            if (/(events|screens)\\/$/.test(url) && count++ % 2 === 0) throw new TypeError("Lost.");
            return response;
          };
        }"""
    )
    stage.play("ten", three_clicks, STEPS)


def test_starting_again_while_recording_changes_nothing(stage):
    me = stage.begin("ten")
    me.click("Alfa")
    me.person.panel.evaluate("chrome.runtime.sendMessage({from: 'panel', message: {kind: 'record'}})")
    me.click("Bravo")
    me.click("Charlie")
    stage.finish(STEPS)


def test_a_recording_that_is_finalized_in_the_portal_goes_on_as_a_new_one(stage, desk):
    me = stage.begin("ten")
    me.click("Alfa")
    me.person.wait_for(lambda: me.person.listed_steps() == STEPS[:1])
    first = desk.api.rows("recordings/")[0]["id"]
    desk.api.post(f"recordings/{first}/finalize/")
    me.click("Bravo")
    me.click("Charlie")
    stage.finish(STEPS[1:])
    assert len(desk.events_of(first)) == 1


def test_a_tab_that_was_open_before_the_extension_was_installed(desk, playwright, port, tmp_path):
    flags = ["--enable-unsafe-extension-debugging"]
    with launch(playwright, tmp_path / "bare", flags=flags) as context:
        context.add_cookies([desk.cookie])
        stage = Stage(desk, Person(context), port)
        stage.person.page.goto(f"{desk.server.url}/extension/")
        early = context.new_page()
        early.goto(stage.url("ten"))
        context.browser.new_browser_cdp_session().send(
            "Extensions.loadUnpacked", {"path": str(desk.extension)}
        )
        stage.person.page.get_by_role("button", name="Connect the extension").click()
        expect(stage.person.page.get_by_text("Connected", exact=True)).to_be_visible()
        stage.person.page = early
        stage.person.start_recording()
        three_clicks(Actor(stage.person, is_guided=False))
        stage.finish(STEPS)
        stage.guide(three_clicks)
