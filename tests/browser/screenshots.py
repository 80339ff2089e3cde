"""`make screenshots`: records the demo's sample, and takes the manual's pictures.

The tests share one team and run in order, so each picture shows what the earlier ones left behind.
"""

import io
import json
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support import x11
from tests.support.autopilot_driver import AutopilotDriver
from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.office import Office
from tests.support.practice import add_customer, controls
from tests.support.processes import ROOT
from tests.support.script import in_turn
from tests.support.server import deployed

PICTURES = ROOT / "docs/pictures"
SAMPLE = next(ROOT.glob("*/demo/sample"))
# The demo replaces this with the address of its own practice app.
SAMPLE_ORIGIN = "http://practice.invalid"
FLAGS = ["--window-size=960,620", "--force-device-scale-factor=1.5"]
CUSTOMERS = "Company,Contact\nFerry Lane Vets,Ito\nOld Mill Brewery,Ana\n,Bo\nSummit Physio,Lena\n"
GUIDE = "# Refund an order\n\n1. Open **Orders**.\n2. Choose the order.\n3. Press **Refund**.\n"


def save(name, image):
    """Store a picture with 256 colours, to keep the repository small."""
    image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        PICTURES / f"{name}.png", optimize=True
    )


def shoot(name, page, **options):
    save(name, Image.open(io.BytesIO(page.screenshot(animations="disabled", **options))))


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("desk"), "embedded", STEPMARK_CHECK_NETWORKS="127.0.0.1") as server:
        ready = Desk(server)
        ready.api.submit("/account/", name="Sam Rivera")
        yield ready


@pytest.fixture(scope="module")
def sam(desk, playwright, tmp_path_factory):
    person = desk.open_browser(playwright, tmp_path_factory.mktemp("profile"), flags=FLAGS)
    with person.context:
        yield desk.connect(person)


@pytest.fixture(scope="module")
def procedure(desk, sam, practice):
    desk.api.post("sites/", {"name": "Practice Desk", "origins": [practice]})
    sam.page.goto(practice)
    sam.start_recording()
    add_customer(sam, sam.page, "Maple Street Books")
    sam.wait_for(lambda: len(sam.listed_steps()) == 6)
    shoot("recording", sam.panel)
    _, recording = sam.finalize()
    write_sample(desk, recording, practice)
    return desk.api.publish(desk.api.workflows_of(recording)[0]) | {"recording": recording}


@pytest.fixture
def driver(desk, sam, procedure):
    ready = AutopilotDriver(desk, sam)
    yield ready
    ready.clear()


@pytest.fixture
def portal(desk, sam, procedure):
    """Opens a page of the portal by its path, and returns the tab."""
    page = sam.context.new_page()
    page.set_viewport_size({"width": 1200, "height": 760})

    def visit(path):
        page.bring_to_front()
        page.goto(f"{desk.server.url}/{path}/")
        return page

    yield visit
    page.close()


def test_guided_run(desk, sam, procedure, driver, portal):
    run = desk.guide(sam, procedure)
    customers, add, name, plan, welcome, submit = controls(sam.page)
    for link in (customers, add):
        sam.click(sam.is_shown(link))
    sam.type(sam.is_shown(name), "Riverside Dental")
    sam.is_shown(plan, progress="Step 4 of 6")
    shoot("guided", sam.page)
    sam.choose(plan, "Team")
    for control in (welcome, submit):
        sam.click(sam.is_shown(control))
    driver.reads("You finished")
    shoot("run", portal(f"runs/{run}"))


