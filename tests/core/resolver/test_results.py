"""The resolver's results, and the order in which it tries the parts of a target."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.resolver import find_element
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.targets import OcrAnchor, Target, VisionAnchor
from tests.support.builders import SAVE, control, on

BOX = (300, 200, 80, 30)


def find(target, *elements, **options):
    target = target if isinstance(target, Target) else on(target)
    return find_element(target, Screen(elements=list(elements)), **options)


def test_a_control_that_is_found_comes_with_its_box_and_the_reason():
    found = find(SAVE, control("button", "Save and add another"), control("button", "Save", rect=BOX))
    assert (found.status, found.index, found.method, found.rect_px) == ("found", 1, "dom", BOX)
    assert found.reason == "Found “Save”. It has the same label and role."
    assert found.candidates[1].reason.endswith("It does more, or less.")


def test_twins_are_ambiguous():
    answer = find(SAVE, SAVE, SAVE)
    assert (answer.status, answer.index, answer.reason) == ("ambiguous", None, "2 controls look like “Save”.")
    assert [each.index for each in answer.candidates] == [0, 1]


def test_an_empty_screen_or_an_empty_target_is_missing():
    assert (find(SAVE).status, find(Target(), SAVE).status) == ("missing", "missing")


def test_a_step_that_changes_data_needs_more_confidence():
    recorded, renamed = (control("button", name, attrs={"id": "preview"}) for name in ("Preview", "Vorschau"))
    assert find(recorded, renamed).status == "found"
    assert find(recorded, renamed, careful=True).status == "ambiguous"


def test_a_label_may_say_that_it_changes_data():
    recorded, renamed = (control("button", name, attrs={"id": "delete"}) for name in ("Delete", "Supprimer"))
    assert find(recorded, renamed).status == "ambiguous"


def test_the_parts_of_a_target_are_tried_in_order():
    gone, read, shape = Element(tag="input", name="Gone"), OcrAnchor(text="Save"), VisionAnchor(rect_px=BOX)
    assert find(Target(dom=SAVE, ocr=read), SAVE).method == "dom"
    assert find(Target(dom=gone, a11y=SAVE, ocr=read), SAVE).method == "a11y"
    assert find(Target(dom=gone, ocr=read, vision=shape), SAVE).method == "ocr"
    assert find(Target(dom=gone, vision=shape), Element(rect_px=BOX, confidence=0.9)).method == "vision"


def test_a_bare_selector_is_held_to_the_accessible_name():
    slot = Element(tag="button", selector="#first", attrs={"id": "first"})
    target = Target(dom=slot, a11y=control("button", "Approve"))
    assert find(target, slot.replace(role="button", name="Reject"), control("button", "Approve")).index == 1


def test_text_that_was_read_does_not_find_what_the_page_has_ruled_out():
    target = Target(dom=control("button", "Delete", row="Ann"), ocr=OcrAnchor(text="Delete"))
    assert find(target, control("button", "Delete", row="Bo")).status == "missing"


def test_a_misread_letter_does_not_matter():
    line = Element(tag=READ_TEXT, text="Export report", rect_px=BOX)
    assert find(Target(ocr=OcrAnchor(text="Exp0rt report")), line).index == 0


@pytest.mark.parametrize("live", ["Statistics", "Insights"])
def test_an_older_target_is_found_and_is_no_change(live):
    target = on(control("button", "Insights")).replace(alternatives=[on(control("button", "Statistics"))])
    found = find(target, control("button", live))
    assert (found.index, found.changes) == (0, [])


@given(st.permutations([control("button", name) for name in ("Save", "Save as", "Delete", "Send", "Cancel")]))
def test_the_order_of_elements_does_not_matter(elements):
    assert elements[find(SAVE, *elements).index].name == "Save"


texts = (
    st.none() | st.text(max_size=12) | st.sampled_from(["Save", "Delete all", "保存", "#", "http://[", "\0"])
)
elements = st.builds(
    Element,
    **dict.fromkeys(("tag", "role", "name", "text", "nearby", "xpath", "selector", "dialog", "row"), texts),
    attrs=st.none() | st.dictionaries(st.sampled_from(["id", "name", "href", "class"]), texts.filter(bool)),
    path=st.none() | st.lists(st.text(max_size=8), max_size=2),
    rect_px=st.none() | st.tuples(*[st.integers(0, 300)] * 4),
)


@given(elements, st.lists(elements, max_size=16))
def test_any_screen_gets_ranked_chances(recorded, live):
    answer = find(recorded, *live)
    chances = [each.confidence for each in answer.candidates]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1.01
    assert (answer.status == "found") == (answer.index is not None)


@pytest.mark.parametrize("careful", [False, True])
def test_an_unchanged_control_on_a_large_screen_still_competes_with_its_twins(careful):
    rest = [control("link", f"Section {each}", href=f"/{each}") for each in "abcdefghijklmnopqrst"]
    assert find(SAVE, *rest, SAVE, careful=careful).index == len(rest)
    assert find(SAVE, SAVE, *rest, SAVE, careful=careful).status == "ambiguous"


def test_a_copy_of_a_screen_is_searched_afresh():
    screen = Screen(elements=[control("button", "Delete"), SAVE])
    assert find_element(on(SAVE), screen).index == 1
    assert find_element(on(SAVE), screen.replace(elements=screen.elements[:1])).status == "missing"
