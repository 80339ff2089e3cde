"""A client with no extension sends screenshots to the webhook, and clicks where it is told to."""

import pytest

from tests.support.builders import data_url
from tests.support.desk import Desk
from tests.support.practice import add_customer, controls
from tests.support.scanning import new_page, plain_browser
from tests.support.server import deployed
from tests.support.stage import Stage


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("pixels"), "embedded", STEPMARK_OCR="true") as server:
        yield Desk(server)


class Client:
    def __init__(self, api, page):
        self.api, self.page = api, page

    def tell(self, **more):
        shot = data_url(self.page.screenshot())
        body = {"session_id": "kiosk", "screenshot_url": shot, "viewport": self.page.viewport_size, **more}
        return self.api.post("/webhook/screenshot-event", body)

    def click(self, guidance, control):
        """At the middle of the area that it was given, which has to be on the control."""
        left, top, width, height = guidance["step"]["area"]
        x, y, box = left + width / 2, top + height / 2, control.bounding_box()
        assert (box["x"] < x < box["x"] + box["width"], box["y"] < y < box["y"] + box["height"]) == (
            True,
            True,
        )
        self.page.mouse.click(x, y)


def test_a_client_with_only_screenshots_is_offered_a_procedure_and_completes_it(
    desk, person, playwright, practice
):
    stage = Stage(desk, person, None)
    add_customer(person, stage.begin(practice).page, "Maple Street Books")
    stage.finish()
    procedure = desk.api.publish(*stage.workflows)

    with plain_browser(playwright) as browser:
        page = new_page(browser, device_scale_factor=1.5)
        page.goto(practice)
        client, (customers, add, name, plan, welcome, save) = Client(desk.api, page), controls(page)

        def is_at(step, **more):
            guidance = client.tell(**more)["guidance"]
            assert guidance.get("step", {}).get("number") == step, guidance
            return guidance

        assert client.tell()["offer"]["procedure"] == procedure["id"]
        client.click(is_at(1, start=procedure["id"]), customers)
        client.click(is_at(2), add)
        client.click(is_at(3), name)
        is_at(3)
        page.keyboard.type("Ferry and Sons")
        client.click(is_at(4), plan)
        plan.select_option(label="Team")
        page.keyboard.press("Escape")
        client.click(is_at(5), welcome)
        client.click(is_at(6), save)
        guidance = is_at(None)
        page.get_by_text("“Ferry and Sons” was added").wait_for()

    run = desk.api.get(f"executions/{guidance['execution']}/")
    assert run["outcomes"] == ["unchecked", "unchecked", "verified", "verified", "unchecked", "unchecked"]
    assert "replay identically" in desk.server.run("replay", run["id"])
