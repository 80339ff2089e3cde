"""What is the person's to do, and that the run goes on afterwards."""

import pytest
from playwright.sync_api import expect

from tests.support.shop import VALUES, WRITTEN

PIN = "typed-0815"


@pytest.fixture(scope="module")
def procedure(desk, regular, open_shop):
    return open_shop.record(desk, regular, "pin")


def type_the_pin(cockpit):
    cockpit.reads("This is a secret. Type it yourself.")
    field = cockpit.person.page.get_by_label("PIN")
    expect(field).to_have_value("")
    cockpit.person.type(field, PIN)
    field.press("Tab")


def is_stored(cockpit, text):
    return any(text.encode() in each.read_bytes() for each in cockpit.desk.server.data.glob("*.sqlite3*"))


def test_a_secret_is_typed_by_the_person_and_never_reaches_the_server(cockpit, shop, procedure):
    shop.reset("pin")
    cockpit.start(procedure, **VALUES)
    type_the_pin(cockpit)
    cockpit.reads("PIN: what you entered")
    cockpit.approves()
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN | {"pin": PIN}]
    assert (is_stored(cockpit, VALUES["note"]), is_stored(cockpit, PIN)) == (True, False)


def test_someone_who_pauses_within_a_secret_does_not_have_half_of_it_sent(cockpit, shop, procedure):
    shop.reset("pin")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("This is a secret.")
    cockpit.person.type(cockpit.person.page.get_by_label("PIN"), PIN[:4])
    cockpit.reads("Shall I do it?")
    cockpit.person.keys(PIN[4:])
    cockpit.approves()
    cockpit.reads("is done")
    assert shop.writes == [WRITTEN | {"pin": PIN}]


def test_a_batch_hands_over_the_secret_in_each_row_though_the_file_has_one(cockpit, shop, procedure):
    shop.reset("pin")
    cockpit.opens_batch(procedure, "Customer,Note,PIN\nAnn Lee,One,filed-1234\nCy Diaz,Two,filed-1234\n")
    cockpit.reads("“PIN” was not kept")
    cockpit.panel.get_by_label("Skip a row that gets stuck").check()
    cockpit.starts_batch("Start 2 rows")
    for number in (2, 3):
        expect(cockpit.panel.get_by_role("heading", name=f"Row {number}")).to_be_visible()
        type_the_pin(cockpit)
        cockpit.approves()
    cockpit.reads("Finished: 2 of 2 done.")
    assert [each["pin"] for each in shop.writes] == [PIN, PIN]
    assert not is_stored(cockpit, "filed-1234")


def test_a_sign_in_is_the_persons(cockpit, shop, procedure):
    shop.reset("pin", "locked")
    cockpit.start(procedure, **VALUES)
    cockpit.reads("Over to you.")
    assert cockpit.acts() == []
    cockpit.person.page.evaluate("document.cookie = 'session=valid'; location.reload()")
    cockpit.reads("This is a secret.")


def test_a_page_that_leaves_for_another_site_is_not_worked_in(cockpit, shop, procedure):
    shop.reset("pin")
    cockpit.start(procedure, **VALUES)
    type_the_pin(cockpit)
    cockpit.reads("Shall I do it?")
    # The same app, with the same record open, under a name that is not the procedure's.
    page = cockpit.person.page
    page.goto(f"http://other.test:{shop.server_port}/customers")
    page.get_by_role("link", name="Ann Lee", exact=True).click()
    cockpit.approves()
    cockpit.reads("Over to you. This tab has gone to another site.")
    assert shop.writes == []
