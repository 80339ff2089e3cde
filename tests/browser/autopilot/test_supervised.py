"""The autopilot in the person's own browser. The app's own writes are the judge."""

import pytest
from playwright.sync_api import expect

from tests.support.person import snap
from tests.support.shop import VALUES, WRITTEN

ASKING = "Shall I do it?"


def test_it_asks_for_the_inputs_then_before_saving_and_verifies_each_step(cockpit, shop, procedure):
    cockpit.start(procedure)
    cockpit.panel.get_by_label("Customer").fill("Ann Lee")
    cockpit.panel.get_by_label("Note").fill("Pays late")
    snap(cockpit.panel, "autopilot-inputs")
    cockpit.person.press_in_panel("Start")
    cockpit.reads(ASKING)
    for detail in ("For Ann Lee", "Note: Pays late", "Plan: Gold", "Notify them is ticked"):
        cockpit.reads(detail)
    cockpit.person.sees(hint=ASKING)
    snap(cockpit.panel, "autopilot-asking-panel")
    snap(cockpit.person.page, "autopilot-asking")
    assert shop.writes == []

    cockpit.person.press_in_overlay("Yes, do it")
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN]
    assert cockpit.stored()["outcomes"] == ["verified"] * 5
    assert "replay identically" in cockpit.desk.server.run("replay", cockpit.run)


def test_do_this_step_asks_only_for_its_input_and_does_no_more(cockpit, shop, procedure):
    cockpit.start(procedure, "Do this step", customer="Cy Diaz")
    cockpit.person.is_shown(cockpit.person.page.get_by_label("Note"))
    expect(cockpit.panel.get_by_role("button", name="Do this step")).to_be_visible()
    expect(cockpit.person.page.get_by_role("heading", name="Cy Diaz")).to_be_visible()
    assert cockpit.acts() == [1]


def test_a_list_that_is_drawn_anew_all_the_time_is_bound_again(cockpit, shop, procedure):
    shop.reset("redrawn")
    cockpit.start(procedure, **VALUES)
    cockpit.approves()
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN]


def test_it_does_not_save_a_neighbour_that_the_app_opened_instead(cockpit, shop, procedure):
    shop.reset("opens the neighbour")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("This looks like “Ann Lee-Smith”, not “Ann Lee”")
    assert shop.writes == []


def test_an_approval_is_not_for_a_record_that_came_after_it(cockpit, shop, procedure):
    cockpit.start(procedure, **VALUES)
    cockpit.reads(ASKING)
    # In one task, so that the server has heard nothing of it when the act comes.
    cockpit.person.page.evaluate(
        "setInterval(() => document.querySelector('h2').textContent = 'Cy Diaz', 10)"
    )
    cockpit.approves()
    cockpit.reads("This looks like “Cy Diaz”")
    assert shop.writes == []


@pytest.mark.parametrize(
    ("customers", "words"),
    [
        (["Ann Lee-Smith", "Bo Chan"], "I don’t see “Ann Lee”"),
        (["Ann Lee", "Ann Lee"], "2 here are called that"),
    ],
)
def test_it_does_not_guess_at_a_record(cockpit, shop, procedure, customers, words):
    shop.customers = customers
    cockpit.start(procedure, **VALUES)
    cockpit.reads(words)
    assert cockpit.acts() == []


def test_a_covered_control_is_handed_over_and_the_run_goes_on_afterwards(cockpit, shop, procedure):
    shop.reset("covered")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("Over to you. Something covers it.")
    page = cockpit.person.page
    expect(page.get_by_label("Note")).to_have_value("")
    page.evaluate("veil.remove()")
    cockpit.person.type(page.get_by_label("Note"), "Pays late")
    cockpit.approves()
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN]


def test_a_form_with_a_captcha_is_the_persons_to_send(cockpit, shop, procedure):
    shop.reset("captcha")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("wants to know that you are a person")
    assert shop.writes == []
    cockpit.person.click(cockpit.person.page.get_by_role("button", name="Save"))
    cockpit.reads("is done")


def test_it_follows_no_link_off_the_procedures_sites(cockpit, shop, procedure):
    shop.reset("elsewhere")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("This leads to http://other.test")
    assert cockpit.acts() == []


@pytest.mark.parametrize(
    ("fault", "words"), [("refuses", "too rude"), ("silent", "nothing shows that it worked")]
)
def test_a_write_that_is_not_confirmed_is_neither_a_success_nor_repeated(
    cockpit, shop, procedure, fault, words, has_words
):
    shop.reset(fault)
    cockpit.start(procedure, **VALUES)
    cockpit.approves()
    cockpit.reads(words if has_words else "nothing shows that it worked")
    cockpit.reads("Over to you.")
    assert (len(shop.writes), cockpit.acts().count(5), cockpit.stored()["status"]) == (1, 1, "running")


def test_touching_the_page_pauses_it_until_it_is_told_to_go_on(cockpit, shop, procedure):
    shop.reset("covered")
    cockpit.start(procedure, **VALUES)
    cockpit.person.sees(progress="Doing step 2")
    page = cockpit.person.page
    page.mouse.click(20, 500)
    cockpit.reads("Paused at step 2")
    page.evaluate("veil.remove()")
    cockpit.person.is_shown(page.get_by_label("Note"))
    expect(page.get_by_label("Note")).to_have_value("")
    snap(page, "autopilot-paused")
    cockpit.person.press_in_overlay("Go on for me")
    cockpit.approves()
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN]


def test_stop_ends_an_act_that_is_waiting_for_its_control(cockpit, shop, procedure):
    shop.reset("covered")
    cockpit.start(procedure, **VALUES)
    cockpit.person.sees(progress="Doing step 2")
    cockpit.person.press_in_panel("Stop")
    cockpit.reads("Record a task")
    page = cockpit.person.page
    page.evaluate("veil.remove()")
    cockpit.person.wait_for(lambda: cockpit.stored()["status"] == "stopped")
    page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
    assert page.get_by_label("Note").input_value() == ""


def test_a_second_run_is_refused_while_one_is_working(cockpit, shop, procedure):
    shop.reset("covered")
    cockpit.start(procedure, **VALUES)
    cockpit.person.sees(progress="Doing step 2")
    asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
    answer = cockpit.panel.evaluate(asking, {"kind": "guide", "procedure": procedure["id"]})
    assert "is being done for you. Stop it first." in answer["error"]


def test_the_owners_switch_stops_it_and_a_site_that_allows_nobody_offers_nothing(cockpit, shop, procedure):
    cockpit.start(procedure, **VALUES)
    cockpit.reads(ASKING)
    portal = cockpit.person.context.new_page()
    portal.goto(f"{cockpit.desk.server.url}/settings/automation/")
    snap(portal, "automation-settings")
    portal.get_by_role("button", name="Stop all automation").click()
    cockpit.reads("An owner has stopped all automation.")
    expect(cockpit.panel.get_by_role("button", name="Go on for me")).to_be_hidden()
    portal.get_by_role("button", name="Let automation go on").click()
    form = portal.get_by_role("form", name=shop.url.removeprefix("http://"))
    form.get_by_label("Autopilot").select_option("Nobody")
    form.get_by_role("button", name="Save").click()
    expect(portal.get_by_text("Saved who may automate")).to_be_visible()

    cockpit.clear()
    cockpit.desk.guide(cockpit.person, procedure)
    cockpit.reads("Step 1 of 5")
    expect(cockpit.panel.get_by_role("button", name="Do it for me")).to_be_hidden()
    assert shop.writes == []
