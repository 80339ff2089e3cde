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


def column(*links):
    return [
        link(label, href).replace(row=str(at), xpath=f"/table[1]/tbody[1]/tr[{at}]/td[2]/a[1]")
        for at, (label, href) in enumerate(links, 1)
    ]


@pytest.mark.parametrize(
    ("links", "careful", "rows"),
    [
        ([("Door sticks", "case9"), ("Tap drips", "case100"), ("Fan hums", "case4")], False, "123"),
        ([("Edit", "case9"), ("Edit", "case100")], True, "12"),
        ([("Lock", "/toggle/1"), ("Unlock", "/toggle/2")], True, "1"),
        (
            [("Show", "/case/1"), ("Resume", "/case/2"), ("Show", "/case/3"), ("Show", "/case/4")],
            False,
            "134",
        ),
        ([("Show", "case1?do=show"), ("Drop", "case2?do=drop")], False, "1"),
    ],
)
def test_a_title_is_found_by_its_place_and_a_command_by_its_label(links, careful, rows):
    elements = column(*links)
    family = find_record_controls(Target(dom=elements[0]), RECORD, Screen(elements=elements), careful=careful)
    assert "".join(each.row for each in family.members) == rows
