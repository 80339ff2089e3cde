"""What one recording shows to vary, and the words for it."""

import pytest

from core.conditions.types import UrlMatches
from core.screen.effects import Effect
from core.screen.elements import Element, Screen
from core.screen.targets import Target
from core.screen.urls import url_matches
from recorder.mining.naming import name_and_describe, name_workflow
from recorder.mining.wording import app_name, field_label
from tests.support.builders import control, did, page
from tests.support.customers import SAVE, field, merged

POST = [Effect(method="POST", pattern="/save", status=200)]


def listed(role, label, at, place="li[{}]/a[1]", **more):
    return control(role, label, **more).replace(xpath=f"/main[1]/{place.format(at)}")


def clicked(own, screen, after=None):
    (step,) = merged([screen, did("click", own, screen), after or page("/next", own.label)])
    return step


def record_of(step):
    record = step.binding.record
    return record and (record.by, record.slot.label, step.sample, record.slot.default)


def test_a_title_in_a_numbered_row_is_the_record():
    titles = ["Leak", "Broken door", "No toner"]
    links = [
        listed("link", each, n, "tr[{}]/td[2]/a[1]", href=f"/jobs/{n}", row=f"#{n}")
        for n, each in enumerate(titles)
    ]
    assert record_of(clicked(links[1], page("/jobs", "Jobs", *links))) == (
        "label",
        "Job",
        "Broken door",
        None,
    )


def test_an_id_in_a_query_makes_a_record_and_names_its_kind():
    links = [control("link", "Open", href=f"/show.php?order_id={n}", row=name) for n, name in enumerate("AB")]
    assert record_of(clicked(links[1], page("/list.php", "Orders", *links))) == ("row", "Order", "B", None)


def test_a_button_in_each_row_is_for_any_row_and_by_default_for_the_recorded_one():
    buttons = [control("button", "Release", row=name) for name in ("North", "South")]
    step = clicked(buttons[1], page("/pallets", "Pallets", *buttons))
    assert (record_of(step), step.instruction) == (
        ("row", "Pallet", "South", "South"),
        "Click “Release” in the row for {pallet}.",
    )


@pytest.mark.parametrize(
    ("links", "is_a_record"),
    [
        ({"Old mill": "/wiki/Old_mill", "Harbour": "/wiki/Harbour"}, True),
        ({"Profile": "/settings/profile", "Billing": "/settings/billing"}, False),
    ],
)
def test_links_that_people_have_named_are_records_and_an_apps_own_are_not(links, is_a_record):
    items = [listed("link", label, at, href=path) for at, (label, path) in enumerate(links.items())]
    assert bool(clicked(items[0], page("/index", "Index", *items)).binding.record) is is_a_record


def test_a_table_of_pages_or_of_switches_has_no_records():
    links = [
        control("link", "Add", href=f"/admin/{path}/add", row=row)
        for path, row in [("user", "People"), ("group", "Teams")]
    ]
    switches = [control("switch", "On", row=row) for row in ("Mail", "Sound")]
    screen = page("/admin", "Admin", *links, *switches)
    assert [clicked(each[0], screen).binding.record for each in (links, switches)] == [None, None]


@pytest.mark.parametrize(
    ("label", "address", "prefix"), [("Buy paper soon", "/chore3", ""), ("+paper", "/?name=paper", "+")]
)
def test_a_result_follows_what_was_searched_for(label, address, prefix):
    result, form = control("link", label, href=address), page("/", "Chores", field("Words"))
    results = page("/", "Chores", field("Words", "paper"), result)
    items = [form, did("input", field("Words"), form, value="paper"), results, did("click", result, results)]
    typing, opening = merged([*items, page("/next", "Next")])
    assert (opening.binding.record.slot.key, opening.binding.record.prefix) == (
        typing.binding.enters.key,
        prefix,
    )


def test_a_project_and_a_language_in_the_address_vary():
    menu = [control("link", each, href=f"/de/projects/office/{each}") for each in ("issues", "wiki")]
    screen = page("/de/projects/office/issues", "Office", *menu, SAVE).replace(language="de-AT")
    step = clicked(SAVE, screen, screen)
    assert step.preconditions == [UrlMatches(pattern="/*/projects/*/issues")]
    assert (step.binding.opens.slot.label, step.binding.opens.slot.default) == ("Project", "office")


