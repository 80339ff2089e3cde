"""Finding a record's control when its label repeats the record's name."""

import pytest

from core.resolver.records import find_record_controls
from core.screen.bindings import Record, Slot
from core.screen.elements import Element, Screen
from core.screen.targets import Target

NAME = "Spring sale 2024"
RECORD = Record(slot=Slot(key="page", label="Page"), by="row")


def link(label, href):
    return Element(
        tag="a", role="link", name=label, row=NAME, attrs={"href": href}, rect_px=(300, 200, 120, 20)
    )


@pytest.mark.parametrize(
    ("label", "href", "is_taken"),
    [
        (f"More options for '{NAME}'", "#", True),
        (NAME, "/pages/7/edit/", False),
        (f"Preview '{NAME}'", "#", False),
    ],
)
def test_a_records_name_does_not_make_two_of_its_controls_alike(label, href, is_taken):
    target = Target(dom=link(f"View more options for '{NAME}'", "#"))
    family = find_record_controls(target, RECORD, Screen(elements=[link(label, href)]), careful=False)
    assert [each.label for each in family.members] == [label] * is_taken
