"""An app that names none of its controls still gives a readable guide, which works for another record."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from tests.support.stage import Stage

FOLDERS = [Path(__file__).with_name("widgets")]


def press(me, icon):
    return me.page.locator("button", has=me.page.locator(f"[data-icon={icon}]"))


def report(me):
    me.click(me.page.locator("tr", has_text="Mow the lawn").get_by_role("checkbox"))
    me.type(me.page.locator("textarea"), "Twice")
    me.click(".picker")
    me.click(me.page.get_by_text("Started"))
    me.upload(press(me, "attach"), FOLDERS[0] / "kit.js")
    me.click(press(me, "check"))
    me.see("It has been saved")


def test_steps_and_inputs_are_named_by_what_the_page_draws(recorded):
    version = recorded("chores.html", report)["published"]
    assert [each["instruction"] for each in version["steps"]] == [
        "Click the checkbox in the row for {chore}.",
        "Fill in “Remark”.",
        "Click “Stage”.",
        "Click {stage}.",
        "Click the “attach” icon and choose a file.",
        "Click the “check” icon.",
    ]
    assert [each["label"] for each in version["inputs"]] == ["Chore", "Remark", "Stage", "File"]


@pytest.mark.parametrize("mode", ["", "translated"])
def test_it_runs_with_other_values(runner, backend, recorded, mode):
    procedure, values = (
        recorded("chores.html", report),
        {"chore": "Oil the gate", "remark": "Once", "stage": "Finished"},
    )
    backend.reset(mode)
    ending, execution = runner.run(procedure, values, files={"file": FOLDERS[0] / "dates.html"})
    assert (execution["is_verified"], backend.writes) == (True, [values | {"file": "dates.html"}]), (
        ending.reason
    )


def test_no_control_is_reported_missing_while_the_app_loads(runner, backend, recorded):
    procedure, person = recorded("chores.html", report), runner.person
    stage, hints = Stage(runner.desk, person, None), set()
    backend.reset("slow")
    runner.desk.guide(person, procedure)
    try:
        person.wait_for(lambda: hints.add((overlay := person.overlay()).hint) or overlay.ring, lambda: hints)
        assert not any("find" in each for each in hints)
    finally:
        stage.clear()


def test_a_run_in_another_language_teaches_the_labels_there(runner, backend, recorded):
    procedure = recorded("chores.html", report)
    backend.reset("translated")
    runner.run(procedure, {"chore": "Oil the gate", "remark": "Once"}, files={"file": FOLDERS[0] / "kit.js"})
    bundle = runner.desk.api.request("GET", f"procedures/{procedure['id']}/export/bundle/").content
    (stored,) = json.loads(zipfile.ZipFile(io.BytesIO(bundle)).read("procedure.json"))["procedures"]
    assert stored["versions"][0]["steps"][1]["labels"] == {"und": "Opmerking"}


def test_a_row_that_was_ticked_already_stops_the_write(runner, backend, recorded):
    procedure, values = recorded("chores.html", report), {"chore": "Oil the gate", "remark": "Once"}
    backend.reset("ticked")
    ending, _ = runner.run(procedure, values, files={"file": FOLDERS[0] / "kit.js"})
    assert (backend.writes, "“Mow the lawn” is ticked" in ending.reason) == ([], True), ending.reason
