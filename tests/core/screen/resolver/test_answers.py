from hypothesis import given
from hypothesis import strategies as st

from core.screen.elements import Element, Screen
from core.screen.resolver import find_element
from core.screen.targets import OcrAnchor, Target
from tests.support.builders import SAVE, control, on


def find(target, *elements):
    return find_element(target if isinstance(target, Target) else on(target), Screen(elements=list(elements)))


def test_a_control_is_found_after_it_has_moved():
    found = find(
        SAVE, control("button", "Save and add another"), control("button", "Save", rect=(900, 700, 80, 30))
    )
    assert (found.status, found.index, found.method, found.rect_px) == ("found", 1, "dom", (900, 700, 80, 30))
    assert "label" in found.reason


def test_a_neighbour_in_its_place_is_not_it():
    assert find(control("button", "Log in"), control("button", "Log out")).status == "missing"


def test_a_counter_in_the_label_does_not_matter():
    assert find(control("link", "Inbox (3)"), control("link", "Inbox (12)")).status == "found"


def test_twins_are_ambiguous_and_rows_tell_them_apart():
    assert find(SAVE, SAVE, SAVE).status == "ambiguous"
    rows = [control("button", "Edit", row=name) for name in ("Billing", "Sales")]
    assert find(rows[1], *rows).index == 1
    assert find(rows[1], rows[0]).status == "missing"


def test_the_parts_of_a_bundle_are_tried_in_order():
    gone = Element(tag="input", name="Gone")
    assert find(Target(dom=gone, a11y=SAVE), SAVE).method == "a11y"
    assert find(Target(dom=gone, ocr=OcrAnchor(text="Save")), SAVE).method == "ocr"


@given(st.permutations([control("button", name) for name in ("Save", "Save as", "Delete", "Send", "Cancel")]))
def test_the_order_of_elements_does_not_matter(elements):
    assert elements[find(SAVE, *elements).index].name == "Save"
