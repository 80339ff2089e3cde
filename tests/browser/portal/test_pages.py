import pytest
from playwright.sync_api import expect

from tests.support.builders import create_ticket
from tests.support.person import snap
from tests.support.processes import ROOT

AXE = (ROOT / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture
def procedure(desk):
    (workflow,) = desk.api.record(create_ticket())
    return desk.api.publish(workflow) | {
        "workflow": workflow["id"],
        "recording": desk.api.rows("recordings/")[0]["id"],
    }


def test_an_editor_rewords_deletes_adds_a_check_and_publishes(desk, person, procedure):
    page = person.page
    page.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    page.get_by_role("link", name="Edit").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete this step").first.click()
    expect(page.locator(".step")).to_have_count(2)
    last = page.locator(".step").last
    last.get_by_text("Checks").click()
    last.get_by_role("button", name="Add the check").click()
    expect(page.get_by_text("Complete the check with some text.")).to_be_visible()
    last.get_by_label("Text of the check").fill("Thank you")
    last.get_by_role("button", name="Add the check").click()
    expect(last.get_by_text("The page says: Thank you")).to_be_visible()
    snap(page, "editor")
    # Publish is the click that ends this edit.
    last.get_by_label("Instruction").fill("Press “Save” once.")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Published version 2.")).to_be_visible()
    expect(page.locator(".step > p")).to_contain_text(["Fill in Subject.", "Press Save once."])


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_every_page_is_accessible_and_fits(desk, person, procedure, width, scheme):
    run = desk.guide(person, procedure)
    page, errors = person.context.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    own = [f"procedures/{procedure['id']}/", f"procedures/{procedure['id']}/edit/", f"runs/{run}/"]
    lists = ["", "recordings/", "runs/", "extension/", "sites/", "sites/new/", "people/", "tokens/"]
    own.append(f"procedures/{procedure['id']}/runs/")
    recording = f"recordings/{procedure['recording']}/"
    mined = [recording, f"{recording}timeline/", "discover/", f"workflows/{procedure['workflow']}/"]
    for number, path in enumerate([*own, *mined, *lists]):
        page.goto(f"{desk.server.url}/{path}")
        assert (path, errors) == (path, [])
        snap(page, f"{scheme}-{number}")
        page.evaluate(AXE)
        found = page.evaluate("axe.run({preload: false})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
