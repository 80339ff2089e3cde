"""What several performances of one task show together."""

from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.conditions.types import ElementValue, TextShown, UrlMatches
from core.screen.bindings import inputs_by_step
from core.screen.elements import Element, Screen
from recorder.mining.alignment import merge_paths
from recorder.mining.outline import StepKind, assign_roles
from recorder.mining.screen_index import ScreenIndex
from tests.support.builders import control, did, page
from tests.support.customers import (
    CUSTOMERS,
    SAVE,
    add_note,
    customer,
    field,
    merged,
    refund,
    refund_form,
    saved,
)

THRICE = [
    add_note("Acme", "Call back"),
    add_note("Globex", "Paid", is_urgent=True),
    add_note("Initech", "Moved"),
]


def said(steps):
    return [step.instruction + "?" * (step.role == "optional") for step in steps]


def inputs(steps):
    return [slot.key for slots in inputs_by_step(step.binding for step in steps).values() for slot in slots]


def test_what_varies_is_an_input_what_does_not_is_a_constant_and_an_extra_step_is_optional():
    steps = merged(*THRICE)
    assert said(steps) == [
        "Click “Edit” in the row for {customer}.",
        "Fill in “Note”.",
        "Type “Billing” into “Team”.",
        "Tick “Urgent”.?",
        "Click “Save”.",
    ]
    assert inputs(steps) == ["customer", "note"]
    assert [step.success for step in steps[1:3]] == [[ElementValue()], [ElementValue(equals="Billing")]]


def test_a_single_recording_has_inputs_for_its_record_and_all_that_was_typed():
    steps = merged(add_note("Acme", "Call back"))
    assert inputs(steps) == ["customer", "note", "team"]
    assert [step.sample for step in steps] == ["Acme", "Call back", "Billing", ""]


def test_a_record_is_part_of_the_task_only_after_more_than_a_few_rehearsals():
    performances = [add_note("Acme", f"Note {number}") for number in range(5)]
    assert inputs(merged(*performances[:2])) == ["customer", "note"]
    steps = merged(*performances)
    assert (said(steps)[0], inputs(steps)) == ("Click “Edit” next to “Acme”.", ["note"])


def test_a_task_done_twice_in_a_row_begins_where_its_first_link_leads_somewhere():
    home, again = page("/", "Home", CUSTOMERS), saved("Acme")
    first, second = ([each, did("click", CUSTOMERS, each), *add_note("Acme", "A")] for each in (home, again))
    assert merged(second, first)[0].example.before == home
    assert merged(second, first)[0].success == merged(second)[0].success == [UrlMatches(pattern="/customers")]


def test_a_parameter_may_name_the_record():
    form = page("/index.php?tab=2&ticket_id=4312", "Printer", field("Note"))
    opens = merged([form, did("input", field("Note"), form, value="Done"), form])[0].binding.opens
    assert (opens.slot.label, opens.value_on(page("/index.php?ticket_id=7", "Laptop"))) == ("Ticket", "7")


def test_the_menu_is_about_no_record_wherever_it_is_used():
    menu = CUSTOMERS.replace(landmark="navigation")
    assert (
        merged([customer("Acme"), did("click", menu, customer("Acme")), saved("Acme")])[0].binding.page
        is None
    )


def test_switching_to_the_apps_tab_is_not_a_step_of_the_task():
    tab = [saved("Acme"), did("tab", None, customer("Globex"))]
    assert said(merged(tab + THRICE[0])) == said(merged(THRICE[0]))


def test_a_log_of_copies_from_a_sheet_has_its_row_as_the_record():
    def carry(row):
        sheet, form, box = (
            Screen(title="Sheet"),
            Screen(title="Form"),
            Element(tag="input", attrs={"name": "email"}),
        )
        copy = did("copy", Element(name=f"B{row}"), sheet, value=f"mail {row}")
        return [
            sheet,
            copy,
            form,
            *chain(*([did(kind, box, form, value=copy.value), form] for kind in ("paste", "input"))),
        ]

    steps = merged(carry(19), carry(24))
    assert (said(steps), inputs(steps)) == (
        ["Copy from “B” for {record}.", "Paste into “Email”."],
        ["record"],
    )


def test_fields_in_another_order_are_the_same_steps():
    swapped = add_note("Globex", "Paid")
    swapped[3], swapped[5] = swapped[5], swapped[3]
    assert said(merged(swapped, *THRICE[::2])) == said(merged(*THRICE[::2]))


def test_a_refused_attempt_and_a_stray_click_are_in_no_procedure():
    clumsy = add_note("Globex", "Paid")
    before, complaint = clumsy[4], control("alert", "Name a team.", invalid=True)
    refused = customer("Globex", "Paid", "", False, complaint)
    clumsy[5:5] = [
        did("click", control("button", "Zoom"), before),
        before,
        did("click", SAVE, before),
        refused,
    ]
    assert said(merged(clumsy, THRICE[0])) == said(merged(*THRICE[::2]))


