"""Gives a recorded procedure its logic, by the API, as an editor would."""

from tests.support.processes import wait_for
from tests.support.stage import Stage


class Editor:
    def __init__(self, desk, person, procedure):
        self.desk, self.person, self.api = desk, person, desk.api
        self.path = f"procedures/{procedure['id']}/"

    @property
    def steps(self):
        procedure = self.api.get(self.path)
        return (procedure["draft"] or procedure["published"])["steps"]

    def add(self, kind, after=None, **settings):
        """`after`, `until` and `rows_of` are steps' numbers."""
        numbers = {"after": after} | {name: settings.get(name) for name in ("until", "rows_of")}
        ids = {name: self.steps[number - 1]["id"] for name, number in numbers.items() if number}
        return self.api.post(f"{self.path}logic/", {"kind": kind} | settings | ids)

    def set_input(self, number, **settings):
        step = self.steps[number - 1]
        slot = step["binding"].get("enters") or step["binding"].get("record", {}).get("slot", {})
        body = {"mode": "input", "name": slot.get("label")} | settings
        return self.api.post(f"{self.path}steps/{step['id']}/input/", body)

    def point(self, step, url, selector, what="target"):
        """Points at the page from the portal's own page for that."""
        person, portal = self.person, self.person.context.new_page()
        portal.goto(
            f"{self.desk.server.url}/{self.path}steps/{step['id']}/point/{'next/' * (what == 'next')}"
        )
        portal.get_by_role("button", name="Go to the app").click()
        person.panel.get_by_role("button", name="Point at the control").wait_for()
        person.page = app = person.context.new_page()
        app.goto(url)
        app.locator(selector).first.wait_for()
        person.press_in_panel("Point at the control")
        app.bring_to_front()
        person.wait_for(lambda: person.overlay().card)
        person.click(app.locator(selector).first, force=True)
        person.wait_for(lambda: [each for each in person.context.pages if "?recording=" in each.url])
        (back,) = (each for each in person.context.pages if "?recording=" in each.url)
        back.get_by_role("button", name="Use this").click()
        back.get_by_text("The step knows where to look.").wait_for()
        Stage(self.desk, person, None).clear()

    def publish(self):
        return self.api.post(f"{self.path}publish/", {})


def ended(api, run, seconds=90, outcomes=("running",)):
    """The run once its outcome is none of `outcomes`."""
    wait_for(lambda: api.get(f"executions/{run['id']}/")["outcome"] not in outcomes, seconds=seconds)
    return api.get(f"executions/{run['id']}/")
