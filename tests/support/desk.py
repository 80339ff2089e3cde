"""A server with an owner, and browsers whose extension is connected to it."""

import io
import zipfile

import requests
from playwright.sync_api import expect

from tests.support.person import Person, launch

OWNER = "owner@example.com"


class Desk:
    def __init__(self, server, team="Support"):
        self.server, self.api = server, server.add_user(OWNER, team)
        self.cookie = {"name": "stepmark_session", "value": self.api.session, "url": server.url}
        self.extension = server.folder / "extension"
        address = f"{server.url}/extension/stepmark-extension.zip"
        download = requests.get(address, cookies={self.cookie["name"]: self.cookie["value"]})
        zipfile.ZipFile(io.BytesIO(download.content)).extractall(self.extension)

    def open_browser(self, playwright, profile, **options):
        person = Person(launch(playwright, profile, self.extension, **options))
        person.context.add_cookies([self.cookie])
        return person

    def connect(self, person):
        person.page.goto(f"{self.server.url}/extension/")
        person.page.get_by_role("button", name="Connect the extension").click()
        expect(person.page.get_by_text("Connected", exact=True)).to_be_visible()
        return person

    def events_of(self, recording):
        return self.api.rows(f"recordings/{recording}/events/")

    def guide(self, person, procedure):
        """Asks as the panel's "Guide me" does, goes to the tab that opens, and gives the run's id."""
        asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
        panel = person.panel
        with person.context.expect_page() as opened:
            answer = panel.evaluate(asking, {"kind": "guide", "procedure": procedure["id"]})
        person.page = opened.value
        person.page.bring_to_front()
        return answer["value"].split("/")[-2]
