import pytest
from playwright.sync_api import expect

from tests.support.person import snap
from tests.support.practice import add_customer, controls


def test_a_paused_recording_takes_nothing_and_one_recording_spans_tabs(desk, person, practice):
    page = person.page
    page.goto(practice)
    person.start_recording()
    person.click(page.get_by_role("link", name="Plans"))
    person.press_in_panel("Pause")
    expect(person.panel.get_by_role("heading", name="Paused")).to_be_visible()
    person.click(page.get_by_role("link", name="Overview"))
    person.click(page.get_by_role("link", name="Plans"))
    person.press_in_panel("Resume")
    expect(person.panel.get_by_role("heading", name="Recording")).to_be_visible()
    other = person.context.new_page()
    other.goto(f"{practice}/#/customers/new")
    person.type(other.get_by_label("Company"), "Ferry & Sons")
    other.keyboard.press("Enter")
    other.get_by_text("was added").wait_for()
    page.bring_to_front()
    person.click(page.get_by_role("link", name="Overview"))
    _, recording = person.finalize()
    assert [row["summary"] for row in desk.events_of(recording)] == [
        "Click “Plans”.",
        "Go to “Add customer”.",
        "Type “Ferry & Sons” into “Company”.",
        "Press Enter in “Company”.",
        "Switch to the tab “Plans”.",
        "Click “Overview”.",
    ]


@pytest.fixture
def guided(desk, person, practice):
    """A run of a new procedure, started from the panel."""
    person.page.goto(practice)
    person.start_recording()
    add_customer(person, person.page, "Maple Street Books")
    portal, recording = person.finalize()
    procedure = desk.api.publish(desk.api.workflows_of(recording)[0])
    portal.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    guide_me = person.panel.get_by_role("button", name="Guide me: Add customer").first
    expect(guide_me).to_be_visible()
    snap(person.panel, "panel-home")
    with person.context.expect_page() as opened:
        guide_me.click()
    person.page = opened.value
    return lambda: desk.api.rows(f"executions/?procedure={procedure['id']}")[0]


def test_a_person_strays_comes_back_skips_fails_and_stops(person, guided):
    customers, add, name, plan, welcome, save = controls(person.page)
    person.is_shown(customers)
    person.click(person.page.get_by_role("link", name="Plans"))
    person.sees(progress="Step 1 of 6", hint="This is not the page")
    person.press_in_overlay("Take me there")
    person.click(person.is_shown(customers))
    person.click(person.is_shown(add))
    person.is_shown(name)
    snap(person.panel, "panel-run")
    person.press_in_overlay("Skip")
    person.is_shown(plan)
    person.press_in_panel("Skip this step")
    person.click(person.is_shown(welcome))
    person.click(person.is_shown(save))
    person.is_shown(name, progress="Step 6 of 6", hint="The page says: Enter the company’s name. Correct")
    person.press_in_overlay("Stop")
    expect(person.page.locator("stepmark-overlay")).to_have_count(0)
    person.wait_for(lambda: guided()["status"] == "stopped")
    assert guided()["outcomes"] == ["verified", "verified", "skipped", "skipped", "verified"]


def test_a_revoked_extension_is_connected_again_and_sends_what_it_kept(desk, person, practice):
    person.page.goto(f"{desk.server.url}/tokens/")
    person.page.on("dialog", lambda dialog: dialog.accept())
    person.page.get_by_role("listitem").filter(has_text="Extension: ").first.get_by_role("button").click()
    person.page.goto(practice)
    person.start_recording()
    person.click(person.page.get_by_role("link", name="Plans"))
    expect(person.panel.get_by_role("alert")).to_have_text("Connect the extension in the portal.")
    expect(person.panel.get_by_text("1 still to send")).to_be_visible()
    snap(person.panel, "panel-problem")
    desk.connect(person)
    expect(person.panel.get_by_text("All sent")).to_be_visible()
    assert person.listed_steps() == ["Click Plans."]
