"""Help for someone who has not asked for a run: the panel, pins, and offers to join."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.person import snap
from tests.support.practice import add_customer, controls
from tests.support.server import deployed
from tests.support.stage import Stage


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Its own, since other tests' procedures would be offered too."""
    with deployed(tmp_path_factory.mktemp("help"), "embedded") as server:
        yield Desk(server)


@pytest.fixture(scope="module")
def stage(desk, regular, practice):
    stage = Stage(desk, regular, None)
    add_customer(regular, stage.begin(practice).page, "Maple Street Books")
    stage.finish()
    stage.procedure = desk.api.publish(*stage.workflows)
    return stage


@pytest.fixture
def person(stage, practice):
    stage.clear()
    person = stage.person
    person.page = person.context.new_page()
    person.page.goto(practice)
    person.panel.reload()
    expect(person.panel.get_by_role("heading", name="For this page")).to_be_visible()
    return person


def inquiries(desk):
    count = "print(sum(each.revision for each in Inquiry.objects.all()))"
    return int(desk.server.run("shell", "-v0", "-c", count))


def outcomes(stage):
    def latest():
        return stage.desk.api.rows("executions/")[0]

    stage.person.wait_for(lambda: latest()["status"] == "completed", latest)
    return latest()["outcomes"]


def pin(person, kind, control, text=""):
    person.press_in_panel("Pin help to this page")
    person.panel.get_by_label("What to pin").select_option(label=kind)
    person.panel.locator("#pin-text").fill(text)
    if kind == "Launcher":
        expect(person.panel.get_by_label("The procedure that it starts")).to_contain_text("Add customer")
    snap(person.panel, "panel-pin", full_page=True)
    person.press_in_panel("Point at where it goes")
    person.wait_for(lambda: person.overlay().card)
    person.click(control)
    expect(person.panel.get_by_role("list", name="Pins on this page")).to_contain_text(kind)


def test_pins_show_where_they_were_pointed_at_and_nothing_leaves_the_page(stage, person, practice):
    page, (_, _, name, plan, welcome, save) = person.page, controls(person.page)
    pin(person, "Help menu", page.get_by_role("link", name="Plans"))
    assert "plans" not in page.url
    person.press_in_overlay("Help")
    person.wait_for(lambda: "Add customer" in person.overlay().buttons)
    snap(page, "pin-menu")
    page.goto(f"{practice}/#/customers/new")
    pin(person, "Field tip", name, "The <b>legal</b> name.")
    pin(person, "Launcher", save, "Show me how")

    page.reload()
    person.wait_for(lambda: set(person.overlay().buttons) == {"?", "Show me how"}, person.overlay)
    person.type(name, "Ferry")
    person.sees(tip="The <b>legal</b> name.")
    snap(page, "pin-tip")
    page.keyboard.press("Escape")
    person.wait_for(lambda: not person.overlay().tip)
    save.evaluate("(button) => button.after(button.cloneNode(true))")
    person.wait_for(lambda: set(person.overlay().buttons) == {"?"}, person.overlay)
    save.last.evaluate("(button) => button.remove()")
    assert inquiries(stage.desk) == 0

    person.press_in_overlay("Show me how")
    person.type(person.is_shown(name, progress="Step 3 of 6"), " & Sons")
    person.choose(person.is_shown(plan), "Team")
    person.click(person.is_shown(welcome))
    person.click(person.is_shown(save))
    assert outcomes(stage) == ["assumed"] * 2 + ["verified"] * 4
    for each in stage.desk.api.rows("pins/"):
        stage.desk.api.call("DELETE", f"pins/{each['id']}/")


def test_the_panel_forgives_typos_and_takes_a_request(stage, person):
    panel = person.panel
    snap(panel, "panel-page", full_page=True)
    panel.get_by_label("How do I…").fill("how do i craete a new custmer")
    expect(panel.get_by_role("region", name="Best match")).to_contain_text("Add customer")
    snap(panel, "panel-answer")
    panel.get_by_label("How do I…").fill("delete a customer")
    expect(panel.get_by_text("There is no procedure for that yet.")).to_be_visible()
    expect(panel.get_by_text("Add customer")).to_have_count(0)
    person.press_in_panel("Request a procedure")
    expect(panel.get_by_text("Requested.")).to_be_visible()
    person.page.goto(f"{stage.desk.server.url}/requests/")
    expect(person.page.get_by_role("listitem")).to_contain_text("delete a customer")
    snap(person.page, "requests")


