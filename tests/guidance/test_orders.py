"""What the autopilot would do on one screen, where an input says whose control to use."""

from core.screen.elements import Element
from guidance.engine.observations import Performed, Pressed
from guidance.engine.perception import observe
from guidance.engine.pilot import Pilot
from guidance.engine.piloting.flight import approval_of
from guidance.engine.plans import StepPlan
from guidance.engine.rules import advance
from guidance.engine.state import State, Value
from tests.support.builders import APP, control, did, page
from tests.support.customers import SAVE, field, merged

DONE = page("/posts", "Posts", control("status", "Noted."))
CARDS = ("Ann Lee\n@ann\nHello", "Ann\n@annie\nLunch", "Bo\n@bo\nAsk @ann")


class Flight:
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
        self.state = State(rules=[each.rule for each in self.steps], values=values, pilot=Pilot())

    def order_on(self, screen):
        self.screen, seen = screen, observe(self.state, self.steps, screen, screen)
        self.state = advance(self.state, seen)[0]
        return seen.order

    def leads_to(self, screen):
        """The act that was asked for is done. It answers with the next step's order."""
        if asked := approval_of(self.state):
            self.state, _ = advance(self.state, Pressed(button="approve", approval=asked.id))
        done = Performed(act=self.state.attempt.effort.act.id, outcome="done")
        self.state = advance(self.state, done)[0]
        self.state = advance(self.state, observe(self.state, self.steps, self.screen, screen))[0]
        return self.order_on(screen)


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
    return Flight(map(using, ("Mute", "Report", "Like"), CARDS), **inputs)


def test_a_cards_menu_is_opened_for_a_command_that_is_in_it():
    flight = moderating(post="@ann", action="Report")
    assert flight.order_on(posts()).act.control.ref == f"More {CARDS[0]}"
    assert flight.leads_to(with_menu(CARDS[0])).act.control.ref == f"Report {CARDS[0]}"


def test_naming_a_record_does_not_ask_for_its_optional_steps():
    flight = moderating(post="Ann", action="Like")
    assert flight.order_on(posts()).is_needless
    assert flight.order_on(posts()).act.control.ref == f"Like {CARDS[1]}"


def test_a_command_is_not_used_on_a_card_that_has_only_a_part_of_the_name():
    order = Flight([using("Like", card) for card in CARDS], post="Lee").order_on(posts())
    assert (order.act, order.handover.kind) == (None, "doubt")


def test_an_input_that_names_a_button_has_it_pressed():
    buttons = [control("button", each) for each in ("Approve", "Reject", "Close")]
    screen = page("/posts", "Posts", *buttons)
    flight = Flight([[screen, did("click", each, screen), DONE] for each in buttons], action="x")
    assert flight.order_on(screen).act.control.name == "Close"


def opened(card):
    return page("/post", card.partition("\n")[0], SAVE)


def test_a_card_is_told_from_a_neighbour_whose_name_begins_alike():
    performances = [
        [*using("More", card)[:2], opened(card), did("click", SAVE, opened(card)), DONE] for card in CARDS
    ]
    flight = Flight(performances, post="Ann")
    flight.order_on(posts())
    assert flight.leads_to(opened("Ann Lee")).handover.words == "This looks like “Ann Lee”, not “Ann”."
    assert flight.order_on(opened("Ann")).act.control.name == "Save"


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
    flight = Flight([ship_to("Spa", "Spain"), ship_to("Per", "Peru")], country=country)
    assert flight.order_on(shipping()).act.value == "Mal"
    return flight, flight.leads_to(shipping("Mal", "Mali", "Malta"))


def test_a_name_with_a_star_is_typed_up_to_it_and_the_one_that_fits_is_saved():
    flight, order = searching("Mal*ta")
    assert order.act.control.name == "Malta"
    assert flight.leads_to(shipping("Mali")).handover.words == "This looks like “Mali”, not “Malta”."
    saving = flight.order_on(shipping("Malta"))
    assert (saving.act.control.name, saving.act.mentions) == ("Save", None)


def test_of_several_that_fit_a_star_none_is_chosen():
    _, order = searching("Mal*")
    assert (order.act, order.handover.kind) == (None, "doubt")
