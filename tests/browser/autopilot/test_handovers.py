"""What is the person's to do, and that the run goes on afterwards."""

import pytest
from playwright.sync_api import expect

from tests.support.shop import VALUES, WRITTEN

PIN = "typed-0815"


@pytest.fixture(scope="module")
def procedure(desk, regular, open_shop):
    return open_shop.record(desk, regular, "pin")


def type_the_pin(autopilot):
    autopilot.reads("This is a secret. Type it yourself.")
    field = autopilot.person.page.get_by_label("PIN")
    expect(field).to_have_value("")
    autopilot.person.type(field, PIN)
    field.press("Tab")


def is_stored(autopilot, text):
    return any(text.encode() in each.read_bytes() for each in autopilot.desk.server.data.glob("*.sqlite3*"))


def test_a_secret_is_typed_by_the_person_and_never_reaches_the_server(autopilot, shop, procedure):
    shop.reset("pin")
    autopilot.start(procedure, **VALUES)
    type_the_pin(autopilot)
    autopilot.reads("PIN: what you entered")
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN | {"pin": PIN}]
    assert (is_stored(autopilot, VALUES["note"]), is_stored(autopilot, PIN)) == (True, False)


def test_someone_who_pauses_within_a_secret_does_not_have_half_of_it_sent(autopilot, shop, procedure):
    shop.reset("pin")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("This is a secret.")
    autopilot.person.type(autopilot.person.page.get_by_label("PIN"), PIN[:4])
    autopilot.reads("Shall I do it?")
    autopilot.person.keys(PIN[4:])
    autopilot.approves()
    autopilot.reads("is done")
    assert shop.writes == [WRITTEN | {"pin": PIN}]


def test_a_batch_hands_over_the_secret_in_each_row_though_the_file_has_one(autopilot, shop, procedure):
    shop.reset("pin")
    autopilot.opens_batch(procedure, "Customer,Note,PIN\nAnn Lee,One,filed-1234\nCy Diaz,Two,filed-1234\n")
    autopilot.reads("“PIN” was not kept")
    autopilot.panel.get_by_label("Skip a row that gets stuck").check()
    autopilot.starts_batch("Start 2 rows")
    for number in (2, 3):
        expect(autopilot.panel.get_by_role("heading", name=f"Row {number}")).to_be_visible()
        type_the_pin(autopilot)
        autopilot.approves()
    autopilot.reads("Finished: 2 of 2 done.")
    assert [each["pin"] for each in shop.writes] == [PIN, PIN]
    assert not is_stored(autopilot, "filed-1234")


def test_a_sign_in_is_the_persons(autopilot, shop, procedure):
    shop.reset("pin", "locked")
    autopilot.start(procedure, **VALUES)
    autopilot.reads("Over to you.")
    assert autopilot.acts() == []
    autopilot.person.page.evaluate("document.cookie = 'session=valid'; location.reload()")
    autopilot.reads("This is a secret.")


def test_a_page_that_leaves_for_another_site_is_not_worked_in(autopilot, shop, procedure):
    shop.reset("pin")
    autopilot.start(procedure, **VALUES)
    type_the_pin(autopilot)
    autopilot.reads("Shall I do it?")
    # The same app, with the same record open, under a name that is not the procedure's.
    page = autopilot.person.page
    page.goto(f"http://other.test:{shop.server_port}/customers")
    page.get_by_role("link", name="Ann Lee", exact=True).click()
    autopilot.approves()
    autopilot.reads("Over to you. This tab has gone to another site.")
    assert shop.writes == []