def test_portal_pages(desk, procedure, portal):
    own = f"procedures/{procedure['id']}"
    for name, path in {
        "workflows": f"recordings/{procedure['recording']}",
        "editor": f"{own}/edit",
        "share": f"{own}/share",
        "discover": f"workflows/{desk.api.rows('workflows/')[0]['id']}",
        "privacy": f"sites/{procedure['site']}/privacy",
    }.items():
        shoot(name, portal(path))
    page = portal(own)
    page.get_by_text("Export", exact=True).click()
    shoot("export", page)
    page = portal("templates")
    page.get_by_text("Start from it").first.click()
    page.locator("[contenteditable]").first.wait_for()
    page.wait_for_load_state("networkidle")
    shoot("template", page)


def test_people(desk, portal):
    for email, role in {"ana@example.com": "editor", "bo@example.com": "member"}.items():
        desk.api.submit("/people/", email=email, role=role)
    shoot("people", portal("people"))


def test_import(portal):
    page = portal("procedures/import")
    file = {"name": "refunds.md", "mimeType": "text/markdown", "buffer": GUIDE.encode()}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Import it").click()
    page.get_by_role("link", name="Refund an order").click()
    page.get_by_text("Follow it in the app").wait_for()
    shoot("import", page)


def test_writing(desk, procedure, portal):
    page = portal("procedures/new")
    page.get_by_label("Title").fill("Close an account")
    page.get_by_role("button", name="Start writing").click()
    page.get_by_role("textbox", name="The next step").click()
    for words in ("Ask the customer to confirm ", "in writing"):
        page.keyboard.type(words)
        page.keyboard.press("Control+b")
    page.keyboard.type(".\n- By e-mail\nOr by letter")
    page.get_by_role("button", name="Add the step").click()
    page.get_by_label("Instruction").wait_for()
    shoot("write", page)
    page.get_by_role("button", name="Publish").click()
    page.get_by_text("Published version 1.").wait_for()
    items = [
        {"text": "Start with these two."},
        {"procedure": procedure["id"]},
        {"procedure": page.url.split("/")[-2]},
    ]
    course = desk.api.post("collections/", {"title": "Your first week", "items": items})
    desk.api.post(f"collections/{course['id']}/complete/", {"procedure": procedure["id"]})
    shoot("collection", portal(f"collections/{course['id']}"))


def test_redaction(desk, procedure, portal):
    event = desk.events_of(procedure["recording"])[3]
    page = portal(f"screenshots/{event['screenshot_id']}/redact")
    box = page.get_by_role("img", name="The screenshot").bounding_box()
    page.mouse.move(box["x"] + 0.05 * box["width"], box["y"] + 0.35 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.44 * box["width"], box["y"] + 0.44 * box["height"], steps=3)
    page.mouse.up()
    page.wait_for_load_state("networkidle")
    shoot("redact", page)


def test_autopilot(sam, procedure, driver):
    driver.allow(procedure, autopilot="member", batches="member")
    driver.start(procedure, company="Riverside Dental")
    sam.sees(hint="Shall I do it?")
    shoot("autopilot", sam.page)


def test_batch(procedure, driver):
    driver.allow(procedure, batches="member")
    driver.opens_batch(procedure, CUSTOMERS, "New customers.csv")
    driver.reads("Start 3 rows")
    shoot("batch", driver.panel)


def test_scheduled_check(desk, sam, procedure, portal):
    schedule = desk.api.post("schedules/", {"site": procedure["site"], "every": "day"})
    check = desk.api.post(f"schedules/{schedule['id']}/check/")["id"]
    sam.wait_for(lambda: desk.api.get(f"checks/{check}/")["status"] == "finished", seconds=120)
    page = portal(f"checks/{check}")
    page.locator("main summary").first.click()
    shoot("check", page)


def test_repair(desk, sam, procedure, practice, driver, portal):
    def rename_the_link(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace("Add customer</a>", "New customer</a>"))

    with sam.context.route(f"{practice}/", rename_the_link):
        desk.guide(sam, procedure)
        sam.page.reload()
        customers, _, name, *_ = controls(sam.page)
        sam.click(sam.is_shown(customers))
        link = sam.is_shown(sam.page.get_by_role("link", name="New customer"), hint="Here it is called")
        sam.page.wait_for_timeout(2000)  # Nothing shows that the repair's screenshot has been taken.
        sam.click(link)
        sam.is_shown(name)
    shoot("repair", portal(f"repairs/{desk.api.rows('repairs/')[0]['id']}"))


