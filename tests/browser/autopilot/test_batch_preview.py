"""What the panel says of a file before a batch starts, and the choices that it offers."""

from playwright.sync_api import expect

from tests.browser.autopilot.test_batches import row, written
from tests.support.person import snap

ROWS = "Customer,Note,Weight,Buyer\n,,kg,\nAnn Lee,,12,Kim\nCy Diaz,Two,7,Lou\n"


def give_the_note_a_default(api, procedure):
    path = f"procedures/{procedure['id']}/"
    steps = procedure["published"]["steps"]
    (note,) = [each for each in steps if (each["binding"].get("enters") or {}).get("key") == "note"]
    api.post(f"{path}steps/{note['id']}/input/", {"mode": "input", "name": "Note", "value": "None given"})
    api.post(f"{path}publish/")


def test_it_names_what_it_will_not_use_and_fills_an_empty_cell_only_when_told(
    desk, autopilot, shop, procedure
):
    give_the_note_a_default(desk.api, procedure)
    autopilot.opens_batch(procedure, ROWS)
    autopilot.reads("These columns are not used: “Weight”, “Buyer”")
    expect(row(autopilot, 2)).to_contain_text("kg")
    expect(row(autopilot, 2)).to_contain_text("It looks like a row of units")
    expect(row(autopilot, 2).get_by_role("button", name="It is a record")).to_be_visible()
    expect(row(autopilot, 3)).to_contain_text("“Note” is empty.")
    snap(autopilot.panel, "batch-left-out", full_page=True)
    autopilot.panel.get_by_label("Where “Note” is empty").select_option(
        label="Where empty, enter “None given”"
    )
    autopilot.starts_batch("Start 2 rows")
    autopilot.person.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 2 of 3 done, 1 left out.")
    assert written(shop) == [("Ann Lee", "None given"), ("Cy Diaz", "Two")]
