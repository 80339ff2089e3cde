"""Tasks are recorded on Wagtail 2.16 and guided on Wagtail 7, before and after their repairs."""

from copy import copy

import pytest
import requests
from playwright.sync_api import expect

from tests.support import apps
from tests.support.overlay import surrounds
from tests.support.person import snap
from tests.support.processes import free_port
from tests.support.stage import Actor, Stage


class Answerer(Actor):
    """An actor that chooses or points when asked. It never corrects a highlight, so a wrong one fails."""

    def __init__(self, person):
        super().__init__(person, is_guided=True)
        self.number = 0

    def at(self, control):
        self.number += 1
        control.wait_for()
        overlay = self.person.wait_for(self._question, self.person.overlay)
        snap(self.page, f"upgrade-{self.number}")
        offered = [
            number for number, box in overlay.candidates.items() if surrounds(box, control.bounding_box())
        ]
        if offered:
            self.person.press_in_overlay(
                next(name for name in overlay.buttons if name.startswith(offered[0]))
            )
        elif not overlay.ring:
            self.person.press_in_overlay("Point at another" if overlay.candidates else "Point at it")
            self.person.sees(hint="The app will not notice")
            control.click(position={"x": 4, "y": 4})
        return super().at(control)

    def _question(self):
        overlay = self.person.overlay()
        is_open = overlay.progress.startswith(f"Step {self.number} of")
        return (
            is_open and (overlay.ring or overlay.candidates or "Point at it" in overlay.buttons) and overlay
        )


def add_redirect(me, name, is_old=False):
    page = me.page
    me.click(page.get_by_role("button", name="Settings", exact=True))
    me.click(page.get_by_role("link", name="Redirects"))
    me.click(page.get_by_role("link", name="Add redirect").first)
    me.type(page.locator("#id_old_path"), f"/{name}")
    me.type(page.locator("#id_redirect_link"), "http://shop.test/")
    me.click(page.get_by_role("button", name="Save" if is_old else "Create", exact=True))
    page.locator(".messages .success").wait_for()


def publish_page(me, title, is_old=False):
    page = me.page
    me.click(page.get_by_role("link" if is_old else "button", name="Pages", exact=True))
    me.click((page if is_old else page.get_by_role("dialog")).get_by_role("link", name="Home", exact=True))
    me.click(page.get_by_role("link", name="Add a child page to" if is_old else "Add child page").first)
    page.locator("#id_title").wait_for()
    # Wagtail 7 does not always save what is typed in its first moments, and shows no sign of being ready.
    page.wait_for_timeout(4000)
    me.type(page.locator("#id_title"), title)
    if not is_old:
        page.wait_for_url("**/edit/")
    me.click(
        page.locator("footer .dropdown-toggle") if is_old else page.get_by_role("button", name="More actions")
    )
    me.click(page.get_by_role("button", name="Publish", exact=True))
    page.locator(".messages .success").wait_for()


@pytest.fixture(scope="module")
def upgraded(desk, playwright, tmp_path_factory):
    """Yield the new app's address, and for each task a stage that has recorded it on the old app."""
    person, port = desk.open_browser(playwright, tmp_path_factory.mktemp("profile")), free_port()
    with person.context:
        stage, stages = Stage(desk, desk.connect(person), port=None), {}
        with apps.wagtail(tmp_path_factory.mktemp("old"), "2.16", port) as url:
            apps.sign_in_to_wagtail(person.page, url)
            for task in (add_redirect, publish_page):
                task(stage.begin(url), "hours", is_old=True)
                person.glance()
                stage.finish()
                stages[task] = copy(stage)
        with apps.wagtail(tmp_path_factory.mktemp("new"), "7", port) as url:
            apps.sign_in_to_wagtail(person.page, url)
            yield url.removesuffix("admin/"), stages


def health_of(stage):
    health = stage.desk.api.get(f"procedures/{stage.procedure['id']}/")["health"]
    return health["status"], {int(step): each["kind"] for step, each in health["troubles"].items()}


def open_repairs(stage):
    return stage.desk.api.rows(f"repairs/?procedure={stage.procedure['id']}&status=open")


def accept_repairs(stage):
    repairs, page = open_repairs(stage), stage.person.page
    for repair in reversed(repairs):
        print(repair["confirmations"][0]["way"], *repair["changes"])
        assert repair["screenshot"]
        page.goto(f"{stage.desk.server.url}/repairs/{repair['id']}/")
        snap(page, f"upgrade-repair-{repairs.index(repair)}")
        page.get_by_role("button", name="Accept and publish").click()
        expect(page.get_by_text("Published version")).to_be_visible()
    return len(repairs)


def assert_needs_no_repair(stage, task, name):
    stage.run = stage.desk.guide(stage.person, stage.procedure)
    task(Actor(stage.person, is_guided=True), name)
    assert stage.expect_completion() == ["verified"] * 6
    assert (open_repairs(stage), health_of(stage)) == ([], ("verified", {}))


def test_after_its_repairs_a_procedure_needs_none(upgraded):
    site, stage = upgraded[0], upgraded[1][add_redirect]
    add_redirect(Answerer(stage.start_run().person), "contact")
    assert stage.expect_completion() == ["verified"] * 6
    assert health_of(stage)[0] == "drifting"
    assert accept_repairs(stage) > 0
    assert_needs_no_repair(stage, add_redirect, "about")
    assert requests.get(f"{site}about", allow_redirects=False).is_redirect


def test_a_confirmation_with_other_words_is_left_to_an_editor(upgraded):
    """Wagtail 7 saves a new page while it is typed, and so says "has been published" and not "created"."""
    site, stage = upgraded[0], upgraded[1][publish_page]
    person, api = stage.person, stage.desk.api
    publish_page(Answerer(stage.start_run().person), "Prices")
    person.sees(progress="Step 6 of 6", hint="The page sent another request")
    person.press_in_overlay("Skip")
    assert stage.expect_completion(skips=1) == ["verified"] * 5 + ["skipped"]
    assert health_of(stage)[1][6] == "unconfirmed"
    assert accept_repairs(stage) > 0

    procedure, last = f"procedures/{stage.procedure['id']}/", stage.procedure["published"]["steps"][-1]
    conditions = [{"kind": "text_shown", "pattern": "Page '*' has been published"}]
    api.call("PATCH", f"{procedure}steps/{last['id']}/", {"success_conditions": conditions})
    api.post(f"{procedure}publish/")
    stage.run = stage.desk.guide(person, stage.procedure)
    publish_page(Answerer(person), "Team")
    assert stage.expect_completion() == ["verified"] * 6
    assert accept_repairs(stage) <= 1
    assert_needs_no_repair(stage, publish_page, "Jobs")
    assert "Jobs" in requests.get(f"{site}jobs/").text
