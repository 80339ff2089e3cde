"""One recording, run with other values on another record, in the recorded language and in another."""

from pathlib import Path

import pytest

from tests.support.inputs import inputs_of

FOLDERS = [Path(__file__).with_name("one_recording")]
either_language = pytest.mark.parametrize("mode", ["", "fi"], ids=["as recorded", "translated"])


def command(me, name):
    return me.page.locator("tr", has_text="Pears").locator(f"[data-does={name}]")


def scrap(me):
    me.page.once("dialog", lambda dialog: dialog.accept())
    me.click(command(me, "scrap"))
    me.see("It has been done")


def point_and_scrap(me):
    me.person.point_at(me.page.get_by_text("Pears"))
    scrap(me)


def rename(me):
    me.page.once("dialog", lambda dialog: dialog.accept("Quinces"))
    me.click(command(me, "rename"))
    me.see("It has been done")


def order(me):
    me.click(me.page.locator("nav a").nth(1))
    me.choose(me.page.locator("select"), "L")
    me.type(me.page.locator("[name=day]"), "Monday")
    me.type("#editor", "say hello")
    me.click(".send")
    me.see("It has been done")


def instructions(procedure):
    return [each["instruction"] for each in procedure["published"]["steps"]]


def assert_it_writes(runner, backend, procedure, values, expected):
    run = runner.run(procedure, inputs_of(procedure, *values))
    assert (run.execution["is_verified"], backend.writes) == (True, [expected]), run.ending.reason
    assert runner.desk.api.rows(f"repairs/?procedure={procedure['id']}") == []


@either_language
@pytest.mark.parametrize(
    ("query", "task"), [("", scrap), ("?hiding", point_and_scrap)], ids=["shown", "on hover"]
)
def test_a_rows_command_and_its_confirmation(runner, backend, recorded, mode, query, task):
    procedure = recorded(f"crates.html{query}", task)
    backend.reset(mode)
    assert_it_writes(runner, backend, procedure, ["Plums"], {"crate": "Plums"})


@either_language
def test_the_answer_to_a_prompt_is_an_input(runner, backend, recorded, mode):
    procedure = recorded("crates.html", rename)
    assert procedure["published"]["inputs"][1]["label"] == "New name"
    backend.reset(mode)
    assert_it_writes(runner, backend, procedure, ["Plums", "Figs"], {"crate": "Plums", "name": "Figs"})


@either_language
def test_a_form_with_a_list_and_a_code_editor(runner, backend, recorded, mode):
    procedure = recorded("crates.html", order)
    assert instructions(procedure)[:3] == [
        "Click “Crates”.",
        "Choose “Large” in “Size”.",
        "Fill in “Ship by”.",
    ]
    assert procedure["published"]["steps"][3]["example"] == "say hello"
    backend.reset(mode)
    expected = {"size": "l", "day": "Friday", "script": "wave twice"}
    assert_it_writes(runner, backend, procedure, ["Friday", "wave twice"], expected)


@pytest.mark.parametrize("mode", ["banner", ""], ids=["there", "gone"])
def test_a_banner_is_closed_only_if_it_is_there(runner, backend, mode):
    backend.reset("banner")
    procedure = runner.record(f"{backend.url}/crates.html", lambda me: (me.click("Fine"), scrap(me)))
    backend.reset(mode)
    assert_it_writes(runner, backend, procedure, ["Plums"], {"crate": "Plums"})
