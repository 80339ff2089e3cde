"""Real widgets are recorded as one step with a value, and take any other value."""

from pathlib import Path

import pytest

from tests.support.processes import ROOT
from tests.support.stage import Actor, Stage

FOLDERS = [Path(__file__).with_name("widgets"), ROOT / "node_modules"]
CALENDAR = ".flatpickr-calendar, .air-datepicker, .ui-datepicker"
NEXT_MONTH = ".flatpickr-next-month, [data-action=next], .ui-datepicker-next"


def instructions(procedure):
    return [each["instruction"] for each in procedure["published"]["steps"]]


def run(runner, procedure, *values, **options):
    keys = [each["key"] for each in procedure["published"]["inputs"]]
    return runner.run(procedure, dict(zip(keys, values, strict=True)), **options)


def lend(me):
    icon, calendar = me.page.locator(".ui-datepicker-trigger"), me.page.locator(CALENDAR)
    field = me.at("#due")
    me.person.click(icon if icon.count() else field)
    me.person.click(calendar.locator(NEXT_MONTH))
    me.person.click(calendar.get_by_text("17", exact=True))
    me.click("Lend it")
    me.see("It has been saved")


@pytest.mark.parametrize(
    ("library", "given", "due"),
    [
        ("flatpickr", "03.04.2032", "2032-04-03"),
        ("flatpickr", "2030-12-31", "2030-12-31"),
        ("air", "28.02.2034", "2034-02-28"),
        ("jquery", "03/04/2032", "2032-03-04"),
        ("icon", "1 May 2032", "2032-05-01"),
    ],
)
def test_a_date_is_picked_in_any_month(runner, backend, recorded, library, given, due):
    procedure = recorded(f"dates.html?{library}", lend)
    assert instructions(procedure) == ["Fill in “Due back”.", "Click “Lend it”."]
    backend.reset("later")
    ending, execution = run(runner, procedure, given)
    assert (execution["is_verified"], backend.writes) == (True, [{"due": due}]), ending.reason


def test_a_date_that_may_be_two_is_not_guessed(runner, backend, recorded):
    ending, _ = run(runner, recorded("dates.html?icon", lend), "03/04/2032", step_seconds=12)
    assert (backend.writes, "may be two dates" in ending.reason) == ([], True), ending.reason


@pytest.mark.parametrize("library", ["flatpickr", "icon"])
def test_a_person_is_guided_through_a_date_picker(runner, backend, recorded, library):
    procedure, stage = recorded(f"dates.html?{library}", lend), Stage(runner.desk, runner.person, None)
    stage.run = runner.desk.guide(runner.person, procedure)
    try:
        lend(Actor(runner.person, is_guided=True))
        assert (stage.expect_completion(), backend.writes) == (["verified"] * 2, [{"due": "2031-07-17"}])
    finally:
        stage.clear()


def empty_a_shelf(me):
    me.click(me.page.get_by_role("row").filter(has_text="Shelf 103").get_by_role("button"))
    me.see("It has been saved")


def test_a_virtual_list_is_scrolled_to_the_row(runner, backend, recorded):
    ending, execution = run(runner, recorded("shelves.html", empty_a_shelf), "Shelf 1310", step_seconds=30)
    assert (execution["is_verified"], backend.writes) == (True, [{"shelf": "1310"}]), ending.reason


def print_a_label(me):
    me.type("#batch", "12AB345")
    me.choose("#more", "O")
    me.type(me.page.get_by_label("Origin", exact=True), "Leeds")
    me.click("#marks b")
    me.click(me.page.get_by_text("cold"))
    me.click("Print it")
    me.see("It has been saved")


@pytest.mark.parametrize("mode", ["", "ticked"])
def test_a_mask_a_list_that_resets_and_a_menu_of_ticks(runner, backend, recorded, mode):
    procedure = recorded("labels.html", print_a_label)
    assert instructions(procedure)[1:5] == [
        "Choose “Origin” in “Add a line”.",
        "Fill in “Origin”.",
        "Click “Marks”.",
        "Click “cold”.",
    ]
    backend.reset(mode)
    ending, execution = run(runner, procedure, "98-ZY/765", "Porto")
    saved = {"batch": "98ZY765", "origin": "Porto", "marks": ["cold"]}
    assert (execution["is_verified"], backend.writes) == (True, [saved]), ending.reason


def mark_as_sent(me):
    me.click("Actions")
    for name in ("Status", "Sent"):
        me.click(me.page.locator("#menu").get_by_role("link", name=name))
    me.see("It has been saved")


def test_a_css_submenu_opens_in_a_menu_that_came_late(runner, backend, recorded):
    procedure = recorded("parcels.html", mark_as_sent)
    backend.reset("late")
    ending, execution = run(runner, procedure)
    assert (execution["is_verified"], backend.writes) == (True, [{"status": "sent"}]), ending.reason
