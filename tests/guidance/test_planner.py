"""What the autopilot would do on one screen, and what keeps it from writing."""

from dataclasses import replace

import pytest

from core.conditions.types import ElementValue, PageChanged, TextShown, UrlMatches
from core.screen.bindings import Binding, Record, Slot
from core.screen.elements import Element
from guidance.engine.autopilot import record_guard, value_guard
from guidance.engine.autopilot.transitions import due_approval
from guidance.engine.autopilot_state import Pilot
from guidance.engine.observations import Performed, Pressed
from guidance.engine.perception import observe
from guidance.engine.screen_observation import Value
from guidance.engine.state import State
from guidance.engine.step_plans import StepPlan
from guidance.engine.transitions import advance
from tests.support.builders import APP, control, did, on, page
from tests.support.customers import SAVE, field, merged

DONE = page("/posts", "Posts", control("status", "Noted."))
CARDS = ("Ann Lee\n@ann\nHello", "Ann\n@annie\nLunch", "Bo\n@bo\nAsk @ann")


class PilotedRun:
    """The engine alone, with steps as they were mined."""

    def __init__(self, performances, **inputs):
        self.steps = [
            StepPlan(
                each.example.event.type,
                each.target,
                each.preconditions,
                each.success,
                [APP],
                is_optional=each.role == "optional",
                binding=each.binding,
            )
            for each in merged(*performances)
        ]
        values = [Value(key=key, value=value) for key, value in inputs.items()]
        self.state = State(specs=[each.spec for each in self.steps], values=values, pilot=Pilot())

    def plan_on(self, screen):
        self.screen, seen = screen, observe(self.state, self.steps, screen, screen)
        self.state = advance(self.state, seen)[0]
        return seen.order

    def leads_to(self, screen):
        """The act that was asked for is done. It answers with the next step's order."""
        if asked := due_approval(self.state):
            self.state, _ = advance(self.state, Pressed(button="approve", approval=asked.id))
        done = Performed(act=self.state.attempt.autopilot.act.id, outcome="done")
        self.state = advance(self.state, done)[0]
        self.state = advance(self.state, observe(self.state, self.steps, self.screen, screen))[0]
        return self.plan_on(screen)


def on_card(label, card):
    return Element(ref=f"{label} {card}", role="button", name=label, nearby=card)


def posts(*menu):
    return page(
        "/posts", "Posts", *(on_card(each, card) for card in CARDS for each in ("Like", "More")), *menu
    )


def with_menu(card):
    return posts(on_card("Mute", card), on_card("Report", card))


def using(label, card):
    if label in ("Like", "More"):
        return [posts(), did("click", on_card(label, card), posts()), DONE]
    return [*using("More", card)[:2], with_menu(card), did("click", on_card(label, card), posts()), DONE]


def moderating(**inputs):
    return PilotedRun(map(using, ("Mute", "Report", "Like"), CARDS), **inputs)


def test_a_cards_menu_is_opened_for_a_command_that_is_in_it():
    run = moderating(post="@ann", action="Report")
    assert run.plan_on(posts()).act.control.ref == f"More {CARDS[0]}"
    assert run.leads_to(with_menu(CARDS[0])).act.control.ref == f"Report {CARDS[0]}"


def test_naming_a_record_does_not_ask_for_its_optional_steps():
    run = moderating(post="Ann", action="Like")
    assert run.plan_on(posts()).is_needless
    assert run.plan_on(posts()).act.control.ref == f"Like {CARDS[1]}"


def test_a_command_is_not_used_on_a_card_that_has_only_a_part_of_the_name():
    order = PilotedRun([using("Like", card) for card in CARDS], post="Lee").plan_on(posts())
    assert (order.act, order.handover.kind) == (None, "doubt")


def test_an_input_that_names_a_button_has_it_pressed():
    buttons = [control("button", each) for each in ("Approve", "Reject", "Close")]
    screen = page("/posts", "Posts", *buttons)
    run = PilotedRun([[screen, did("click", each, screen), DONE] for each in buttons], action="x")
    assert run.plan_on(screen).act.control.name == "Close"


def opened(card):
    return page("/post", card.partition("\n")[0], SAVE)


def test_a_card_is_told_from_a_neighbour_whose_name_begins_alike():
    performances = [
        [*using("More", card)[:2], opened(card), did("click", SAVE, opened(card)), DONE] for card in CARDS
    ]
    run = PilotedRun(performances, post="Ann")
    run.plan_on(posts())
    assert run.leads_to(opened("Ann Lee")).handover.words == "This looks like “Ann Lee”, not “Ann”."
    assert run.plan_on(opened("Ann")).act.control.name == "Save"


def shipping(typed="", *offered):
    items = (Element(ref=each, tag="li", name=each, xpath="/ul[1]/li[1]") for each in offered)
    return page("/ship", "Ship", field("Country", typed), SAVE, *items)


def ship_to(typed, name):
    offered = shipping(typed, name)
    return [
        *(shipping(), did("input", field("Country"), shipping(), value=typed)),
        *(offered, did("click", offered.elements[-1], offered)),
        *(shipping(name), did("click", SAVE, shipping()), page("/shipped", "Shipped")),
    ]


def searching(country):
    run = PilotedRun([ship_to("Spa", "Spain"), ship_to("Per", "Peru")], country=country)
    assert run.plan_on(shipping()).act.value == "Mal"
    return run, run.leads_to(shipping("Mal", "Mali", "Malta"))


