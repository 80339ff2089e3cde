"""A task is recorded on one release of an app, and guided on the next."""

import io
import math
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from core.screen.targets import Target
from tests.support.overlay import surrounds
from tests.support.person import snap
from tests.support.stage import Actor, Stage, serving

MASKED, ACCENT = (201, 201, 211), (91, 75, 219)


@pytest.fixture(scope="module")
def recorded(desk, regular):
    with serving(Path(__file__).with_name("pages")) as port:
        stage = Stage(desk, regular, port)
        me = stage.begin("refunds")
        me.click("Refund")
        me.type(me.page.get_by_label("Reason"), "Damaged")
        me.click("Confirm")
        me.see("The refund was issued.")
        regular.glance()
        stage.finish(["Click Refund.", "Type Damaged into Reason.", "Click Confirm."])
        me.page.evaluate("localStorage.release = 'new'")
        yield stage


@pytest.fixture
def upgraded(recorded, desk):
    """A run of a new procedure, on the new release."""
    recorded.start_run()
    yield recorded
    recorded.clear()
    desk.api.call("DELETE", f"procedures/{recorded.procedure['id']}/")


def controls(page):
    reasons = page.get_by_label("Reason")
    return page.locator("#refund"), reasons.first, reasons.last, page.get_by_role("link", name="Off it goes")


def repairs_of(stage):
    rows = stage.desk.api.rows(f"repairs/?procedure={stage.procedure['id']}&status=open")
    return sorted(rows, key=lambda row: row["created_at"])


def assert_pictured(stage, repairs, boxes):
    """Each marker is on its control, the customer is masked, and the overlay is not in the picture."""
    x, y, width, height = stage.person.page.locator("#customer").bounding_box().values()
    for repair, box in zip(repairs, boxes, strict=True):
        assert surrounds(Target.read(repair["after"]).box_in_image(), box)
        picture = Image.open(io.BytesIO(stage.desk.api.request("GET", repair["screenshot"]).content))
        spans = picture.crop((x + 3, y + 3, x + width - 3, y + height - 3)).getextrema()
        assert all(
            paint - 12 < low <= high < paint + 12 for (low, high), paint in zip(spans, MASKED, strict=True)
        )
        assert (
            sum(count for count, colour in picture.getcolors(1 << 24) if math.dist(colour, ACCENT) < 20) < 50
        )


def test_a_person_chooses_and_points_and_after_the_repairs_the_next_run_is_not_asked(upgraded, desk):
    person, page = upgraded.person, upgraded.person.page
    refund, ours, theirs, finish = controls(page)
    person.is_shown(refund, hint="Here it is called “Refund order”.")
    snap(page, "overlay-drifted")
    person.click(refund)

    candidates = person.wait_for(lambda: person.overlay().candidates, person.overlay)
    assert surrounds(candidates["1"], ours.bounding_box())
    assert surrounds(candidates["2"], theirs.bounding_box())
    snap(page, "overlay-candidates")
    person.press_in_overlay(next(name for name in person.overlay().buttons if name.startswith("2")))
    person.type(person.is_shown(theirs), "Late")

    person.wait_for(lambda: person.sees(progress="Step 3", hint="I can’t find it here").picture)
    snap(page, "overlay-missing")
    person.press_in_overlay("Point at it")
    person.sees(hint="The app will not notice")
    finish.hover()
    person.wait_for(lambda: surrounds(person.overlay().drop, finish.bounding_box()))
    snap(page, "overlay-pointing")
    page.evaluate("heard.length = 0")
    finish.dblclick(position={"x": 4, "y": 4}, delay=60)
    person.is_shown(finish, hint="Here it is called “Off it goes”. Use it now.")
    assert page.evaluate("heard") == []
    snap(page, "overlay-pointed")
    person.click(finish)
    assert upgraded.expect_completion() == ["verified"] * 3

    repairs = repairs_of(upgraded)
    assert [each["confirmations"][0]["way"] for each in repairs] == ["found", "chosen", "pointed"]
    assert_pictured(upgraded, repairs, [each.bounding_box() for each in (refund, theirs, finish)])

    page.goto(f"{desk.server.url}/procedures/{upgraded.procedure['id']}/")
    expect(page.get_by_text("Drifting at step 3 and 2 others")).to_be_visible()
    snap(page, "procedure-drifting")
    page.get_by_role("link", name="Review the repair").last.click()
    expect(page.get_by_text("Its label was “Confirm” and is now “Off it goes”.")).to_be_visible()
    snap(page, "repair")
    page.get_by_role("button", name="Accept and publish").click()
    expect(page.get_by_text("Published version 2")).to_be_visible()
    snap(page, "repairs")
    page.get_by_role("button", name="Accept all and publish").click()
    expect(page.get_by_text("Published version 3")).to_be_visible()

    upgraded.run, me = desk.guide(person, upgraded.procedure), Actor(person, is_guided=True)
    refund, _, theirs, finish = controls(me.page)
    me.click(refund)
    me.type(theirs, "Lost")
    me.click(finish)
    assert upgraded.expect_completion() == ["verified"] * 3
    assert repairs_of(upgraded) == []
    assert desk.api.get(f"procedures/{upgraded.procedure['id']}/")["health"]["status"] == "verified"