def test_pins(sam, practice, driver):
    sam.page = page = sam.context.new_page()
    page.goto(f"{practice}/#/customers/new")
    sam.panel.reload()
    _, _, name, *_ = controls(page)
    tip = "Use the legal name, as on the contract."
    for kind, control, text in (
        ("Launcher", page.get_by_role("heading", name="Add customer"), "Show me how"),
        ("Field tip", name, tip),
    ):
        sam.press_in_panel("Pin help to this page")
        sam.panel.get_by_label("What to pin").select_option(label=kind)
        sam.panel.locator("#pin-text").fill(text)
        sam.press_in_panel("Point at where it goes")
        sam.wait_for(lambda: sam.overlay().card)
        sam.click(control)
        expect(sam.panel.get_by_role("list", name="Pins on this page")).to_contain_text(kind)
    page.reload()
    sam.wait_for(lambda: "?" in sam.overlay().buttons)
    sam.click(name)
    sam.sees(tip=tip)
    shoot("pins", page)


def test_agent(playwright, practice, stack, tmp_path):
    model = stack.enter_context(ModelServer())
    model.behave = in_turn(
        ("type", "Company", "Hilltop Garage", {"plan": ["Fill in the form", "Save"]}),
        ("select", "Plan", "Business"),
        ("click", "Save customer", {"subtask": 2, "thought": "The form is filled in."}),
    )
    desk = Desk(stack.enter_context(deployed(tmp_path, "embedded", OPENAI_BASE_URL=model.url)))
    site = desk.api.post("sites/", {"name": "Practice Desk", "origins": [practice]})
    desk.api.call("PATCH", f"sites/{site['id']}/automation/", {"agent": "member"})
    person = desk.open_browser(playwright, tmp_path / "profile", flags=FLAGS)
    stack.enter_context(person.context)
    desk.connect(person).page.goto(f"{practice}/#/customers/new")
    person.panel.set_viewport_size({"width": 400, "height": 780})
    person.panel.get_by_label("What should it do").fill("Add Hilltop Garage on the Business plan")
    person.panel.keyboard.press("Enter")
    person.page.bring_to_front()
    AutopilotDriver(desk, person).reads("Shall I do it?")
    shoot("agent", person.panel)


def test_desktop(stack, monkeypatch, tmp_path, tmp_path_factory):
    for name in ("WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in stack.enter_context(x11.session(tmp_path_factory.mktemp("session"))).items():
        monkeypatch.setenv(name, value)
    desk = Desk(stack.enter_context(deployed(tmp_path, "embedded")))
    office = stack.enter_context(Office(desk.api, tmp_path)).connect()
    save("desktop", office.platform.grab(office.own_window().rect_px))


def write_sample(desk, recording, origin):
    shutil.rmtree(SAMPLE, ignore_errors=True)
    SAMPLE.mkdir()
    screens = {row["id"]: row["screen"] for row in desk.api.rows(f"recordings/{recording}/screens/")}
    lines = []
    for number, row in enumerate(desk.events_of(recording), 1):
        (SAMPLE / f"{number}.jpg").write_bytes(desk.api.request("GET", row["screenshot"]).content)
        order = [{"client": "sample", "seq": 3 * number + offset} for offset in range(3)]
        lines += [
            {"screen": screens[row["screen_before"]], **order[0]},
            {"event": row["event"] | order[1], "screenshot": f"{number}.jpg"},
            {"screen": screens[row["screen_after"]], **order[2]},
        ]
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    (SAMPLE / "recording.ndjson").write_text(text.replace(origin, SAMPLE_ORIGIN))
