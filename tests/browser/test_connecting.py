"""The portal finds the extension, however slow the browser is."""

from playwright.sync_api import expect

# Every timer is already due when the page next looks, as on a machine that has stalled.
STALLED = "const later = setTimeout; window.setTimeout = (work) => { work(); return later(() => {}) }"


def test_it_connects_while_chrome_keeps_its_policy_back(desk, playwright, tmp_path):
    person = desk.open_browser(playwright, tmp_path)
    with person.context:
        person.worker.evaluate("() => { chrome.storage.managed.get = () => new Promise(() => {}) }")
        desk.connect(person)
        expect(person.panel.get_by_role("button", name="Start recording")).to_be_visible()


def test_a_stalled_page_does_not_take_the_extension_for_missing(desk, person):
    person.page.add_init_script(STALLED)
    person.page.goto(f"{desk.server.url}/extension/")
    expect(person.page.get_by_text("Connected", exact=True)).to_be_visible()
