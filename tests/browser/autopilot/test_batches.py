"""A batch from the panel. The app's own writes are the judge."""

from datetime import date

from playwright.sync_api import expect

from tests.support.person import snap
from tests.support.sheets import workbook
from tests.support.shop import WRITTEN

ASKING = "Shall I do it?"
ROWS = "Customer,Note\nAnn Lee,One\nCy Diaz,Two\nDi Evans,Three\n"
ONE_OUTAGE = """() => {
  const real = fetch;
  globalThis.fetch = async (url, options) => {
    if (!String(url).endsWith("/next/")) return real(url, options);
    Object.assign(globalThis, { fetch: real, wasAway: true });
    return Response.json({ detail: "The server cannot reach its data just now." }, { status: 503 });
  };
}"""


def written(shop):
    return [(each["customer"], each["note"]) for each in shop.writes]


def row(autopilot, number):
    return autopilot.panel.get_by_role("listitem", name=f"Row {number}")


def test_a_workbook_is_previewed_and_done_row_by_row_with_one_approval(autopilot, shop, procedure):
    rows = [["Ann Lee", (501, "00000")], ["Bo Chan", None], ["Cy Diaz", (date(2026, 3, 4), "d mmm yyyy")]]
    autopilot.opens_batch(procedure, workbook([["CUSTOMER", "Remark"], *rows]), "March.xlsx")
    autopilot.person.press_in_panel("Start 3 rows")
    autopilot.reads("Choose the column for “Note”.")
    autopilot.panel.get_by_label("Note").select_option("Remark")
    expect(row(autopilot, 3)).to_contain_text("“Note” is empty.")
    snap(autopilot.panel, "batch-preview")
    autopilot.starts_batch("Start 2 rows")
    autopilot.reads("Note: 00501")
    snap(autopilot.panel, "batch-asking")
    assert shop.writes == []
    autopilot.person.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 2 of 3 done, 1 left out.")
    assert shop.writes == [
        WRITTEN | {"note": "00501"},
        WRITTEN | {"customer": "Cy Diaz", "note": "4 Mar 2026"},
    ]

    with autopilot.person.context.expect_page() as opened:
        autopilot.panel.get_by_role("link", name="See all results").click()
    with opened.value.expect_download() as download:
        opened.value.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "March results.csv"
    assert '"Ann Lee","00501","2","Done"' in download.value.path().read_text()


def test_it_goes_on_by_itself_after_the_server_has_lost_its_database(autopilot, shop, procedure):
    autopilot.opens_batch(procedure, "Customer,Note\nAnn Lee,One\n")
    autopilot.person.worker.evaluate(ONE_OUTAGE)
    autopilot.starts_batch("Start 1 row")
    autopilot.approves()
    autopilot.reads("Finished: 1 of 1 done.")
    assert (written(shop), autopilot.person.worker.evaluate("wasAway")) == ([("Ann Lee", "One")], True)


def test_a_stuck_row_is_handed_over_and_can_be_skipped_and_run_again(autopilot, shop, procedure):
    autopilot.opens_batch(procedure, "Customer;Note\r\nZed Ng;One\r\nCy Diaz;Two\r\n")
    autopilot.starts_batch("Start 2 rows")
    autopilot.reads("Over to you.")
    snap(autopilot.panel, "batch-stuck")
    autopilot.person.press_in_panel("Skip this row")
    expect(row(autopilot, 2)).to_contain_text("I don’t see “Zed Ng”")
    autopilot.approves()
    autopilot.reads("Finished: 1 of 2 done, 1 skipped.")
    shop.customers.append("Zed Ng")
    autopilot.person.press_in_panel("Run it again")
    autopilot.person.press_in_panel("Resume")
    autopilot.approves()
    autopilot.reads("Finished: 2 of 2 done.")
    assert written(shop) == [("Cy Diaz", "Two"), ("Zed Ng", "One")]


def test_left_alone_it_skips_what_is_stuck_and_repeats_no_write_that_went_unconfirmed(
    autopilot, shop, procedure
):
    autopilot.opens_batch(procedure, "Customer,Note\nAnn Lee,One\nZed Ng,Two\nDi Evans,Three\n")
    autopilot.panel.get_by_label("Skip a row that gets stuck").check()
    autopilot.starts_batch("Start 3 rows")
    autopilot.reads(ASKING)
    shop.faults = ["silent"]
    autopilot.person.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 1 of 3 done, 1 to check, 1 skipped.")
    assert written(shop) == [("Ann Lee", "One"), ("Di Evans", "Three")]
    snap(autopilot.panel, "batch-results")

    portal = autopilot.person.context.new_page()
    portal.goto(f"{autopilot.desk.server.url}/batches/")
    snap(portal, "batch-list")
    portal.get_by_role("link", name="rows.csv").first.click()
    snap(portal, "batch-portal")
    portal.get_by_role("form", name="Row 4").get_by_role("button", name="It was done").click()
    expect(portal.get_by_role("listitem").filter(has_text="Row 4")).to_contain_text("Done, not verified")


def test_pause_stop_and_the_owners_switch_each_end_the_work_until_it_is_resumed(autopilot, shop, procedure):
    autopilot.opens_batch(procedure, ROWS)
    autopilot.starts_batch("Start 3 rows")
    autopilot.reads(ASKING)
    autopilot.person.press_in_panel("Pause")
    autopilot.reads("Paused at step 5")
    autopilot.person.press_in_panel("Resume")
    autopilot.approves()

    autopilot.reads("For Cy Diaz")
    autopilot.person.press_in_overlay("Stop")
    autopilot.reads("Stopped: 1 of 3 done.")
    autopilot.person.press_in_panel("Close")
    autopilot.person.press_in_panel("Open rows.csv")
    autopilot.person.press_in_panel("Resume")
    autopilot.reads("For Cy Diaz")

    autopilot.desk.api.call("PUT", "automation/", {"is_stopped": True})
    autopilot.reads("An owner has stopped all automation.")
    autopilot.desk.api.call("PUT", "automation/", {"is_stopped": False})
    assert written(shop) == [("Ann Lee", "One")]
    autopilot.person.press_in_panel("Pause")
    autopilot.person.press_in_panel("Resume")
    autopilot.person.press_in_panel("Yes, for all rows")
    autopilot.reads("Finished: 3 of 3 done.")
    assert written(shop) == [("Ann Lee", "One"), ("Cy Diaz", "Two"), ("Di Evans", "Three")]


def test_a_file_that_cannot_be_read_says_why(autopilot, shop, procedure):
    autopilot.opens_batch(procedure, 'Customer,Note\n"Ann Lee,One\n')
    expect(autopilot.panel.get_by_role("alert")).to_contain_text("Row 2 cannot be read")
