"""The autopilot in a later release of the app that a procedure was recorded in."""

import pytest

from core.screen.effects import Effect
from core.screen.elements import Element
from guidance.runs.models import Execution
from guidance.runs.services.run_views import build_run_view
from tests.support.builders import APP, control, create_ticket, did, page
from tests.support.clerk import Clerk
from tests.support.customers import add_note, customer, edit, saved
from tests.support.runs import Run


@pytest.fixture
def start(editor):
    def started(recording, screen, **inputs):
        procedure, clerk = editor.publish(editor.draft(recording)), Clerk(editor)
        clerk.takes_up(Run(editor, procedure, starter=Execution.Starter.RUN).execution, screen)
        clerk.presses("auto", inputs=inputs)
        return clerk

    return started


def does(clerk, screen):
    clerk.reports("done")
    return clerk.sees(screen)


def test_a_confirmation_is_sought_by_its_words_in_case_it_is_no_longer_marked_as_one(start):
    clerk = start(create_ticket(), None, subject="Laptop")
    assert Element(text="” was created on") in build_run_view(clerk.execution).seek


@pytest.mark.parametrize(
    ("href", "arrival", "goes_on"),
    [
        ("/customers/edit/104", "/customers/edit/104", True),
        ("/customers/edit/104", "/customers/edit/105", False),
        ("/customers/104/delete", "/customers/104/delete", False),
        ("/suppliers/104", "/suppliers/104", False),
    ],
)
def test_a_page_may_have_moved_to_where_its_link_leads(start, href, arrival, goes_on):
    def moved(*values):
        return customer("Umbrella", *values).replace(url=APP + arrival)

    listed = page("/customers", "Customers", edit("Umbrella").replace(attrs={"href": href}))
    clerk = start(add_note("Acme", "Call"), listed, customer="Umbrella", note="Hello", team="Sales")
    assert bool(does(clerk, moved()).act) == goes_on
    if goes_on:
        does(clerk, moved("Hello"))
        does(clerk, moved("Hello", "Sales"))
        assert clerk.approves().act.page == APP + arrival
        does(clerk, saved("Umbrella"))
        assert clerk.execution.is_verified
        assert clerk.execution.values["customer_id"] == "104"


@pytest.mark.parametrize(("is_hidden", "action"), [(True, "hover"), (False, "click")])
def test_it_points_at_something_only_if_the_next_control_is_not_there(start, is_hidden, action):
    menu, monthly = control("button", "Reports"), control("link", "Monthly", href="/monthly")
    closed, opened = page("/", "Home", menu), page("/", "Home", menu, monthly)
    recording = [closed, did("hover", menu, closed), opened, did("click", monthly, opened)]
    clerk = start([*recording, page("/monthly", "Monthly")], closed if is_hidden else opened)
    assert clerk.pilot.act.action == action


@pytest.mark.parametrize(
    ("sought", "found", "is_opened"),
    [("Labs", "Umbrella Labs", True), ("Umbrella", "Umbrella Labs", False), ("Labs", "Acme Labs", False)],
)
def test_part_of_a_name_opens_only_the_record_that_it_found_in_the_recording(start, sought, found, is_opened):
    def results(text, name):
        search = control("searchbox", "Search", value=text, filled=bool(text))
        return page("/customers", "Customers", search, edit("Umbrella Labs").replace(row=name))

    empty, listed = results("", "Acme"), results("Labs", "Umbrella Labs")
    recording = [empty, did("input", empty.elements[1], empty, value="Labs")]
    recording += [listed, did("click", listed.elements[2], listed), customer("Umbrella Labs")]
    clerk = start(recording, empty, customer=sought)
    assert bool(does(clerk, results(sought, found)).act) == is_opened


def test_the_old_page_is_not_taken_for_the_one_that_a_search_opens(start):
    search, change = (
        control("searchbox", "Search", value="", filled=False),
        control("link", "Edit", href="/edit"),
    )

    def wiki(name, text, *more):
        box = search.replace(state=search.now.replace(value=text, filled=bool(text)))
        return page(f"/wiki/{name}", name, box, *more).replace(document=name)

    loads = [Effect(kind="page", pattern="/search", status=200, redirect="/wiki/Harbour")]
    empty, typed, found = wiki("Home", ""), wiki("Home", "Harbour"), wiki("Harbour", "", change)
    recording = [empty, did("input", search, empty, value="Harbour", effects=[]), typed]
    recording += [did("key", search, typed, value="Enter", effects=loads), found]
    recording += [did("click", change, found, effects=[]), page("/edit", "Editing")]
    clerk = start(recording, wiki("Home", "", change), search="Meadow")
    does(clerk, wiki("Home", "Meadow", change))
    assert clerk.approves().act.action == "key"
    assert does(clerk, wiki("Home", "Meadow", change, control("status", "Searching"))).act is None
    assert clerk.sees(wiki("Meadow", "", change)).act.action == "click"


def test_a_link_that_was_rewritten_is_known_by_the_page_that_the_step_led_to(start):
    compose = control("button", "Compose")
    home, loads = page("/", "Home", compose), [Effect(kind="page", pattern="/letter", status=200)]
    recording = [home, did("click", compose, home, effects=loads), page("/letter", "Letter")]
    clerk = start(recording, page("/", "Home", control("link", "Letter", href="/letter")))
    assert clerk.execution.state.attempt.ref == "Letter"