def test_a_number_that_is_joined_to_a_word_varies_unless_it_alone_shows_the_step():
    (filed,) = clicked(SAVE, page("/new", "New", SAVE), page("/case7", "Case")).success
    assert [url_matches(filed.pattern, each) for each in ("/case81", "/cases")] == [True, False]
    assert clicked(SAVE, page("/step1", "One", SAVE), page("/step2", "Two")).success == [
        UrlMatches(pattern="/step2")
    ]


@pytest.mark.parametrize(("effects", "role"), [([], "optional"), (POST, "usual")])
def test_closing_a_banner_is_optional_unless_it_writes(effects, role):
    close, form = control("button", "Fine", dialog="Cookies"), page("/", "Form", SAVE)
    covered = page("/", "Form", SAVE, control("dialog", "Cookies", dialog="Cookies"), close)
    steps = merged(
        [
            covered,
            did("click", close, covered, effects=effects),
            form,
            did("click", SAVE, form),
            page("/a", "A"),
        ]
    )
    assert [each.role for each in steps] == [role, "usual"]


@pytest.mark.parametrize(
    ("opener", "address", "title"),
    [
        ("Log time", "/time/new", "Log time"),
        ("Edit", "/form", "Set job hours"),
        ("Basics", "/form", "Set job hours"),
    ],
)
def test_a_title_names_the_command_or_the_field_and_not_the_forms_button(opener, address, title):
    link, go = control("link", opener, href=address), control("button", "Go")
    start, form = page("/job", "Job", link), page("/form", "Form", field("Hours"), go)
    items = [start, did("click", link, start), form, did("input", field("Hours"), form, value="2"), form]
    steps = merged([*items, did("click", go, form, effects=POST), start])
    assert name_workflow([each.actions[0] for each in steps], noun="Job") == title


@pytest.mark.parametrize(
    ("facts", "label"),
    [
        ({"name": "Real name: It is optional."}, "Real name"),
        ({"name": "Tag Optional", "attrs": {"caption": "Tag"}}, "Tag"),
        ({"attrs": {"name": "issue[due_date]"}}, "Due date"),
        ({"attrs": {"name": "f[0][a81]"}, "row": "Town:"}, "Town"),
    ],
)
def test_an_input_takes_its_fields_name(facts, label):
    assert field_label(Target(dom=Element(role="textbox", **facts))) == label


def test_a_site_is_named_by_what_its_pages_titles_share():
    pages = [page("/a", "Tickets"), page("/b", "New ticket")]
    assert [app_name(each) for each in (pages, [Screen(url="/a", title="Ann Lee")])] == ["Desk", ""]


@pytest.mark.parametrize(
    ("path", "heading", "message", "noun"),
    [
        ("/items", "Products", "Done.", "Product"),
        ("/items", "Overview", "Done.", "Item"),
        ("/", "Inbox", "Message(s) moved.", "Message"),
        ("/", "Inbox", "Successfully saved.", "Record"),
    ],
)
def test_a_record_is_called_what_the_app_calls_it(path, heading, message, noun):
    rows = [control("link", "Drop", href=f"{path.rstrip('/')}/{n}", row=name) for n, name in enumerate("AB")]
    step = clicked(rows[1], page(path, heading, *rows), page(path, heading, control("status", message)))
    assert record_of(step)[1] == noun


@pytest.mark.parametrize(
    ("first", "second", "title"), [("Mark", "As read", "Mark job as read"), ("Retire", "OK", "Retire job")]
)
def test_a_title_names_the_command_that_a_menu_or_a_question_completes(first, second, title):
    rows = [control("button", first, row=name) for name in "AB"]
    then = control("button", second)
    closed, opened = page("/jobs", "Jobs", *rows), page("/jobs", "Jobs", *rows, then)
    items = [closed, did("click", rows[0], closed), opened, did("click", then, opened, effects=POST), closed]
    assert name_and_describe(merged(items))[0] == title


def test_a_title_says_what_a_bare_create_makes():
    create = control("button", "Create")
    closed, opened = page("/", "Contacts", create), page("/", "Contacts", create, field("Name"), SAVE)
    items = [closed, did("click", create, closed), opened, did("input", field("Name"), opened, value="Ann")]
    steps = merged([*items, opened, did("click", SAVE, opened, effects=POST), closed])
    assert name_and_describe(steps)[0] == "Create contact"


def test_a_link_that_stands_twice_is_no_list_of_records():
    links = [listed("link", "Watch", at, href="/watchers/watch") for at in (1, 2)]
    screen = page("/job", "Job", *links, control("link", "Add", href="/watchers/new"))
    assert clicked(links[0], screen).binding.record is None
