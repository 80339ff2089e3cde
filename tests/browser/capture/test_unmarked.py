"""Fields and controls that a page gives neither a label nor a role."""

import pytest

from core.conditions.evaluation import compare_value
from tests.support.scanning import Scanner, new_page, plain_browser


@pytest.fixture(scope="module")
def elements(playwright, port):
    with plain_browser(playwright) as browser:
        page = new_page(browser, locale="en-GB")
        page.goto(f"http://app.test:{port}/unmarked.html")
        return Scanner(page).screen().elements


def test_a_field_is_called_by_the_words_beside_it_unless_they_are_a_records(elements):
    labels = {each.attr("id"): each.label for each in elements}
    fields = ("name", "town", "below", "country", "milk", "bread")
    assert [labels[each] for each in fields] == ["Name", "Town", "Postcode", "Country", "Count", ""]


def test_the_icons_and_the_menu_on_a_card_are_controls_that_know_their_card(elements):
    ann, bo = "Ann Lee\n@ann\nPrinter again", "Bo\n@bo\nLaptop"
    own = [(each.label or each.attr("icon"), each.nearby) for each in elements if "\n" in (each.nearby or "")]
    assert own == [("trash", ann), ("more", ann), ("Mute", ann), ("trash", bo), ("more", bo)]


def test_icons_with_words_that_share_a_pointing_hand_are_a_control_each(elements):
    assert [each.label for each in elements if each.label.startswith(("Reply", "Forward"))] == [
        "Reply",
        "Forward",
    ]


def test_a_date_is_known_as_it_is_held_and_as_the_browser_shows_it(elements):
    (due,) = (each for each in elements if each.label == "Due")
    given = ("2026-03-04", "4/3/2026", "03/04/2026")
    assert [compare_value(due, each)[0] for each in given] == [True, True, False]


def test_presses_on_a_number_fields_arrows_are_one_step(stage):
    def task(me):
        me.at("#seats")
        for name in "+++−":
            me.person.click(me.find(name))
        me.click("Save")

    stage.play("unmarked", task, ["Type 3 into Seats.", "Click Save."], pictured=False)
