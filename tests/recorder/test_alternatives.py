"""Performances that use different controls for one step, and the inputs that pick among them."""

import pytest

from core.resolver import find_element
from core.resolver.named_controls import find_commands_named
from core.resolver.records import filter_by_record, find_record_controls, search_records
from core.screen.elements import Element
from tests.recorder.test_merging import inputs, said
from tests.support.builders import control, did, page
from tests.support.customers import field, merged

DONE = page("/review", "Review", control("status", "Noted."))
VERDICTS = ("Approve", "Reject", "Escalate")


def button(name, **more):
    return control("button", name, **more)


def pressing(used, *others):
    screen = page("/review", "Review", used, *(each for each in others if each != used))
    return [screen, did("click", used, screen), DONE]


def found(step, value, screen):
    record = step.binding.record
    return search_records(
        value, record, find_record_controls(step.target, record, screen, careful=False).members
    )


def test_a_button_that_is_another_each_time_is_an_input():
    buttons = list(map(button, VERDICTS))
    steps = merged(*(pressing(each, *buttons) for each in buttons))
    assert (said(steps), inputs(steps)) == (["Click {action}."], ["action"])
    screen = page("/review", "Review", *buttons, button("Defer"), button("Defer", dialog="Cookies"))
    assert found(steps[0], "defer", screen) == [button("Defer")]
    assert found(steps[0], "Def", screen) == []


@pytest.mark.parametrize(
    "used",
    [["Save", "Save and close", "Save"], ["Approve", "Approve", "Reject", "Approve"], ["Approve", "Reject"]],
)
def test_another_way_to_do_the_same_or_a_rare_one_is_only_a_variant(used):
    steps = merged(*(pressing(button(each), *map(button, set(used))) for each in used))
    assert (said(steps), inputs(steps)) == ([f"Click “{used[0]}”."], [])


def test_one_input_says_whose_row_and_another_which_of_its_buttons():
    table = [button(verdict, row=name) for name in ("Ann", "Bo", "Cy") for verdict in VERDICTS]
    (step,) = merged(*(pressing(each, *table) for each in table[::4]))
    assert (step.instruction, inputs([step])) == ("Click {action} for {review}.", ["review", "action"])
    assert find_commands_named("Reject", found(step, "Cy", page("/review", "Review", *table))) == [table[7]]
    assert [each.key for each in step.binding.scoped("a_").uses] == ["a_review", "a_action"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [("ok", [0]), ("Ok", [1]), ("OK", [0, 1]), ("x", [2]), ("Delete", [3]), ("Mute", [4]), ("Page 2", [])],
)
def test_a_command_goes_by_its_own_words_first_and_then_by_their_meaning(value, expected):
    trash = Element(tag="i", attrs={"icon": "fa fa-trash"})
    commands = [button("ok"), button("Ok"), button("Close"), trash, button("Mute @ann"), button("Page 3")]
    assert find_commands_named(value, commands, "@ann") == [commands[at] for at in expected]


def test_a_bar_that_has_only_its_buttons_words_is_not_a_second_command():
    bar, inner = Element(name="Close", xpath="/div[1]"), button("Close").replace(xpath="/div[1]/button[1]")
    other = Element(name="Close", xpath="/div[11]")
    assert find_commands_named("Close", [bar, inner, other]) == [inner, other]


def test_a_card_goes_by_its_first_line_or_a_handle_and_not_by_a_name_further_down():
    cards = [
        button("Archive").replace(nearby=lines)
        for lines in ("Ann Lee\n@ann\nBo", "Cy\n@cy\nAsk @ann", "Ann\n#4312\nHello")
    ]
    (step,) = merged(*(pressing(each, *cards) for each in cards))
    screen = page("/review", "Review", *cards)
    assert step.sample == "Ann Lee"
    assert [found(step, each, screen) for each in ("@ann", "Ann", "#4312", "Bo")] == [
        cards[:1],
        cards[2:],
        cards[2:],
        [],
    ]


def filling(send, **values):
    form = page("/films", "Films", *map(field, values), button(send))
    typed = [each for name in values for each in (did("input", field(name), form, value=values[name]), form)]
    return [form, *typed, did("click", button(send), form), DONE]


def test_a_form_in_another_layout_gives_the_same_steps_with_its_labels_as_alternatives():
    old = filling("Submit", Genre="Drama", Year="1999")
    steps = merged(filling("Go", **{"Released": "2004", "Film genre": "Crime"}), old)
    looks = {(step.target.label, *(each.label for each in step.target.alternatives)) for step in steps}
    assert looks == {("Film genre", "Genre"), ("Released", "Year"), ("Go", "Submit")}
    assert {step.role for step in steps} == {"usual"}


def test_a_field_that_only_some_records_have_does_not_stand_in_for_another():
    steps = merged(filling("Save", Name="Ann", Birthday="1 May"), filling("Save", Name="Acme", VAT="GB1"))
    assert [step.role for step in steps] == ["usual", "optional", "optional", "usual"]


def test_a_number_that_differs_each_time_is_no_part_of_the_label():
    (step,) = merged(*(pressing(control("tab", f"Batch #{number}")) for number in (4, 17)))
    one, other = control("tab", "Batch #9"), control("tab", "Batch #10")
    assert find_element(step.target, page("/review", "Review", one)).index == 1
    assert find_element(step.target, page("/review", "Review", one, other)).index is None


def test_a_star_in_a_search_stands_for_the_rest_of_the_name():
    def choose(typed, name):
        form = page("/ship", "Ship", field("Country"))
        offered = page("/ship", "Ship", field("Country", typed), option := control("option", name))
        return [
            form,
            did("input", field("Country"), form, value=typed),
            offered,
            did("click", option, offered),
            DONE,
        ]

    typing, choosing = merged(choose("Spa", "Spain"), choose("Per", "Peru"))
    options = [control("option", each) for each in ("Mali", "Malta", "Somalia")]
    named = [
        filter_by_record(each, choosing.binding.record, options) for each in ("Mal*lta", "Mal*", "Malt", "*")
    ]
    assert named == [options[1:2], options[:2], [], []]
    assert typing.binding.enters.as_typed("Mal*lta") == "Mal"


def test_a_field_that_is_copied_whole_keeps_its_lines_and_spaces():
    source, form = field("Address", "1 High St \nLeeds "), page("/ship", "Ship", field("Label"))
    copy, paste = merged(
        [
            *(form, did("copy", source, form)),
            *(form, did("paste", field("Label"), form, value=source.now.value), form),
        ]
    )
    (capture,) = copy.binding.captures
    assert (paste.binding.enters, capture.slot.kind) == (capture.slot, "text")
    assert capture.value_on(form, field("Address", "2 Low Rd\nYork ")) == "2 Low Rd\nYork "
