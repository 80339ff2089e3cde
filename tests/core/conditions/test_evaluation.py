import pytest

from core.conditions.evaluation import validate_precondition, validate_success_condition
from core.conditions.screen_diff import compare_screens
from core.conditions.types import read_conditions
from core.errors import Invalid
from tests.support.builders import SAVE, control, form, on, page, subject, tickets

URGENT = control("checkbox", "Urgent", checked=False)
TICKED = page("/x", "X", control("checkbox", "Urgent", checked=True))


@pytest.mark.parametrize(
    ("condition", "target", "holds_on", "fails_on"),
    [
        ({"kind": "element_present"}, SAVE, form(), tickets()),
        ({"kind": "element_absent"}, SAVE, tickets(), form()),
        ({"kind": "element_state", "state": "checked"}, URGENT, TICKED, page("/x", "X", URGENT)),
        ({"kind": "element_value"}, subject(), form("Anything"), form()),
        ({"kind": "element_value", "equals": "help"}, subject(), form("Help"), form("Helper")),
        ({"kind": "element_value", "equals": ""}, subject(), form(), form("Help")),
        ({"kind": "page_type", "page_type": "form"}, SAVE, form(), tickets()),
        ({"kind": "url_pattern", "pattern": "/tickets/{id}"}, SAVE, page("/tickets/41/", "T"), form()),
        ({"kind": "page_changed"}, SAVE, tickets(), form()),
        ({"kind": "text_shown", "pattern": "Ticket * was created"}, SAVE, tickets("A"), tickets()),
    ],
)
def test_each_kind_of_condition_can_hold_and_fail(condition, target, holds_on, fails_on):
    (condition,) = read_conditions([condition])
    good, bad = (
        validate_success_condition(condition, form(), each, on(target)) for each in (holds_on, fails_on)
    )
    assert (good.holds, bad.holds) == (True, False)
    assert good.reason != bad.reason
    assert all(0.5 <= verdict.confidence <= 1 for verdict in (good, bad))


@pytest.mark.parametrize("kind", ["element_present", "element_absent"])
def test_an_ambiguous_target_proves_nothing(kind):
    (condition,) = read_conditions([{"kind": kind}])
    verdict = validate_precondition(condition, page("/x", "X", SAVE, SAVE), on(SAVE))
    assert (verdict.holds, verdict.reason) == (False, "2 controls look like “Save”.")


def test_an_error_is_not_the_change_that_was_wanted():
    (changed,) = read_conditions([{"kind": "page_changed"}])
    after = form("", control("alert", "A subject is required.", invalid=True))
    verdict = validate_success_condition(changed, form(), after)
    assert (verdict.holds, verdict.reason) == (False, "The page says: A subject is required.")


def test_clocks_counters_and_movement_are_no_change():
    before = page("/", "Home", control("link", "Inbox (3)"), control("status", "Updated 10:41"))
    after = page(
        "/", "Home", control("link", "Inbox (4)", rect=(9, 9, 9, 9)), control("status", "Updated 10:42")
    )
    assert not compare_screens(before, after).changed


def test_a_comparison_says_what_came_and_went():
    change = compare_screens(page("/", "Home", SAVE, subject()), page("/", "Home", URGENT, subject("Hi")))
    parts = change.appeared, change.vanished, change.altered
    assert [[each.name for each in part] for part in parts] == [["Urgent"], ["Save"], ["Subject"]]


def test_a_misspelt_field_in_a_condition_is_refused():
    with pytest.raises(Invalid, match=r"conditions\[0\].*equal"):
        read_conditions([{"kind": "element_value", "equal": "x"}])