def test_the_keyboard_chooses_takes_back_and_points(upgraded):
    person, page, panel = upgraded.person, upgraded.person.page, upgraded.person.panel
    refund, ours, theirs, finish = controls(page)

    def press(name):
        panel.get_by_role("button", name=name).press("Enter")

    person.is_shown(refund).press("Enter")
    expect(panel.get_by_role("list", name="Candidates").get_by_role("button")).to_have_count(2)
    expect(panel.get_by_role("img", name="The step’s control")).to_be_visible()
    snap(panel, "panel-candidates")
    press("For our records")
    person.is_shown(ours)
    press("Undo my choice")
    person.wait_for(lambda: person.overlay().candidates, person.overlay)
    theirs.press_sequentially("Late")

    expect(panel.get_by_role("button", name="Point at it")).to_be_visible()
    expect(panel.get_by_role("img", name="The step’s control")).to_be_visible()
    snap(panel, "panel-missing")
    page.evaluate("heard.length = 0")
    press("Point at it")
    person.sees(hint="The app will not notice")
    page.keyboard.press("Escape")
    person.sees(hint="I can’t find it here")
    # The browser's own shortcuts are out of a test's reach.
    commands = person.worker.evaluate("chrome.commands.getAll()")
    (name,) = [each["name"] for each in commands if each["shortcut"] == "Alt+Shift+L"]
    person.worker.evaluate("(name) => chrome.commands.onCommand.dispatch(name)", name)
    person.sees(hint="The app will not notice")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    person.is_shown(finish)
    assert page.evaluate("heard") == []
    page.keyboard.press("Enter")
    assert upgraded.expect_completion() == ["verified"] * 3
    assert_pictured(
        upgraded, repairs_of(upgraded), [each.bounding_box() for each in (refund, theirs, finish)]
    )


def test_a_control_in_a_frame_is_pointed_at(upgraded):
    person, page = upgraded.person, upgraded.person.page
    framed = """app => {
      const srcdoc = `<button onclick="this.dataset.pressed = 1">Give it back</button>`;
      app.replaceChildren(Object.assign(document.createElement("iframe"), { srcdoc }));
    }"""
    page.locator("#app").evaluate(framed)
    button = page.frame_locator("iframe").get_by_role("button")
    person.press_in_overlay("Point at it")
    person.sees(hint="The app will not notice")
    button.hover()
    person.wait_for(lambda: surrounds(person.overlay().drop, button.bounding_box()), person.overlay)
    button.click()
    assert person.is_shown(button).get_attribute("data-pressed") is None
