"""From the portal into the live app, and back with what was done there."""

import json

from playwright.sync_api import expect

from tests.support.person import snap
from tests.support.practice import add_customer, controls

GUIDE = """# Add a customer
1. Go to **Customers**.
2. Press Add customer.
3. Type the company’s name.
4. Pick their plan.
5. Tick the box to send a welcome message.
6. Save the customer.
"""


def imported(desk, person, name, content):
    (procedure,) = desk.api.request("POST", "procedures/import/", files={"files": (name, content)}).json()
    portal = person.context.new_page()
    portal.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    return procedure["id"], portal


def go(person, portal, button):
    with person.context.expect_page(lambda page: "panel.html" not in page.url) as opened:
        portal.get_by_role("button", name=button).click()
    person.page = opened.value
    person.page.bring_to_front()
    return person.page


def come_back(person, button):
    person.is_recording = False

    def shown():
        pages = (each for each in person.context.pages if "?recording=" in each.url)
        return next(pages, None)

    page = person.wait_for(shown)
    page.get_by_role("button", name=button).wait_for()
    snap(page, button, full_page=True)
    page.get_by_role("button", name=button).click()
    page.get_by_role("heading", name="Edit the procedure").wait_for()
    return page


def test_a_written_guide_is_followed_extended_repointed_and_run(desk, person, practice):
    procedure, portal = imported(desk, person, "guide.md", GUIDE)
    portal.get_by_role("link", name="Follow it in the app").click()
    portal.get_by_role("button", name="Go to the app").click()
    expect(person.panel.get_by_text("Pick their plan.")).to_be_visible()
    snap(person.panel, "errand")
    person.page.goto(practice)
    person.start_recording()
    add_customer(person, person.page, "Maple Street Books")
    person.press_in_panel("Finish")
    portal = come_back(person, "Attach them")

    portal.get_by_role("button", name="More for step 5").click()
    portal.get_by_role("button", name="Delete this step").click()
    expect(portal.get_by_label("Instruction")).to_have_count(5)
    portal.get_by_role("button", name="Add below").nth(3).click()
    portal.get_by_role("link", name="Record more steps").click()
    app = go(person, portal, "Go to the app")
    welcome = controls(app)[4]
    welcome.wait_for()
    person.start_recording()
    person.click(welcome)
    person.press_in_panel("Finish")
    portal = come_back(person, "Add these steps")

    portal.get_by_role("link", name="Pick the control again").last.click()
    app = go(person, portal, "Go to the app")
    save = controls(app)[5]
    save.wait_for()
    person.press_in_panel("Point at the control")
    app.bring_to_front()
    person.wait_for(lambda: person.overlay().card)
    person.click(save, force=True)
    portal = come_back(person, "Use this control")

    steps = desk.api.get(f"procedures/{procedure}/")["draft"]["steps"]
    assert [each["instruction"] for each in steps[2:4]] == ["Type the company’s name.", "Pick their plan."]
    assert all(each["screenshot"] and each["target"] for each in steps)
    portal.get_by_role("button", name="Publish").click()
    app = go(person, portal, "Guide me")
    add_customer(person, app, "Riverside Dental", person.is_shown)
    assert finished(desk, person, procedure) == ["verified"] * 6


def test_a_recorder_flow_runs_as_a_draft(desk, person, practice):
    def on(name, kind="click", **more):
        return {"type": kind, "selectors": [[f"aria/{name}"]], "offsetX": 1, "offsetY": 1, **more}

    steps = [
        {"type": "navigate", "url": f"{practice}/#/overview"},
        on('Customers[role="link"]'),
        on("Add customer"),
    ]
    steps.append(on("Company", "change", value="Acme"))
    flow = json.dumps({"title": "Begin a customer", "steps": steps})
    procedure, portal = imported(desk, person, "flow.json", flow)
    customers, add, name, *_ = controls(go(person, portal, "Try it"))
    for link in (customers, add):
        person.click(person.is_shown(link))
    person.type(person.is_shown(name), "Acme")
    person.page.keyboard.press("Tab")
    assert finished(desk, person, procedure)[-1] == "verified"


def finished(desk, person, procedure):
    runs = f"executions/?procedure={procedure}"
    person.wait_for(lambda: desk.api.rows(f"{runs}&status=completed"), lambda: desk.api.rows(runs))
    return desk.api.rows(runs)[0]["outcomes"]