EFFECTS = {"g": StepKind.LEADS_ON, "h": StepKind.LEADS_ON, "o": StepKind.CHANGES, "x": StepKind.NOTHING}
EFFECTS["m"] = StepKind.OPENS_A_MENU
EFFECTS |= dict.fromkeys("abc", StepKind.ENTERS) | dict.fromkeys("SE", StepKind.FINISHES)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        pytest.param("gaS gaE gaS", "gaS", id="Enter for Save is a variant, and Save stays required"),
        pytest.param("aS gaS haS gaS", "gaS", id="the way there is not optional"),
        pytest.param("aS aobS aS", "ao?b?S", id="an extra field comes with what opens it"),
        pytest.param("abS aS abS", "ab?S", id="a usual step that some leave out"),
        pytest.param("abS acS abS", "ac?b?S", id="one field does not stand in for another"),
        pytest.param("abS a abS", "abS", id="giving up makes nothing optional"),
        pytest.param("aS " * 20 + "abS", "aS", id="one in twenty is a slip"),
        pytest.param("gmaS gaS gmaS gaS", "gaS", id="a menu that half of them opened on the way"),
        pytest.param("mgaS gaS mgaS", "mgaS", id="a menu that was open already"),
        pytest.param("axS aS", "aS", id="a click with no effect"),
    ],
)
def test_the_outline(paths, expected):
    roles = assign_roles(paths.split(), EFFECTS)
    assert "".join(step + "?" * (role == "optional") for step, role in roles.items()) == expected


@given(st.lists(st.lists(st.sampled_from(sorted(EFFECTS)), min_size=1, unique=True), min_size=1))
def test_every_step_has_one_place_and_an_outline_invents_none(paths):
    steps = {step for path in paths for step in path}
    assert sorted(merge_paths(paths)) == sorted(steps)
    assert set() < set(assign_roles(paths, EFFECTS)) <= steps


@pytest.mark.parametrize("numbers", [[4312], [4312, 977, 5120]])
def test_a_value_read_on_one_screen_and_typed_on_another_is_a_variable(numbers):
    first, entry, _ = steps = merged(*map(refund, numbers))
    (capture,) = first.binding.captures
    assert (inputs(steps), entry.binding.enters) == ([], capture.slot)
    assert capture.value_on(refund(8)[0]) == "ORD-8"


def test_a_paste_is_of_what_was_copied_though_its_text_was_not_kept():
    text, source = control(None, None), page("/orders", "Orders")
    copied = [source, did("copy", text, source), refund_form()]
    copy, paste = merged(
        [*copied, did("paste", field("Reference"), refund_form(), value="X"), refund_form("X")]
    )
    assert paste.binding.enters == copy.binding.captures[0].slot


def test_a_value_that_is_typed_twice_is_one_input():
    steps = merged(add_note("Acme", "Sales", team="Sales"), add_note("Globex", "Legal", team="Legal"))
    assert inputs(steps) == ["customer", "note"]
    assert steps[2].binding.enters.key == "note"
    assert inputs(merged(add_note("Acme", "acme"), add_note("Globex", "globex"))) == ["customer", "note"]


def test_a_secret_is_an_input_with_no_example():
    password = control("textbox", "Password", attrs={"type": "password"}, filled=True)
    form = page("/login", "Sign in", password)
    (step,) = merged(*[[form, did("input", password, form, value="hunter2"), form]] * 2)
    assert (step.binding.enters.kind, step.sample, step.value) == ("secret", "", "")


def test_a_choice_that_varies_is_an_input_with_the_choices_that_were_seen():
    def choose(label):
        form = page("/plan", "Plan", control("combobox", "Plan", value=label))
        return [page("/plan", "Plan"), did("select", form.elements[1], form, value=label), form]

    (step,) = merged(choose("Gold"), choose("Basic"))
    assert (step.binding.enters.choices, step.success) == (["Basic", "Gold"], [ElementValue()])
    assert merged(choose("Gold"))[0].success == [ElementValue(equals="Gold")]


def ending_with(name, screen):
    return [*add_note(name, "A note", from_list=False)[:-1], screen]


def test_only_checks_that_held_every_time_are_kept():
    lucky = ending_with("Acme", page("/customers", "Customers", control("status", "Have you tried our app?")))
    assert TextShown(pattern="Have you tried our app") in merged(lucky)[-1].success
    assert merged(lucky, ending_with("Globex", saved("Globex")))[-1].success == [
        UrlMatches(pattern="/customers")
    ]


def test_checks_widen_to_what_the_performances_share():
    def queued(name, queue):
        return ending_with(
            name, page(f"/queues/{queue}", "Queue", control("status", f"Sent to {queue} for review"))
        )

    assert merged(queued("Acme", "north"), queued("Globex", "south"))[-1].success == [
        UrlMatches(pattern="/queues/*"),
        TextShown(pattern="Sent to * for review"),
    ]


def form_at(path, *names, links=()):
    return page(path, path, *map(field, names), SAVE, *(control("link", each, href=each) for each in links))


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (form_at("/customers/acme", "Name", "Plan"), form_at("/customers/globex", "Name", "Plan"), True),
        (form_at("/customers/acme", "Name", "Plan"), form_at("/customers/import", "File", "Format"), False),
        (form_at("/", "Name", "Plan", "Seats"), form_at("/", "From", "To", "Amount"), False),
        (form_at("/", "Name", "Plan"), form_at("/", "Name", "Plan", "Seats", "Region", "Notes"), True),
        (form_at("/new/tag", "A", "B"), form_at("/new/group", "A", "B", links=["/new/tag"]), False),
        (form_at("/customers/7", "Name", "Plan"), form_at("/customers/new", "Name", "Plan"), False),
    ],
)
def test_screens_are_the_same_when_their_structure_is(one, other, is_same):
    first = ScreenIndex()
    name = first.key_for(one)
    assert (ScreenIndex(first.discovered).key_for(other) == name) is is_same
