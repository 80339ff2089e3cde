"""A task is recorded on Wagtail 2.16 and guided on Wagtail 7, before and after its repairs."""

import pytest
import requests
from playwright.sync_api import expect

from tests.support import apps
from tests.support.overlay import surrounds
from tests.support.person import snap
from tests.support.processes import free_port
from tests.support.stage import Actor, Stage


def old_controls(page):
    return [
        page.get_by_role("link", name="Pages", exact=True),
        page.get_by_role("link", name="Home", exact=True),
        page.get_by_role("link", name="Add a child page to 'Home'"),
        page.locator("#id_title"),
        page.locator("footer .dropdown-toggle").first,
        page.get_by_role("button", name="Publish", exact=True),
    ]


def new_controls(page):
    return [
        page.get_by_role("button", name="Pages", exact=True),
        page.get_by_role("dialog").get_by_role("link", name="Home", exact=True),
        page.get_by_role("link", name="Add child page").first,
        page.locator("#id_title"),
        page.get_by_role("button", name="More actions"),
        page.get_by_role("button", name="Publish", exact=True),
    ]


def publish_page(me, controls, title, reach=lambda number, control: None):
    for number, control in enumerate(controls(me.page), 1):
        reach(number, control)
        if number == 4:
            me.type(control, title)
        else:
            me.click(control)
    me.page.locator(".messages .success").wait_for()


def answer(person, number, control):
    """Chooses or points if asked, but never corrects a highlight: a wrong one fails the test."""
    control.wait_for()

    def settled():
        overlay = person.overlay()
        is_open = overlay.progress == f"Step {number} of 6"
        return is_open and (overlay.ring or overlay.rivals or "Point at it" in overlay.buttons) and overlay

    overlay = person.wait_for(settled, person.overlay)
    snap(person.page, f"upgrade-{number}")
    print(number, overlay)
    if overlay.ring:
        return
    rival = next((each for each, box in overlay.rivals.items() if surrounds(box, control.bounding_box())), None)
    if rival:
        person.press_in_overlay(next(name for name in overlay.buttons if name.startswith(rival)))
    else:
        person.press_in_overlay("Point at another" if overlay.rivals else "Point at it")
        person.sees(hint="The app will not notice")
        control.click(position={"x": 4, "y": 4})


def test_a_procedure_from_wagtail_2_is_repaired_on_wagtail_7(desk, person, tmp_path_factory):
    stage, port = Stage(desk, person, port=None), free_port()
    with apps.wagtail(tmp_path_factory.mktemp("old"), "2.16", port) as url:
        apps.sign_in_to_wagtail(person.page, url)
        me = stage.begin(url)
        publish_page(me, old_controls, "Opening hours")
        person.glance()
        stage.finish()
        print([row["summary"] for row in stage.rows])

    with apps.wagtail(tmp_path_factory.mktemp("new"), "7", port) as url:
        apps.sign_in_to_wagtail(person.page, url)
        me = stage.start_run()
        for step in stage.procedure["published"]["steps"]: print(step["instruction"], step["preconditions"], step["success_conditions"])
        procedure = f"procedures/{stage.procedure['id']}/"
        try:
            publish_page(me, new_controls, "Contact", lambda number, control: answer(person, number, control))
        finally:
            snap(person.page, "upgrade-end")
        print(stage.expect_completion())
        repairs = desk.api.rows("repairs/?status=open")
        for each in repairs:
            print(each["confirmations"][0]["way"], each["changes"], bool(each["screenshot"]))
        assert repairs and desk.api.get(procedure)["health"]["status"] == "drifting"

        person.page.goto(f"{desk.server.url}/repairs/{repairs[0]['id']}/")
        snap(person.page, "upgrade-repair")
        person.page.goto(f"{desk.server.url}/repairs/")
        person.page.get_by_role("button", name="Accept all").click()
        expect(person.page.get_by_text("Published version 2")).to_be_visible()

        stage.run = desk.guide(person, stage.procedure)
        publish_page(Actor(person, is_guided=True), new_controls, "About us")
        print(stage.expect_completion())
        assert desk.api.rows("repairs/?status=open") == []
        assert desk.api.get(procedure)["health"]["status"] == "verified"
        assert "About us" in requests.get(url.replace("admin/", "about-us/")).text
