"""What the resolver guarantees on generated pages, with and without its word lists."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.resolver import find_element, with_lookalikes
from core.screen.elements import Element, Screen
from tests.support.builders import on

pytestmark = pytest.mark.usefixtures("word_lists")
seeded = settings(derandomize=True, deadline=None, max_examples=60)

# Few letters, so that many words are nearly alike.
WORDS = st.one_of(
    st.text(letters, min_size=3, max_size=6) for letters in ("bkoz", "бджю", "パバスト", "倉庫棚箱")
)
NAMES = st.lists(WORDS, min_size=3, max_size=7, unique=True)


def button(label, place, **more):
    """Return a button whose path and box depend on its place alone."""
    return Element(
        tag="button",
        role="button",
        name=label,
        xpath=f"/html[1]/body[1]/main[1]/div[{place + 1}]/button[1]",
        rect_px=(400, 40 * place, 90, 30),
        **more,
    )


def toolbar(labels):
    return Screen(elements=[button(label, place) for place, label in enumerate(labels)])


def table(records):
    """Return a row for each record, with a button whose id depends on its place alone."""
    return Screen(
        elements=[
            button("Delete", place, row=record, attrs={"id": f"delete-{place}"})
            for place, record in enumerate(records)
        ]
    )


def record(screen, index):
    return with_lookalikes(on(screen.elements[index]), screen)


@seeded
@given(NAMES, st.sampled_from([toolbar, table]), st.booleans(), st.data())
def test_every_control_of_an_unchanged_page_is_found_unchanged(names, layout, careful, data):
    screen, index = layout(names), data.draw(st.sampled_from(range(len(names))))
    found = find_element(record(screen, index), screen, careful=careful)
    assert (found.status, found.index, found.changes) == ("found", index, [])


@seeded
@given(NAMES, st.sampled_from([toolbar, table]), st.data())
def test_a_write_follows_its_label_or_row_and_never_its_place(names, layout, data):
    index, shuffled = data.draw(st.sampled_from(range(len(names)))), data.draw(st.permutations(names))
    found = find_element(record(layout(names), index), layout(shuffled), careful=True)
    assert found.index in (shuffled.index(names[index]), None)


@seeded
@given(NAMES, st.sampled_from([toolbar, table]), st.data())
def test_a_write_is_not_found_on_the_neighbour_that_took_its_place(names, layout, data):
    index = data.draw(st.sampled_from(range(len(names))))
    rest = [each for each in names if each != names[index]][: data.draw(st.integers(1, len(names)))]
    assert find_element(record(layout(names), index), layout(rest), careful=True).status != "found"


@seeded
@given(st.lists(WORDS, min_size=1, max_size=3), WORDS, st.integers(0, 3), st.integers(0, 1))
def test_a_write_with_another_word_in_its_label_is_left_to_a_person(words, word, at, replaced):
    changed = [*words[:at], word, *words[at + replaced :]]
    assume(changed != words)
    old, new = (
        Screen(elements=[button(" ".join(each), 0, attrs={"id": "go", "name": "go"})])
        for each in (words, changed)
    )
    assert find_element(record(old, 0), new, careful=True).status != "found"


@seeded
@given(NAMES, st.sampled_from([str.upper, str.title, " {} ".format, "{}…".format, "{} (3)".format]))
def test_case_spaces_punctuation_and_counts_do_not_hide_a_write(names, restyle):
    found = find_element(record(toolbar(names), 1), toolbar(map(restyle, names)), careful=True)
    assert found.index == 1
