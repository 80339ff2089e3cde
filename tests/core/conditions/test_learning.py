import pytest

from core.conditions.learning import Example, learn_preconditions, learn_success
from core.language.text import matches_text, text_pattern
from core.screen.geometry import Provenance
from core.screen.urls import origin_matches, url_matches, url_pattern
from tests.support.builders import APP, NEW, SAVE, control, did, form, on, page, subject, tickets


def learned(event, before, after, **more):
    return [each.as_json() for each in learn_success(Example(event, before, after, **more))]


def test_a_link_is_verified_by_where_it_leads():
    assert learned(did("click", NEW, tickets()), tickets(), form()) == [
        {"kind": "url_pattern", "pattern": "/tickets/new"}
    ]


@pytest.mark.parametrize(
    ("href", "kinds"), [("/tickets", ["url_pattern"]), ("/tickets/7/close", ["url_pattern", "text_shown"])]
)
def test_a_message_confirms_a_link_only_if_that_did_more_than_lead_to_its_page(href, kinds):
    link = control("link", "Onwards", href=href)
    conditions = learned(did("click", link, form()), form("", link), tickets("Printer"))
    assert [each["kind"] for each in conditions] == kinds


def test_the_address_that_a_form_takes_on_saving_itself_is_not_learned():
    more, publish = control("button", "More actions"), control("button", "Publish")
    before = form("Printer", more)
    after = form("Printer", more, publish).replace(url=f"{APP}/tickets/7/edit", first_url=before.url)
    opened = learned(did("click", more, before), before, after, next_target=on(publish), values=["Printer"])
    assert [each["kind"] for each in opened] == ["element_present"]
    following = Example(did("click", publish, after), after, tickets("Printer"), values=["Printer"])
    assert [each.pattern for each in learn_preconditions(following)] == ["/tickets/new"]


def test_typing_is_verified_by_any_value():
    event = did("input", subject(), form(), value="Printer")
    assert learned(event, form(), form("Printer")) == [{"kind": "element_value"}]


@pytest.mark.parametrize(("option", "extra"), [("high", {"equals": "High"}), ("17", {})])
def test_a_chosen_option_is_part_of_the_task_unless_it_is_a_record(option, extra):
    before, after = (page("/x", "X", control("combobox", "Level", value=value)) for value in ("Low", "High"))
    event = did("select", before.elements[1], before, value="High", option=option)
    assert learned(event, before, after) == [{"kind": "element_value", **extra}]


def test_a_confirmation_is_learned_without_its_record_or_date():
    assert learned(did("click", SAVE, form()), form("Printer"), tickets("Printer")) == [
        {"kind": "url_pattern", "pattern": "/tickets"},
        {"kind": "text_shown", "pattern": "Ticket “*” was created on *"},
    ]


@pytest.mark.parametrize(("top", "kinds"), [(20, ["url_pattern", "text_shown"]), (810, ["url_pattern"])])
def test_a_message_that_a_new_page_keeps_off_screen_is_no_confirmation(top, kinds):
    message = control("status", "Save the page before leaving", rect=(40, top, 200, 20))
    after = form("", message).replace(document="new", provenance=Provenance(viewport_size=(1200, 800)))
    assert [each["kind"] for each in learned(did("click", SAVE, tickets()), tickets(), after)] == kinds


def test_a_menu_is_verified_by_the_item_that_is_used_next():
    more, item = control("button", "More"), control("menuitem", "Archive")
    before = page("/x", "X", more)
    assert learned(did("click", more, before), before, page("/x", "X", more, item), next_target=on(item)) == [
        {"kind": "element_present", "target": {"a11y": {"role": "menuitem", "name": "Archive"}}}
    ]


def test_a_counter_alone_gives_no_condition():
    before, after = (page("/x", "X", SAVE, control("link", f"Inbox ({n})")) for n in (3, 4))
    assert learned(did("click", SAVE, before), before, after) == []


def test_a_precondition_leaves_out_the_record():
    before = page("/tickets/4812/edit?tab=2", "Edit", SAVE)
    (condition,) = learn_preconditions(Example(did("click", SAVE, before), before, None))
    assert condition.pattern == "/tickets/{id}/edit"


@pytest.mark.parametrize(
    ("recorded", "later"),
    [
        ("Order #1042 was refunded on 2026-03-01.", "Order #7 was refunded on 2027-11-30."),
        ("Successfully deleted 1 user.", "Successfully deleted 12 users."),
        ("1 user was changed successfully.", "3 users were changed successfully."),
        ("Saved at 9:41 am on Monday", "Saved at 11:02 pm on Friday"),
        ("Saved Mon, 3 Mar", "Saved Fri, 19 Jun"),
        ("Issue OPS-12 has been closed", "Issue HR-9001 has been closed"),
    ],
)
def test_a_message_matches_on_another_day_and_record(recorded, later):
    assert matches_text(text_pattern(recorded), later)
    assert not matches_text(text_pattern(recorded), "Something went wrong on 2026-03-01.")


@pytest.mark.parametrize(
    "record", ["41", "OPS-12", "0b2f6c1e-8a3d-4c55-9e21-7d1f0a6b9c44", "41-printer-on-fire"]
)
def test_an_address_matches_another_record_and_no_other_page(record):
    pattern = url_pattern(f"{APP}/tickets/{record}/edit")
    assert url_matches(pattern, f"{APP}/tickets/7/edit/?from=list")
    assert not url_matches(pattern, f"{APP}/tickets/new/edit")


def test_a_documents_name_is_a_record():
    assert url_matches(url_pattern(f"{APP}/notebooks/Untitled.ipynb"), f"{APP}/notebooks/Untitled1.ipynb")


def test_routes_in_the_fragment_count():
    assert url_pattern(f"{APP}/app#/users/7") == "/app/#/users/{id}"


@pytest.mark.parametrize(
    ("url", "matches"),
    [
        ("https://eu.example.com/a", True),
        ("https://EU.example.com:443/", True),
        ("https://example.com/", False),
        ("http://eu.example.com/", False),
        ("https://eu.example.com.other.example/", False),
        ("https://eu.example.com@other.example/", False),
    ],
)
def test_a_wildcard_is_one_label_of_the_host(url, matches):
    assert origin_matches("https://*.example.com", url) is matches


@pytest.mark.parametrize(
    "record",
    [
        "ORD-2026-0041",
        "cus_NffrFeUfNV2Hib",
        "INV-A-1043",
        "aB3xK9mQ",
        "41.html",
        "2026-03-01T10:00",
        "V1StGXR8_Z5jdHi6B-myT",
    ],
)
def test_ids_of_many_shapes_are_ids(record):
    assert url_pattern(f"{APP}/orders/{record}/edit") == "/orders/{id}/edit"


@pytest.mark.parametrize("word", ["v2", "oauth2", "i18n", "2fa", "getUserV2", "index.html", "ec2-instances"])
def test_words_with_digits_are_not_ids(word):
    assert url_pattern(f"{APP}/{word}") == f"/{word}"
