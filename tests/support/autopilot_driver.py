"""Someone who has a procedure done for them, by the panel's own buttons."""

from playwright.sync_api import expect

from tests.support.stage import Stage


class AutopilotDriver:
    def __init__(self, desk, person):
        self.desk, self.person = desk, person

    @property
    def panel(self):
        return self.person.panel

    def allow(self, procedure, **roles):
        self.desk.api.call("PATCH", f"sites/{procedure['site']}/automation/", roles)

    def start(self, procedure, button="Do it for me", **inputs):
        """`inputs` are by their labels."""
        self.run = self.desk.guide(self.person, procedure)
        self.person.press_in_panel(button)
        for label, value in inputs.items():
            self.panel.get_by_label(label.capitalize(), exact=True).fill(value)
        if inputs:
            self.person.press_in_panel("Start")

    def opens_batch(self, procedure, content, name="rows.csv"):
        self.panel.reload()
        row = self.panel.get_by_role("listitem").filter(has_text=procedure["published"]["title"]).first
        with self.panel.expect_file_chooser() as chooser:
            row.get_by_role("button", name="For each row").click()
        content = content.encode() if isinstance(content, str) else content
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def starts_batch(self, button):
        with self.person.context.expect_page() as opened:
            self.person.press_in_panel(button)
        self.person.page = opened.value

    def reads(self, words):
        expect(self.panel.locator("main")).to_contain_text(words)

    def approves(self):
        self.person.press_in_panel("Yes, do it")

    def stored(self):
        return self.desk.api.get(f"executions/{self.run}/")

    def acts(self):
        """How many were asked for, by the number of their step."""
        commands = [
            each for entry in self.desk.api.rows(f"executions/{self.run}/log/") for each in entry["commands"]
        ]
        return [each["step"] + 1 for each in commands if each["kind"] == "act"]

    def clear(self):
        asking = "(message) => chrome.runtime.sendMessage({from: 'panel', message})"
        self.panel.evaluate(asking, {"kind": "batch", "does": "discard"})
        Stage(self.desk, self.person, None).clear()
