"""Frames, shadow roots, tabs and history."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error

FORM = ["Type Printer into Subject.", "Tick Urgent.", "Click Save."]


def fill_in(me, place):
    me.type(place.get_by_label("Subject"), "Printer")
    me.click(place.get_by_label("Urgent"))
    me.click(me.find("Save", within=place))


@pytest.mark.parametrize("name", ["frame-same", "frame-cross"])
def test_a_form_in_a_frame(stage, name):
    events = stage.play(name, lambda me: fill_in(me, me.page.frame_locator("iframe")), FORM)
    assert events[0].element.frame_path == ["Form"]


def test_a_scaled_frame_in_a_frame_below_the_fold(stage):
    def task(me):
        me.page.evaluate("" if me.is_guided else "scrollTo(0, 9999)")
        me.click(me.find("Save", within=me.page.frame_locator("iframe").frame_locator("iframe")))

    (event,) = stage.play("frame-nested", task, ["Click Save."])
    assert event.element.frame_path == ["Outer", "Form"]


def test_a_frame_that_comes_late(stage):
    def task(me):
        me.click("Open")
        me.click(me.find("Save", within=me.page.frame_locator("iframe")))

    stage.play("frame-late", task, ["Click Open.", "Click Save."])


def test_a_frame_that_is_written_by_script(stage):
    def task(me):
        me.type(me.page.frame_locator("iframe").get_by_label("Letter"), "Dear all")

    stage.play("frame-written", task, ["Type Dear all into Letter."])


def test_open_shadow_roots(stage):
    events = stage.play("shadow-open", lambda me: fill_in(me, me.page), FORM)
    assert events[0].element.shadow_path == ["order-form", "div"]


def test_closed_shadow_roots(stage):
    def task(me):
        me.page.wait_for_function("window.root")
        for index, text in enumerate(["Printer", "", ""]):
            control = me.page.evaluate_handle(f"root.querySelectorAll('input, button')[{index}]").as_element()
            control.page, control.wait_for = me.page, lambda: None
            me.type(control, text)

    stage.play("shadow-closed", task, FORM)


def test_a_link_into_a_new_tab(stage):
    def task(me):
        with me.page.expect_popup() as opened:
            me.click(me.page.get_by_role("link"))
        me.person.page = opened.value
        me.click("Save")

    stage.play("new-tab", task, ["Click Open the form.", "Click Save."])


def test_a_popup_that_closes_itself(stage):
    def task(me):
        with me.page.expect_popup() as opened:
            me.click("Pick a colour")
        box = me.at(me.find("Blue", within=opened.value)).bounding_box()
        with opened.value.expect_event("close"), suppress(Error):
            opened.value.mouse.click(box["x"] + 9, box["y"] + 9, delay=80)
        me.click("Save")

    stage.play("popup", task, ["Click Pick a colour.", "Click Blue.", "Click Save."])


def test_routes_of_a_single_page_app(stage):
    def task(me):
        me.click("#settings")
        me.click("Save")

    events = stage.play("routes", task, ["Click Settings.", "Click Save."])
    assert events[1].url.endswith("/settings?open")


@pytest.mark.parametrize(
    ("name", "there", "back"), [("search", "Plain", "Search"), ("routes", "Settings", "Start")]
)
def test_back_and_forward(stage, name, there, back):
    def there_and_back(me):
        me.click(me.page.get_by_role("link"))
        if me.is_guided:
            me.person.sees(instruction=f"Go to {back}.")
        me.page.wait_for_timeout(900)  # Sooner, and it would be the page's own doing.
        me.page.go_back()

    def task(me):
        there_and_back(me)
        me.page.wait_for_timeout(900)
        me.page.go_forward()
        me.click("Save")

    link = "Onwards" if name == "search" else "Settings"
    stage.record(name, task, [f"Click {link}.", f"Go to {back}.", f"Go to {there}.", "Click Save."])
    # Coming back to where it began ends the first workflow.
    stage.workflows, stage.rows = stage.workflows[:1], stage.rows[:2]
    stage.guide(there_and_back)


def test_a_native_confirm_is_part_of_its_step(stage):
    def task(me):
        me.page.once("dialog", lambda dialog: dialog.accept())
        me.click("Delete")
        me.see("Report deleted")

    (event,) = stage.record("confirm", task, ["Click Delete, then OK in the browser’s own dialog."])
    assert event.native_dialog.message == "Delete the report?"
    assert "[native code]" in stage.person.page.evaluate("String(confirm)")
    stage.guide(task)


def test_a_download(stage):
    def task(me):
        with me.page.expect_download():
            me.click(me.page.get_by_role("link"))
        me.click("Save")

    stage.play("download", task, ["Click Export.", "Click Save."])


def test_a_page_of_chromes_own_is_a_gap_with_its_cause(stage):
    def task(me):
        me.click(me.page.get_by_label("Urgent"))
        own = me.page.context.new_page()
        own.goto("chrome://version")
        own.close()
        me.page.bring_to_front()
        me.skip("nothing was recorded")
        me.click("Save")

    gap = "Carry on where nothing was recorded (Chrome lets no extension record on chrome:// pages)."
    stage.play("field", task, ["Tick Urgent.", gap, "Click Save."], skips=1)
