"""After a rewrite, a step's effects and the steps around it point to a control that its target does not."""

import pytest

from core.resolver import StepContext, find_element
from core.screen.effects import Effect
from tests.support.builders import control, on, page

COMPOSE = on(control("button", "Compose"))
POSTS = StepContext(sends=[Effect(kind="page", method="POST", pattern="/tickets/{id}/notes", status=200)])


def chosen(answer, screen):
    return answer.status, [screen.elements[each.index].label for each in answer.candidates[:1]]


def submit(label, action, row=1):
    attrs = {"form-method": "post", "form-action": action, "type": "submit"}
    return control("button", label, attrs=attrs, rect=(900, 300 * row, 80, 30))


def field(label, row):
    return control("textbox", label, rect=(40, 60 * row, 300, 30))


def test_a_link_is_found_by_the_page_that_the_step_led_to():
    screen = page(
        "/", "Home", control("link", "Help", href="/help"), control("link", "Letter", href="/letter")
    )
    assert find_element(COMPOSE, screen).status != "found"
    answer = find_element(COMPOSE, screen, context=StepContext(leads_to="/letter"))
    assert chosen(answer, screen) == ("found", ["Letter"])
    assert "It is now called “Letter”." in answer.changes


@pytest.mark.parametrize(
    ("pattern", "path", "links", "is_found"),
    [
        ("/tickets/{id}/letter", "/tickets/7", ["/tickets/7/letter"], True),
        ("/tickets/{id}/letter", "/tickets/7", ["/tickets/8/letter"], False),
        ("/letter", "/", ["/letter?to=all"], False),
        ("/letter", "/", ["/letter", "/letter?to=all"], False),
        ("/letter", "/", ["https://other.example/letter"], False),
        ("/letter", "/letter", ["/letter"], False),
    ],
)
def test_the_link_must_lead_to_that_very_page(pattern, path, links, is_found):
    screen = page(path, "Home", *(control("link", "Letter", href=each) for each in links))
    answer = find_element(COMPOSE, screen, context=StepContext(leads_to=pattern))
    assert (answer.status == "found") == is_found


def test_a_reworded_button_that_sends_the_same_write_is_offered_and_never_taken():
    screen = page("/tickets/7", "Ticket", submit("Follow", "/watch"), submit("Jot", "/tickets/7/notes", 2))
    assert find_element(COMPOSE, screen, careful=True).status == "missing"
    answer = find_element(COMPOSE, screen, careful=True, context=POSTS)
    assert chosen(answer, screen) == ("ambiguous", ["Jot"])


def test_no_clue_brings_back_a_control_that_does_something_else():
    screen = page("/tickets/7", "Ticket", submit("Delete", "/tickets/7/notes"))
    assert (
        find_element(on(control("button", "Save")), screen, careful=True, context=POSTS).status == "missing"
    )


@pytest.mark.parametrize(("between", "status"), [(["Synopsis"], "ambiguous"), (["Owner", "Cost"], "missing")])
def test_the_only_field_between_the_neighbouring_steps_is_offered(between, status):
    first, last = field("Subject", 1), field("Due date", 3)
    fields = [field(each, 20) for each in between]
    screen = page("/new", "New", field("Search", 30), first, *fields, last)
    target, context = on(field("Body", 2)), StepContext(previous=on(first), following=on(last))
    assert find_element(target, screen).status == "missing"
    answer = find_element(target, screen, context=context)
    assert answer.status == status
    assert status == "missing" or chosen(answer, screen)[1] == between


def test_neighbours_decide_between_two_fields_with_the_recorded_label():
    first, last = field("Street", 1), field("Country", 3)
    screen = page("/new", "New", field("Town", 12), first, field("Town", 14), last)
    target, context = on(field("Town", 2)), StepContext(previous=on(first), following=on(last))
    assert find_element(target, screen).status == "ambiguous"
    assert find_element(target, screen, context=context).candidates[0].index == 3
