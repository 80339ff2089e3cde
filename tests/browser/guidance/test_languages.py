"""A task that was recorded once in English, for readers of other languages. Redmine gives the labels."""

import io

import pdfplumber
import pytest
from playwright.sync_api import expect

from tests.browser.autopilot.test_redmine import Office
from tests.support import redmine
from tests.support.person import snap
from tests.support.stage import Actor
from tests.support.tabs import close_tab

# Redmine's labels for a new issue's subject and its button
LABELS = {"de": ("Thema", "Anlegen"), "ja": ("題名", "作成")}


@pytest.fixture(scope="module")
def office(desk, regular, tmp_path_factory):
    with redmine.serve(tmp_path_factory.mktemp("redmine"), "en", ["Fix the door"]) as site:
        yield Office(desk, regular, site)


@pytest.fixture(scope="module")
def procedure(office):
    return office.publish(redmine.create_issue, "Book a room", "By Friday")


class Reader(Actor):
    """Keeps what the card says at each control."""

    def __init__(self, person, name):
        super().__init__(person, is_guided=True)
        self.name, self.instructions = name, []

    def at(self, what):
        control = super().at(what)
        self.instructions.append(self.person.overlay(control.page).instruction)
        snap(self.page, f"{self.name}-guided-{len(self.instructions)}")
        return control


def run_for_screenshots(office, procedure, language):
    """Return the instructions that the person saw, and the portal's page with the new screenshots."""
    desk, person, address = office.desk, office.person, f"/procedures/{procedure['id']}"
    office.site.speak(language)
    desk.api.submit("/account/", language=language)
    desk.api.submit(f"{address}/new-pictures/")
    try:
        office.stage.run = desk.guide(person, procedure)
        redmine.create_issue(reader := Reader(person, language), f"Toner {language}", "Two")
        assert set(office.stage.expect_completion()) == {"verified"}
    finally:
        office.stage.clear()
    (page := person.context.new_page()).goto(f"{desk.server.url}{address}/languages/")
    expect(page.locator("[name=accepted]")).to_have_count(len(reader.instructions))
    snap(page, f"{language}-screenshots", full_page=True)
    return reader.instructions, page


@pytest.mark.parametrize("language", LABELS)
def test_it_is_guided_read_and_exported_with_the_apps_own_labels_and_screenshots(office, procedure, language):
    desk, (subject, button) = office.desk, LABELS[language]
    instructions, page = run_for_screenshots(office, procedure, language)
    assert (subject in instructions[1], button in instructions[-1]) == (True, True)
    assert not any(word in each for each in instructions for word in ("Click", "Fill", "Subject", "Create"))

    page.locator("form:has([name=accepted]) button.primary").click()
    page.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
    sentences = page.locator(".sentence .prose").all_inner_texts()[-len(instructions) :]
    assert (subject in sentences[1], button in sentences[-1], "Click" in "".join(sentences)) == (
        True,
        True,
        False,
    )
    assert page.content().count("/step-pictures/") >= len(instructions)
    snap(page, f"{language}-guide", full_page=True)
    close_tab(page)

    def exported(code):
        content = desk.api.request("GET", f"procedures/{procedure['id']}/export/pdf/?language={code}").content
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            images = {one["stream"].get_rawdata() for each in pdf.pages for one in each.images}
            return "".join(each.extract_text() for each in pdf.pages), images

    (text, pictures), (english, recorded) = exported(language), exported("en")
    assert (subject in text, "Click" in text, "Click" in english, subject in english) == (
        True,
        False,
        True,
        False,
    )
    assert len(pictures - recorded) == len(instructions)


def test_the_same_action_renews_the_screenshots_in_the_recorded_language(office, procedure):
    _, page = run_for_screenshots(office, procedure, "en")
    page.get_by_role("button", name="Accept the ticked ones").click()
    expect(page.get_by_text("The draft has the new screenshots.")).to_be_visible()
    changed = office.desk.api.get(f"procedures/{procedure['id']}/")
    old, new = (changed[each]["steps"][-1] for each in ("published", "draft"))
    assert (old["screenshot_id"] != new["screenshot_id"], old["instruction"]) == (True, new["instruction"])
