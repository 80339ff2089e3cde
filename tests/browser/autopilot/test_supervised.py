"""The autopilot in the person's own browser. The app's own writes are the judge."""

import pytest
from playwright.sync_api import expect

from tests.support.person import snap
from tests.support.shop import VALUES, WRITTEN

ASKING = "Shall I do it?"


def test_it_asks_for_the_inputs_then_before_saving_and_verifies_each_step(autopilot, shop, procedure):
    autopilot.start(procedure)
    autopilot.panel.get_by_label("Customer").fill("Ann Lee")
    autopilot.panel.get_by_label("Note").fill("Pays late")
    snap(autopilot.panel, "autopilot-inputs")
    autopilot.person.press_in_panel("Start")
    autopilot.reads(ASKING)
    for detail in ("For Ann Lee", "Note: Pays late", "Plan: Gold", "Notify them is ticked"):
        autopilot.reads(detail)
    autopilot.person.sees(hint=ASKING)
    snap(autopilot.panel, "autopilot-asking-panel")
    snap(autopilot.person.page, "autopilot-asking")
    assert shop.writes == []

    autopilot.person.press_in_overlay("Yes, do it")
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]
    assert autopilot.stored()["outcomes"] == ["verified"] * 5
    assert "replay identically" in autopilot.desk.server.run("replay", autopilot.run)


def test_do_this_step_asks_only_for_its_input_and_does_no_more(autopilot, shop, procedure):
    autopilot.start(procedure, "Do this step", customer="Cy Diaz")
    autopilot.person.is_shown(autopilot.person.page.get_by_label("Note"))
    expect(autopilot.panel.get_by_role("button", name="Do this step")).to_be_visible()
    expect(autopilot.person.page.get_by_role("heading", name="Cy Diaz")).to_be_visible()
    assert autopilot.acts() == [1]


def test_a_list_that_is_drawn_anew_all_the_time_is_bound_again(autopilot, shop, procedure):
    shop.reset("redrawn")
    autopilot.start(procedure, **VALUES)
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]


def test_it_does_not_save_a_neighbour_that_the_app_opened_instead(autopilot, shop, procedure):
    shop.reset("opens the neighbour")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("This looks like “Ann Lee-Smith”, not “Ann Lee”")
    assert shop.writes == []


def test_an_approval_is_not_for_a_record_that_came_after_it(autopilot, shop, procedure):
    autopilot.start(procedure, **VALUES)
    autopilot.reads(ASKING)
    # In one task, so that the server has heard nothing of it when the act comes.
    autopilot.person.page.evaluate(
        "setInterval(() => document.querySelector('h2').textContent = 'Cy Diaz', 10)"
    )
    autopilot.approves()
    autopilot.reads("This looks like “Cy Diaz”")
    assert shop.writes == []


@pytest.mark.parametrize(
    ("customers", "words"),
    [
        (["Ann Lee-Smith", "Bo Chan"], "I don’t see “Ann Lee”"),
        (["Ann Lee", "Ann Lee"], "2 here are called that"),
    ],
)
def test_it_does_not_guess_at_a_record(autopilot, shop, procedure, customers, words):
    shop.customers = customers
    autopilot.start(procedure, **VALUES)
    autopilot.reads(words)
    assert autopilot.acts() == []


def test_a_covered_control_is_handed_over_and_the_run_goes_on_afterwards(autopilot, shop, procedure):
    shop.reset("covered")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("Over to you. Something covers it.")
    page = autopilot.person.page
    expect(page.get_by_label("Note")).to_have_value("")
    page.evaluate("veil.remove()")
    autopilot.person.type(page.get_by_label("Note"), "Pays late")
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]


def test_a_form_with_a_captcha_is_the_persons_to_send(autopilot, shop, procedure):
    shop.reset("captcha")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("wants to know that you are a person")
    assert shop.writes == []
    autopilot.person.click(autopilot.person.page.get_by_role("button", name="Save"))
    autopilot.reads("is done")


def test_it_follows_no_link_off_the_procedures_sites(autopilot, shop, procedure):
    shop.reset("elsewhere")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("This leads to http://other.test")
    assert autopilot.acts() == []


@pytest.mark.parametrize(
    ("fault", "words"), [("refuses", "too rude"), ("silent", "nothing shows that it worked")]
)
def test_a_write_that_is_not_confirmed_is_neither_a_success_nor_repeated(
    autopilot, shop, procedure, fault, words, has_words
):
    shop.reset(fault)
    autopilot.start(procedure, **VALUES)
    autopilot.approves()
    autopilot.reads(words if has_words else "nothing shows that it worked")
    autopilot.reads("Over to you.")
    assert (len(shop.writes), autopilot.acts().count(5), autopilot.stored()["status"]) == (1, 1, "running")


def test_touching_the_page_pauses_it_until_it_is_told_to_go_on(autopilot, shop, procedure):
    shop.reset("covered")
    autopilot.start(procedure, **VALUES)
    autopilot.person.sees(progress="Doing step 2")
    page = autopilot.person.page
    page.mouse.click(20, 500)
    autopilot.reads("Paused at step 2")
    page.evaluate("veil.remove()")
    autopilot.person.is_shown(page.get_by_label("Note"))
    expect(page.get_by_label("Note")).to_have_value("")
    snap(page, "autopilot-paused")
    autopilot.person.press_in_overlay("Continue for me")
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN]


def test_stop_ends_an_act_that_is_waiting_for_its_control(autopilot, shop, procedure):
    shop.reset("covered")
    autopilot.start(procedure, **VALUES)
    autopilot.person.sees(progress="Doing step 2")
    autopilot.person.press_in_panel("Stop")
    autopilot.reads("Record a task")
    page = autopilot.person.page
    page.evaluate("veil.remove()")
    autopilot.person.wait_for(lambda: autopilot.stored()["status"] == "stopped")
    page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
    assert page.get_by_label("Note").input_value() == ""


def test_a_second_run_is_refused_while_one_is_working(autopilot, shop, procedure):
    shop.reset("covered")
    autopilot.start(procedure, **VALUES)
    autopilot.person.sees(progress="Doing step 2")
    asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
    answer = autopilot.panel.evaluate(asking, {"kind": "guide", "procedure": procedure["id"]})
    assert "is being done for you. Stop it first." in answer["error"]


def test_the_owners_switch_stops_it_and_a_site_that_allows_nobody_offers_nothing(autopilot, shop, procedure):
    autopilot.start(procedure, **VALUES)
    autopilot.reads(ASKING)
    portal = autopilot.person.context.new_page()
    portal.goto(f"{autopilot.desk.server.url}/settings/automation/")
    snap(portal, "automation-settings")
    portal.get_by_role("button", name="Stop all automation").click()
    autopilot.reads("An owner has stopped all automation.")
    expect(autopilot.panel.get_by_role("button", name="Continue for me")).to_be_hidden()
    portal.get_by_role("button", name="Let automation go on").click()
    form = portal.get_by_role("form", name=shop.url.removeprefix("http://"))
    form.get_by_label("Autopilot").select_option("Nobody")
    form.get_by_role("button", name="Save").click()
    expect(portal.get_by_text("Saved who may automate")).to_be_visible()

    autopilot.clear()
    autopilot.desk.guide(autopilot.person, procedure)
    autopilot.reads("Step 1 of 5")
    expect(autopilot.panel.get_by_role("button", name="Do it for me")).to_be_hidden()
    assert shop.writes == []
