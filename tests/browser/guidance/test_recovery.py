"""People do not follow a guide in order. Each run here answers the right ticket, and replays."""

from pathlib import Path

import pytest

from tests.support.desk import Desk
from tests.support.person import snap
from tests.support.server import deployed
from tests.support.stage import PAGES, Actor, Stage, serving

ALL_VERIFIED = ["verified"] * 6


class Agent(Actor):
    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def tab(self, name):
        return self.page.get_by_role("tab", name=name)

    def field(self, name):
        return self.page.get_by_label(name)

    def opens_a_ticket(self, title="Laptop lost"):
        if self.is_guided:
            self.person.sees(instruction="Click the row for")
        self.person.click(self.link(title))

    def begins(self):
        self.opens_a_ticket()
        self.click(self.tab("Answer"))

    def fills_in(self, reply="Found"):
        self.type(self.field("Subject"), "Hi")
        self.type(self.field("Reply"), reply)
        self.click(self.field("Solved"))

    def ends(self):
        self.fills_in()
        self.click("Send")


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Its own, since a test restarts it."""
    with deployed(tmp_path_factory.mktemp("recovery"), "embedded") as server:
        yield Desk(server)


@pytest.fixture(scope="module")
def stage(desk, regular):
    with serving(Path(__file__).with_name("pages")) as port:
        stage = Stage(desk, regular, port)
        stage.begin(f"{stage.url('desk')}#/tickets")
        me = Agent(regular, is_guided=False)
        me.opens_a_ticket("Printer on fire")
        me.click(me.tab("Answer"))
        me.ends()
        me.see("was sent")
        regular.glance()
        stage.finish()
        stage.procedure = desk.api.publish(*stage.workflows)
        yield stage


@pytest.fixture
def me(stage, request):
    """In a run that has just begun. The fixture's parameter is the app's mood."""
    stage.clear()
    stage.run = stage.desk.guide(stage.person, stage.procedure)
    me = Agent(stage.person, is_guided=True)
    me.page.wait_for_load_state()
    me.page.evaluate("(mood) => Object.assign(localStorage, {mood, sent: ''})", getattr(request, "param", ""))
    me.page.evaluate("route()")
    return me


@pytest.fixture
def ends_well(stage, me):
    def check(outcomes=ALL_VERIFIED):
        assert stage.expect_completion(outcomes.count("skipped")) == outcomes
        assert me.page.evaluate("localStorage.sent") == "42 Hi Found"
        assert "replay identically" in stage.desk.server.run("replay", stage.run)

    return check


def in_mood(mood):
    return pytest.mark.parametrize("me", [mood], indirect=True)


def test_a_wrong_click_an_in_app_tab_and_wandering_off(me, ends_well, stage):
    me.opens_a_ticket()
    me.at(me.tab("Answer"))
    me.person.click(me.link("Reports"))
    me.person.sees(hint="This is not the page for this step.")
    me.person.press_in_overlay("Take me there")
    me.at(me.tab("Answer"))
    me.person.click(me.tab("History"))
    me.person.sees(hint="That was “History”.")
    me.click(me.tab("Answer"))
    me.at(me.field("Subject"))
    me.person.click(me.tab("History"))
    me.person.sees(advice="go on with step 2")
    snap(me.page, "advice")
    me.person.press_in_overlay("Go back to step 2")
    me.click(me.tab("Answer"))
    me.ends()
    ends_well()
    me.page.goto(f"{stage.desk.server.url}/runs/{stage.run}/")
    me.page.get_by_text("All that happened").nth(2).click()
    me.see("Stepmark advised: From this page")
    snap(me.page, "audit", full_page=True)
    me.page.goto(f"{stage.desk.server.url}/procedures/{stage.procedure['id']}/runs/")
    snap(me.page, "usage")


def test_running_ahead(me, ends_well):
    me.person.sees(progress="Step 1")
    me.page.evaluate("location.hash = '#/tickets/42'")
    me.person.sees(advice="as far as step 2")
    me.person.press_in_overlay("Skip to step 2")
    me.click(me.tab("Answer"))
    me.ends()
    ends_well(["skipped", *ALL_VERIFIED[1:]])


@in_mood("solved")
def test_a_step_already_done_fields_in_another_order_and_enter_for_a_click(me, ends_well):
    me.begins()
    me.at(me.field("Subject"))
    me.person.type(me.field("Reply"), "Found")
    me.type(me.field("Subject"), "Hi")
    me.at("Send")
    me.page.keyboard.press("Enter")
    ends_well()


def test_a_validation_error_in_the_apps_own_words(me, ends_well):
    me.begins()
    me.fills_in("Fo")
    me.click("Send")
    me.person.sees(hint="The page says: Error: the reply is too short.")
    me.person.type(me.field("Reply"), "und")
    me.click("Send")
    ends_well()


@in_mood("slow")
def test_a_slow_page(me, ends_well):
    me.begins()
    me.ends()
    me.person.sees(hint="That has not worked yet.", advice="may only be slow")
    me.page.evaluate("answerAtLast()")
    ends_well()


@in_mood("disabled")
def test_a_disabled_control(me, ends_well):
    me.begins()
    me.fills_in()
    me.person.sees(hint="It is switched off.")
    me.find("Send").evaluate("(button) => button.disabled = false")
    me.person.wait_for(lambda: not me.person.overlay().hint)
    me.click("Send")
    ends_well()


@in_mood("asks")
def test_an_unexpected_dialog(me, ends_well):
    me.begins()
    me.ends()
    assert me.person.sees(hint="“Send it now?” is in the way.").ring is None
    me.person.click(me.find("Yes"))
    ends_well()


@in_mood("expired")
def test_a_login_in_mid_run(me, ends_well):
    me.begins()
    me.ends()
    me.person.sees(hint="Sign in, and the run goes on.")
    me.person.click(me.find("Enter"))
    # The sign-in leads to the page that sending would have led to.
    me.person.sees(progress="Step 6 of 6", hint="This is not the page")
    me.person.press_in_overlay("Take me there")
    me.person.press_in_overlay("Go back to step 2")
    me.click(me.tab("Answer"))
    me.ends()
    ends_well()


@in_mood("new tab")
def test_a_new_tab(me, ends_well):
    with me.person.context.expect_page() as opened:
        me.opens_a_ticket()
    me.person.page = opened.value
    me.click(me.tab("Answer"))
    me.ends()
    ends_well()


def test_switching_to_another_record_and_a_reload(me, ends_well):
    me.opens_a_ticket()
    me.at(me.tab("Answer"))
    me.page.evaluate("location.hash = '#/tickets/43'")
    assert me.person.sees(hint="This is not the record that you began with.").ring is None
    me.person.press_in_overlay("Take me there")
    me.at(me.tab("Answer"))
    me.page.reload()
    me.click(me.tab("Answer"))
    me.ends()
    ends_well()


def test_a_dropped_socket_a_restarted_server_and_a_new_version(me, ends_well, stage):
    me.begins()
    me.at(me.field("Subject"))
    server, api, path = stage.desk.server, stage.desk.api, f"procedures/{stage.procedure['id']}/"
    api.call(
        "PATCH",
        f"{path}steps/{stage.procedure['published']['steps'][-1]['id']}/",
        {"instruction": "Off with it."},
    )
    api.post(f"{path}publish/")
    server.process.stop()
    me.person.type(me.field("Subject"), "Hi")
    server.start()
    me.type(me.field("Reply"), "Found")
    me.click(me.field("Solved"))
    me.person.sees(instruction="Click Send.")
    me.click("Send")
    ends_well()


def test_going_back_and_pausing(me, ends_well):
    me.begins()
    me.at(me.field("Subject"))
    me.person.press_in_overlay("Back")
    me.at(me.tab("Answer"))
    me.person.press_in_overlay("Next")
    me.at(me.field("Subject"))
    me.person.press_in_panel("Pause")
    assert me.person.sees(progress="Paused at step 3").ring is None
    snap(me.person.panel, "paused-panel")
    me.page.bring_to_front()
    me.person.press_in_overlay("Resume")
    me.ends()
    ends_well()


def test_a_control_behind_a_menu_that_has_closed(stage, desk, regular):
    def task(me):
        me.click("More")
        if me.is_guided:
            me.at("Export")
            me.page.mouse.click(900, 600)
            me.person.press_in_overlay("Go back to step 1")
            me.click("More")
        me.click("Export")
        me.click("As PDF")

    stage.clear()
    with serving(PAGES) as port:
        menus = Stage(desk, regular, port)
        menus.begin("menus")
        task(Actor(regular, is_guided=False))
        regular.glance()
        menus.finish()
        menus.guide(task)
    assert "replay identically" in desk.server.run("replay", menus.run)
