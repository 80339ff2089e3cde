"""What one recording did to its record is done to another, and never the opposite."""

from pathlib import Path

import pytest

FOLDERS = [Path(__file__).with_name("widgets")]


def heron(me):
    return me.page.locator("tr", has_text="Heron")


def switch_off(me):
    me.click(heron(me).get_by_role("switch"))
    me.see("It has been saved")


def sell(me):
    me.click(me.find("Sell", within=heron(me)))
    me.click("OK")
    me.see("It has been saved")


def plan(me):
    me.click("#berth")
    me.click(me.page.get_by_text("East"))
    me.type("#day", "01/14/2031")
    me.click("Plan it")
    me.see("It has been saved")


def test_a_switch_is_turned_the_recorded_way_or_left(runner, backend, recorded):
    procedure = recorded("boats.html", switch_off)
    assert procedure["published"]["steps"][0]["instruction"] == "Turn off the switch in the row for {boat}."
    ending, execution = runner.run(procedure, {"boat": "Tern"}, step_seconds=7)
    assert (backend.writes, execution["is_verified"], "off already" in ending.reason) == ([], False, True)
    runner.run(procedure, {"boat": "Petrel"})
    assert backend.writes == [{"boat": "Petrel", "on": "false"}]


def test_a_question_names_the_runs_record(runner, backend, recorded):
    ending, execution = runner.run(recorded("boats.html", sell), {"boat": "Petrel"})
    assert (execution["is_verified"], backend.writes) == (True, [{"sold": "Petrel"}]), ending.reason


@pytest.mark.parametrize(("mode", "given", "berth"), [("", {"berth": "South"}, "s"), ("translated", {}, "e")])
def test_an_option_is_an_input_with_the_recorded_one_as_its_default(
    runner, backend, recorded, mode, given, berth
):
    procedure = recorded("boats.html", plan)
    backend.reset(mode)
    ending, _ = runner.run(procedure, given | {"launch_day": "2031-02-03"})
    assert backend.writes == [{"berth": berth, "day": "2031-02-03"}], ending.reason


def test_a_day_is_not_taken_for_the_month_in_another_language(runner, backend, recorded):
    procedure = recorded("boats.html", plan)
    backend.reset("translated")
    ending, _ = runner.run(procedure, {"berth": "Süd", "launch_day": "02/03/2031"}, step_seconds=7)
    assert (backend.writes, "may be two dates" in ending.reason) == ([], True), ending.reason
