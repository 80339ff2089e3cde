"""A team writes, brings and sends guides, with a real pointer and keyboard."""

import base64
import json
import os
from pathlib import Path

import av
from playwright.sync_api import expect

from tests.browser.portal.test_editor import button
from tests.browser.portal.test_pages import AXE, LOOKS, faults_at
from tests.support import redmine
from tests.support.builders import image
from tests.support.person import snap
from tests.support.processes import ROOT
from tests.support.stage import Stage
from tests.support.texts import document, paragraph, text

PHOTO = ROOT / "operations/demo/sample/4.jpg"
SEND_A_FILE = """(step, [kind, name, content]) => {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(content), (each) => each.charCodeAt(0))], name));
  const options = {bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files};
  step.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""


def send_a_file(place, kind, name, content):
    place.evaluate(SEND_A_FILE, [kind, name, base64.b64encode(content).decode()])


def require_accessible(page, name):
    page.evaluate(AXE)
    assert [each for look in LOOKS for each in faults_at(page, name, *look)] == []


def write_the_guide(page):
    def add_step(count):
        button(page, "Add the step").click()
        expect(page.get_by_label("Instruction")).to_have_count(count)
        expect(page.get_by_role("textbox", name="The next step")).to_have_text("")
        expect(page.get_by_role("textbox", name="The next step")).to_be_focused()

    keys, steps = page.keyboard, page.locator(".step")
    page.get_by_role("link", name="New guide").click()
    page.get_by_label("Title").fill("Refund a subscription")
    button(page, "Start writing").click()
    page.get_by_role("textbox", name="Description").click()
    keys.type("Read ")
    page.once("dialog", lambda dialog: dialog.accept("https://wiki.example/refunds"))
    button(page, "Link").click()
    page.get_by_role("textbox", name="The next step").click()
    for words in ("Open ", "Billing"):
        keys.type(words)
        keys.press("Control+b")
    keys.type(" <first>.\n- By name\nBy number")
    add_step(1)
    keys.type("Pick the reason:\n")
    button(page, "Table").click()
    keys.type("Reason")
    for words in ("Code", "Faulty", "F2"):
        keys.press("Tab")
        keys.type(words)
    snap(page, "writing-a-table")
    add_step(2)
    with page.expect_file_chooser() as choosing:
        button(steps.first, "Add a picture").click()
    choosing.value.set_files(PHOTO)
    steps.first.get_by_label("The picture shows").fill("The customer’s form")
    send_a_file(steps.first.get_by_label("Instruction"), "paste", "notes.png", b"words")
    expect(page.get_by_text("notes.png: The image is damaged")).to_be_visible()
    send_a_file(steps.last, "drop", "huge.png", b"x" * 17_000_000)
    expect(page.get_by_text("huge.png: The image is larger than 16 MB.")).to_be_visible()
    for kind, width in (("drop", 600), ("paste", 900)):
        send_a_file(steps.last.get_by_label("Instruction"), kind, "a.png", image((width, 120), "teal"))
        expect(steps.last.locator("image")).to_have_attribute("width", str(width))
    require_accessible(page, "written-in-the-editor")


def test_a_guide_is_written_reviewed_published_found_and_read(desk, person):
    page, other = person.page, f"http://localhost:{desk.server.port}"
    desk.api.submit("/settings/", name="Support", allows_public_links="on")
    person.context.add_cookies(
        [desk.cookie | {"value": desk.server.add_user("reviewer@example.com").session, "url": other}]
    )
    page.goto(f"{desk.server.url}/procedures/")
    write_the_guide(page)
    button(page, "More").click()
    page.get_by_role("link", name="Review the changes").click()
    button(page, "Ask for a review").click()
    (reviewer := person.context.new_page()).goto(other)
    reviewer.get_by_role("link", name="Refund a subscription").click()
    button(reviewer, "Approve").click()
    expect(reviewer.get_by_text("approved it")).to_be_visible()
    page.reload()
    button(page, "Publish").click()
    page.get_by_role("searchbox").fill("subscirption")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Refund a subscription").click()
    address = page.url
    require_accessible(page, "written-guide")
    page.get_by_role("link", name="Share").click()
    button(page, "Make a public link").click()
    public = page.get_by_label("Public link").input_value()
    reviewer.set_viewport_size({"width": 375, "height": 700})
    for each in (address.replace(desk.server.url, other), public.replace("127.0.0.1", "localhost")):
        reviewer.goto(each)
        expect(reviewer.locator(".sentence b")).to_have_text("Billing")
        expect(reviewer.locator(".sentence li")).to_have_text(["By name", "By number"])
        expect(reviewer.get_by_role("cell", name="F2")).to_be_visible()
        expect(reviewer.get_by_role("link", name="https://wiki.example/refunds")).to_be_visible()
        expect(
            reviewer.locator("[alt='The customer’s form'], [aria-label='The customer’s form']")
        ).to_be_visible()
        person.context.clear_cookies(domain="localhost")
    require_accessible(reviewer, "written-guide-in-public")


def test_the_card_and_the_panel_show_the_formatting(desk, person, practice):
    flow = {"title": "Read", "steps": [{"type": "navigate", "url": practice}]}
    (procedure,) = desk.api.request(
        "POST", "procedures/import/", files={"files": ("a.json", json.dumps(flow))}
    ).json()
    path = f"procedures/{procedure['id']}/"
    listed = {"type": "bullet_list", "items": [[paragraph(text("<img src=x>", "code"))]]}
    link = text("the wiki", {"type": "link", "href": "https://wiki.example/"})
    body = {
        "kind": "manual",
        "rich_instruction": document(paragraph("Read ", link, text(" old", "strike")), listed),
    }
    desk.api.post(f"{path}steps/", body)
    desk.guide(person, desk.api.post(f"{path}publish/"))
    person.sees(instruction="Read the wiki old<img src=x>")
    expect(person.panel.locator(".prose li code")).to_have_text("<img src=x>")
    expect(person.panel.get_by_role("link", name="the wiki")).to_have_attribute(
        "href", "https://wiki.example/"
    )
    snap(person.page, "formatted-card")
    snap(person.panel, "formatted-panel")


def test_an_import_asks_and_a_collection_is_made_of_its_guides(desk, person):
    page, guide = person.page, "# Desk\n## Open up\n1. Unlock ![](door.png)\n2. Count\n## Close down\n1. Lock"
    files = [
        {"name": "desk.md", "buffer": guide.encode()},
        {"name": "door.png", "buffer": PHOTO.read_bytes()},
    ]
    page.goto(f"{desk.server.url}/procedures/import/")
    page.get_by_label("Files").set_input_files([each | {"mimeType": "text/plain"} for each in files])
    button(page, "Import").click()
    page.get_by_label("a guide of its own").click()
    expect(button(page, "Import these 2 guides")).to_be_visible()
    require_accessible(page, "import-preview")
    button(page, "Import these 2 guides").click()
    expect(page.get_by_text("Imported 2 procedures")).to_be_visible()
    for each in (
        desk.api.get("procedures/?q=lock")["results"] + desk.api.get("procedures/?q=unlock")["results"]
    ):
        desk.api.post(f"procedures/{each['id']}/publish/")
    page.get_by_role("link", name="Library").click()
    page.get_by_role("link", name="Collections").click()
    page.get_by_label("New collection").fill("First week")
    button(page, "Create it").click()
    for title in ("Close down", "Desk: Open up"):
        page.get_by_label("Guide to add").select_option(label=title)
        button(page, "Add the guide").click()
    button(page, "Add a text").click()
    page.get_by_role("textbox", name="Text").fill("In the evening:")
    button(page, "Move item 1 down").click()
    button(page, "Move item 3 up").click()
    expect(page.locator(".items > li")).to_contain_text(["Open up", "In the evening:", "Close down"])
    snap(page, "collection-editor")
    button(page, "Save").click()
    page.get_by_role("link", name="Desk: Open up").click()
    button(page, "Mark as done, and go on").click()
    expect(page.get_by_text("You have done 1 of 2")).to_be_visible()
    require_accessible(page, "collection")


def test_a_refused_form_shows_why_with_what_was_typed(desk, person):
    (page := person.page).goto(f"{desk.server.url}/settings/data/")
    (days := page.locator("[name=screen_days]")).evaluate("(each) => each.form.noValidate = true")
    days.fill("-3")
    days.press("Enter")
    expect(page.locator("form:has([name=screen_days])").get_by_role("alert")).to_be_visible()
    expect(days).to_have_value("-3")


def test_a_guide_that_was_recorded_in_redmine_is_sent_in_each_format(desk, person, tmp_path):
    folder, page = Path(os.environ.get("SHOTS", tmp_path)), person.page
    with redmine.serve(tmp_path, "en", ["Printer jam"]) as app:
        redmine.sign_in(page, app.url)
        stage = Stage(desk, person, None)
        redmine.create_issue(
            stage.begin(f"{app.url}/projects/office/issues"), "Laptop will not start", "Since Monday."
        )
        person.glance()
        stage.finish()
    procedure = desk.api.publish(*stage.workflows)
    page.bring_to_front()
    for name, file in {
        "PDF": "pdf",
        "Word": "docx",
        "One HTML file": "html",
        "Video": "mp4",
        "Animated GIF": "gif",
    }.items():
        page.goto(f"{desk.server.url}/procedures/{procedure['id']}/")
        button(page, "Export").click()
        with page.expect_download(timeout=120_000) as saved:
            page.get_by_role("link", name=name, exact=True).click()
            if file in ("mp4", "gif"):
                page.get_by_role("link", name="Download", exact=True).click(timeout=120_000)
                require_accessible(page, f"video-{file}")
        saved.value.save_as(folder / f"redmine.{file}")
    assert "Subject" in (folder / "redmine.html").read_text()
    with av.open(folder / "redmine.mp4") as video:
        assert video.duration / av.time_base >= 3 * (1 + len(procedure["published"]["steps"]))