def test_a_name_with_a_star_is_typed_up_to_it_and_the_one_that_fits_is_saved():
    run, order = searching("Mal*ta")
    assert order.act.control.name == "Malta"
    assert run.leads_to(shipping("Mali")).handover.words == "This looks like “Mali”, not “Malta”."
    saving = run.plan_on(shipping("Malta"))
    assert (saving.act.control.name, saving.act.mentions) == ("Save", None)


def test_of_several_that_fit_a_star_none_is_chosen():
    _, order = searching("Mal*")
    assert (order.act, order.handover.kind) == (None, "doubt")


NOTE = StepPlan(
    "input",
    on(field("Note")),
    success=[ElementValue()],
    binding=Binding(enters=Slot(key="note", label="Note")),
)
SAVING = StepPlan("click", on(SAVE), success=[TextShown(pattern="Saved")])


def before_the_last(steps, **inputs):
    values = [Value(key=key, value=value) for key, value in inputs.items()]
    return State(specs=[each.spec for each in steps], values=values, outcomes=["verified"] * (len(steps) - 1))


def in_a_dialog(step):
    return replace(step, target=on(step.target.element.replace(name="Label", dialog="New label")))


@pytest.mark.parametrize(
    ("between", "is_compared"),
    [
        ([StepPlan("click", on(control("button", "Podgląd")), success=[PageChanged()])], True),
        ([StepPlan("select", on(control("combobox", "Kind")), value="Bug", access="write")], True),
        ([StepPlan("click", on(control("link", "More", href="/more")))], True),
        ([in_a_dialog(NOTE), in_a_dialog(SAVING)], True),
        ([SAVING], False),
    ],
    ids=["an unknown button", "a list that posts", "a link", "a dialog's own form", "its own Save"],
)
def test_a_field_is_compared_until_its_form_has_been_sent(between, is_compared):
    steps = [NOTE, *between, SAVING]
    screen = page("/note", "Note", field("Note", "Cafe"), SAVE)
    check = value_guard.compare_form(before_the_last(steps, note="Café"), steps, screen)
    assert check.doubt == ("“Note” is set to “Cafe”. That is not what was entered." if is_compared else None)


def test_a_masked_field_is_left_to_the_page_with_the_value_that_it_must_hold():
    steps, screen = [NOTE, SAVING], page("/note", "Note", field("Note", "Ask •••"), SAVE)
    check = value_guard.compare_form(before_the_last(steps, note="Ask a@b.example"), steps, screen)
    assert (check.doubt, [each.now.value for each in check.masked]) == (None, ["Ask a@b.example"])


def test_enter_that_has_left_the_suggestions_open_has_chosen_nobody():
    steps = [NOTE, StepPlan("key", NOTE.target, value="Enter", success=[PageChanged()]), SAVING]
    screen = page("/note", "Note", control("textbox", "Note", value="Bo", filled=True, expanded=True))
    check = value_guard.compare_form(before_the_last(steps, note="Bo"), steps, screen)
    assert check.doubt == "None of the suggestions for “Note” has been chosen."


def test_the_record_is_guarded_past_a_button_that_only_leads_to_its_form():
    record = Record(slot=Slot(key="name", label="Name"), by="label")
    link, other = (control("link", each, href="/people/1") for each in ("Ann", "Bo"))
    editing = StepPlan("click", on(control("button", "Edytuj")), success=[UrlMatches(pattern="/edit")])
    steps = [StepPlan("click", on(link), binding=Binding(record=record)), editing, NOTE, SAVING]
    found = record_guard.confirm_record(
        before_the_last(steps, name="Ann"), steps, SAVE, page("/edit", "Bo", other)
    )
    assert found.doubt == "This looks like “Bo”, not “Ann”."


def remove(number, **facts):
    return Element(ref=f"a.{number}", role="button", name="Usuń", xpath=f"/div[{number}]/button[1]", **facts)


@pytest.mark.parametrize(
    ("recorded", "own", "twin", "words"),
    [
        ({}, {}, {}, "only its position"),
        ({"attrs": {"id": "b2"}}, {"attrs": {"id": "b2"}}, {"attrs": {"id": "b1"}}, "only its position"),
        ({"row": "Ann Lee"}, {"row": "Ann Lee-Smith"}, {"row": "Bo"}, "in the row of “Ann Lee-Smith”"),
        ({"nearby": "Bo\nLunch"}, {"nearby": "Bo\nRent"}, {"nearby": "Bo\nHi"}, "belongs to “Bo Rent”"),
        ({"nearby": "Bill\n#1042"}, {"nearby": "Bill\n#1043"}, {"nearby": "Note"}, "belongs to “Bill #1043”"),
        ({"nearby": "Shed\n2 boxes"}, {"nearby": "Shed\n3 boxes"}, {"nearby": "Yard\n2 boxes"}, None),
        ({"attrs": {"id": "draft"}}, {"attrs": {"id": "draft"}}, {"attrs": {"id": "all"}}, None),
    ],
)
def test_a_control_that_writes_is_told_from_its_twin_by_more_than_its_position(recorded, own, twin, words):
    step, found = StepPlan("click", on(remove(2, **recorded))), remove(2, **own)
    doubt = record_guard.find_doubt(step, found, {}, page("/list", "List", remove(1, **twin), found))
    assert words in doubt if words else doubt is None
