"""Every page, the panel and the card in a made-up language. With SHOTS set, each is kept to be looked at.

No translation and no user's text has ASCII letters, so whatever does was left in English.
"""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.model import ModelServer
from tests.support.person import launch, snap, use_session
from tests.support.practice import add_customer, controls
from tests.support.processes import ROOT, run
from tests.support.pseudo_locale import LANGUAGE, faults_in, pseudo, write_catalogs
from tests.support.script import in_turn
from tests.support.server import deployed

WIDTHS = (375, 1280)
WORDS = "מדפסת תקולה"
# What the recorded apps call their pages and controls
HELP_DESK = ["Desk", "Tickets", "New ticket", "Reports", "Subject", "Details", "Save", "Cancel"]
HELP_DESK += ["Ticket", "was created on", "Create ticket"]
# A token's name, an event's id, a language's code, and the key that is made of WORDS
SEEDED = ["Test", "event-1", "de", "mdfst_tkvlh"]
# What Django's admin says in English, even in Hebrew
DJANGO = ["Add link", "Change or view list link", "Model name", "Search", "True", "False"]
PRACTICE_APP = ["Practice Desk", "Overview", "Customers", "Add customer", "Save customer", "Company"]
PRACTICE_APP += ["Plan", "Free", "Team", "Business", "Send a welcome message"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the made-up language in `locale`, and an extension that has it."""
    folder = tmp_path_factory.mktemp("pseudo")
    write_catalogs(folder / "locale")
    run("node", "build.mjs", "--locale", folder / "locale", "--extension", folder / "extension", cwd=ROOT)
    return folder


@pytest.fixture
def page(playwright, tmp_path):
    with launch(playwright, tmp_path / "profile", locale=LANGUAGE) as context:
        yield context.pages[0]


def faults_at_each_width(page, name, labels, **options):
    found = set()
    # Beginning with the width that the page has saves a layout.
    for width in sorted(WIDTHS, key=lambda each: each != (page.viewport_size or {}).get("width")):
        page.set_viewport_size({"width": width, "height": 800})
        snap(page, f"rtl-{width}-{re.sub(r'[^a-z]', '-', name)}")
        found |= faults_in(page, labels, **options)
    return found


def assert_none(faults):
    """Each fault is told once, with the places that have it."""
    places = {}
    for name, found in faults.items():
        for fault in sorted(found):
            places.setdefault(fault, []).append(name)
    assert not places, "\n".join(f"{fault}  [{', '.join(names[:3])}]" for fault, names in places.items())


def test_a_made_up_translation_is_longer_and_keeps_values_and_tags():
    assert pseudo('Open <a href="%(url)s">{name}</a>') == '\u200f⟦Óþéññé <a href="%(url)s">{name}</a>⟧'


def test_text_that_is_untranslated_or_cut_off_is_found(page):
    long, narrow = pseudo("Much too long for its box"), "width: 40px; white-space: nowrap; overflow: hidden"
    fine = [
        f"<p>{long} {WORDS} Stepmark ana@example.com <code>make</code> <b>Save</b></p>",
        f'<p style="{narrow}; text-overflow: ellipsis">{WORDS}</p>',
        f'<p style="{narrow}; overflow: auto">{long}</p>',
    ]
    untranslated = [
        f"<p>{long} rows</p>",
        "<title>Library</title>",
        "<button>Save</button>",
        *(
            f'<input {name}="Search">'
            for name in ("title", "placeholder", "aria-label", "alt", "data-confirm")
        ),
    ]
    cut_off = [
        f'<p style="{narrow}">{long}</p>',
        f'<p style="{narrow}; text-overflow: ellipsis">{long}</p>',
        f'<p style="width: 90px; height: 20px; overflow: hidden">{long}</p>',
        f'<button style="width: 40px; white-space: nowrap">{long}</button>',
        f'<p style="white-space: nowrap">{long * 20}</p>',
    ]
    for expected, cases in (([], fine), (["Untranslated"], untranslated), (["Cut off"], cut_off)):
        for html in cases:
            page.set_content(f'<html dir="rtl">{html}')
            assert [each.partition(":")[0] for each in faults_in(page, ["Save"])] == expected, html


def test_every_page_is_translated_and_fits(built, page, stack, tmp_path):
    server = stack.enter_context(deployed(tmp_path, "embedded", STEPMARK_LOCALE_DIR=str(built / "locale")))
    faults, seeded = {}, server.seeded("pages", WORDS)
    for path, (name, session) in seeded.items():
        if name == "api-docs":  # The API's schema is in English.
            continue
        use_session(page, server.url, session)
        assert page.goto(server.url + path).ok, path
        assert page.evaluate("document.dir") == "rtl", path
        labels = HELP_DESK + SEEDED + (DJANGO if name.startswith("admin:") else [])
        faults.setdefault(name, set()).update(faults_at_each_width(page, name, labels))
    assert_none(faults)
    assert len(seeded) > 80


class Reader:
    """Someone who uses the panel in the made-up language, and notes its faults."""

    def __init__(self, desk, person):
        self.desk, self.person, self.panel, self.faults = desk, person, person.panel, {}

    def presses(self, english):
        self.panel.get_by_role("button").filter(has_text=pseudo(english).lstrip("\u200f")).first.click()

    def reads(self, name, english):
        """Waits until the panel has this message in it."""
        expect(self.panel.locator("main")).to_contain_text(pseudo(english), timeout=40_000)
        assert self.panel.evaluate("document.dir") == "rtl"
        self.faults[name] = faults_at_each_width(self.panel, f"panel-{name}", PRACTICE_APP)

    def reads_card(self, name):
        self.person.wait_for(lambda: self.person.overlay().buttons)
        page = self.person.page
        self.faults[f"card of {name}"] = faults_at_each_width(
            page, f"card-{name}", PRACTICE_APP, of_card=True
        )

    def leaves(self):
        asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
        for message in ({"kind": "press", "button": "stop"}, {"kind": "batch", "does": "discard"}):
            self.panel.evaluate(asking, message)
        self.panel.reload()


@pytest.fixture
def model():
    with ModelServer() as server:
        server.behave = lambda request: (400, {}, {})  # So Stepmark words the steps itself.
        yield server


@pytest.fixture
def reader(built, model, playwright, stack, tmp_path):
    environment = {"STEPMARK_LOCALE_DIR": str(built / "locale"), "OPENAI_BASE_URL": model.url}
    desk = Desk(stack.enter_context(deployed(tmp_path, "embedded", **environment)), team=WORDS.split()[0])
    desk.api.submit("/account/", language=LANGUAGE)
    shutil.copytree(built / "extension", desk.extension, dirs_exist_ok=True)
    # Until it is connected, the extension follows Chromium's own language, and only English is installed.
    shutil.copy(desk.extension / f"_locales/{LANGUAGE}/messages.json", desk.extension / "_locales/en")
    person = desk.open_browser(playwright, tmp_path / "profile")
    stack.enter_context(person.context)
    return Reader(desk, person)


def test_the_panel_and_the_card_are_translated_and_fit(reader, model, practice):
    desk, person, panel = reader.desk, reader.person, reader.panel
    site = desk.api.post("sites/", {"name": WORDS, "origins": [practice]})
    roles = dict.fromkeys(("autopilot", "batches", "agent"), "member")
    desk.api.call("PATCH", f"sites/{site['id']}/automation/", roles)
    reader.reads("not-connected", "Connect Stepmark")
    person.page.goto(f"{desk.server.url}/extension/")
    person.page.locator("button[data-connect]").click()
    reader.reads("empty", "No procedure is published yet. Record the first.")

    person.page.goto(practice)
    reader.presses("Start recording")
    reader.reads("recording-begun", "Stop and finalize")
    person.page.bring_to_front()
    add_customer(person, person.page, WORDS)
    expect(panel.locator(".recorded li")).to_have_count(6)
    reader.reads("recording", "All sent")
    reader.presses("Stop and finalize")
    reader.reads("recorded", "Open your last recording")
    (recording,) = desk.api.rows("recordings/")
    (workflow,) = desk.api.workflows_of(recording["id"])
    procedure = desk.api.publish(workflow)
    panel.reload()
    reader.reads("list", "For each row…")

    desk.guide(person, procedure)
    person.is_shown(controls(person.page)[0])
    reader.reads("guiding", "Skip this step")
    reader.reads_card("guiding")
    reader.presses("Do it for me")
    reader.reads("inputs", "Start")
    panel.locator("form input").first.fill(WORDS)
    panel.keyboard.press("Enter")
    reader.reads("approval", "Yes, do it")
    reader.reads_card("approval")
    reader.presses("Yes, do it")
    reader.reads("finished", "Close")
    reader.leaves()

    rows = f"Company,הערה\n{WORDS},א\n,ב\n".encode()
    panel.locator("[type=file]").set_input_files({"name": "rows.csv", "mimeType": "text/csv", "buffer": rows})
    reader.reads("batch-setup", "See all rows")
    with person.context.expect_page() as opened:
        panel.locator(".leaving .primary").click()
    person.page = opened.value
    reader.reads("batch", "Yes, for all rows")
    reader.presses("Yes, for all rows")
    reader.reads("batch-finished", "Finished")
    reader.presses("Close")

    model.behave = in_turn(
        ("type", "Company", WORDS, {"plan": [WORDS]}), ("click", "Save customer", {"thought": WORDS})
    )
    person.page.goto(f"{practice}/#/customers/new")
    person.page.bring_to_front()
    reader.reads("new-task", "Ask the agent")
    panel.locator("textarea").fill(WORDS)
    panel.keyboard.press("Enter")
    reader.reads("agent", "Yes, do it")
    assert_none(reader.faults)
