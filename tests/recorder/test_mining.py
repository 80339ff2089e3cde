"""A recording is written as the screens on which each click was made, one letter a screen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.screen.elements import Screen
from recorder.mining import naming, wording
from recorder.mining.actions import Action
from recorder.mining.segments import segment
from tests.support.builders import APP, control, create_ticket, did, page


def clicks(letters):
    screens = [Screen(url=f"{APP}/{letter}") for letter in letters]
    return [
        Action(did("click", None, screen), screen, then)
        for screen, then in zip(screens, [*screens[1:], None], strict=False)
    ]


def actions(items):
    return [Action(items[i], items[i - 1], items[i + 1]) for i in range(1, len(items), 2)]


def cut(actions):
    return [range(places[0], places[-1] + 1) for places, _ in segment(actions)]


def workflows(letters):
    return [letters[each.start : each.stop] for each in cut(clicks(letters))]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        pytest.param("HabHcdH", ["Hab", "Hcd"], id="from leaving home to returning"),
        pytest.param("HaaaaaaHbH", ["Haaaaaa", "Hb"], id="visits count, not events"),
        pytest.param("HHHaHHbHH", ["Ha", "Hb"], id="clicks on home are left out"),
        pytest.param("HHHH", [], id="home alone is no workflow"),
        pytest.param("abcd", ["abcd"], id="one task is one workflow"),
        pytest.param("HabHcd", ["Hab", "Hcd"], id="an unfinished tail is kept"),
        pytest.param("HaHbHGcGdG", ["Ha", "Hb", "Gc", "Gd"], id="a second home is visited as often"),
        pytest.param("HabacHdH", ["Hab", "ac", "Hd"], id="coming back to a screen ends one"),
        pytest.param("", [], id="nothing"),
    ],
)
def test_a_recording_is_cut_at_home(letters, expected):
    assert workflows(letters) == expected


@given(st.text("Habcd", max_size=30))
def test_workflows_are_in_order_and_never_overlap(letters):
    found = cut(clicks(letters))
    indexes = [index for each in found for index in each]
    assert all(found)
    assert indexes == sorted(set(indexes))
    assert set(indexes) <= set(range(len(letters)))


def test_a_task_done_on_one_page_is_a_workflow():
    assert cut(actions(create_ticket())[1:2]) == [range(1)]


def test_two_records_are_one_screen():
    screens = [Screen(url=APP + path) for path in ("/", "/t/1", "/t/2", "/t/3", "/", "/t/4")]
    assert cut([Action(did("click", None, each), each) for each in screens]) == [range(4), range(4, 6)]


def test_a_workflow_is_named_and_described_from_its_pages():
    workflow = actions(create_ticket())
    assert naming.name_workflow(workflow) == "Create ticket"
    assert naming.describe_workflow(workflow) == "Starts on “Tickets”. It sets “Subject”."


@given(st.text(max_size=200), st.text(max_size=200))
def test_names_and_labels_keep_their_length_whatever_the_page_says(heading, label):
    screen = page("/x", heading)
    workflow = [Action(did("input", control("textbox", label), screen, value="v"), screen, screen)]
    assert 2 <= len(naming.name_workflow(workflow).split()) <= 5
    assert 1 <= len(wording.screen_label(screen).split()) <= 9