def test_an_offer_is_made_once_follows_the_person_and_remembers_no(stage, person, practice):
    customers, add, name, plan, welcome, save = controls(person.page)
    runs = len(stage.desk.api.rows("executions/"))

    def begins():
        person.page.goto(practice)
        person.click(customers)
        person.click(add)
        person.type(name, "Ferry")

    def is_left_alone():
        asked = inquiries(stage.desk)
        begins()
        person.choose(plan, "Team")
        person.wait_for(lambda: inquiries(stage.desk) >= asked + 3)
        person.click(welcome)
        assert person.overlay().card is None

    def forget():
        person.panel.evaluate("chrome.runtime.sendMessage({from: 'panel', message: {kind: 'offer-again'}})")

    forget()
    person.panel.get_by_label("Offer help when").click()
    expect(person.panel.get_by_label("Offer help when")).to_be_checked()
    begins()
    person.sees(instruction="Add customer", example="step 4")
    snap(person.page, "offer")
    person.press_in_overlay("Close")
    is_left_alone()

    forget()
    begins()
    person.press_in_overlay("No thanks")
    is_left_alone()
    assert len(stage.desk.api.rows("executions/")) == runs

    person.press_in_panel("Show declined offers again")
    begins()
    person.sees(example="step 4")
    person.choose(plan, "Team")
    person.sees(example="step 5")
    person.press_in_overlay("Guide me from here")
    person.click(person.is_shown(welcome, progress="Step 5 of 6"))
    person.click(person.is_shown(save))
    assert outcomes(stage) == ["assumed"] * 4 + ["verified"] * 2
    person.press_in_overlay("Close")
    person.panel.get_by_label("Offer help when").click()
    expect(person.panel.get_by_label("Offer help when")).not_to_be_checked()


def test_written_steps_are_added_in_the_editor_and_followed_in_the_page(stage, person):
    portal, steps = person.page, person.page.locator(".steps > li")
    portal.goto(f"{stage.desk.server.url}/procedures/{stage.procedure['id']}/edit/")

    def add_step(after, kind, words, answers=None):
        steps.nth(after - 1).get_by_role("button", name="Add below").click()
        portal.get_by_role("link", name="A note").click()
        portal.get_by_label("What is it?").select_option(kind)
        portal.get_by_label("What it says").fill(words)
        if answers:
            portal.get_by_label("Answers").fill(answers)
            snap(portal, "new-step")
        portal.get_by_role("button", name="Add the step").click()

    add_step(6, "manual", "Tell the account manager.")
    add_step(4, "question", "Are they new to us?", "Yes\nNo")
    add_step(2, "note", "Use the legal name.")
    with portal.expect_response("**/steps/**"):
        steps.nth(6).get_by_label("When this step is done").select_option(label="Only if “Yes”")
    snap(portal, "editor-written", full_page=True)
    portal.get_by_role("button", name="Publish").click()
    expect(portal.get_by_text("Only if the answer in step 6 is “Yes”.")).to_be_visible()
    snap(portal, "procedure-written", full_page=True)

    run = stage.desk.guide(person, stage.procedure)
    customers, add, name, plan, _, save = controls(person.page)
    person.click(person.is_shown(customers))
    person.click(person.is_shown(add))
    person.press_in_overlay("Got it")
    person.type(person.is_shown(name), "Ferry")
    person.choose(person.is_shown(plan, briefing="Look "), "Team")
    person.sees(instruction="Are they new to us?")
    snap(person.page, "question")
    person.press_in_overlay("No")
    person.click(person.is_shown(save))
    person.press_in_panel("I have done this")
    done, told = "verified", "unchecked"
    assert outcomes(stage) == [done, done, told, done, done, told, "omitted", done, told]
    assert "replay identically" in stage.desk.server.run("replay", run)
