"""Generated sentences stay messages, so that each reader can get them in their language."""

from itertools import product
from typing import get_args

from core.messages import Message
from core.screen.effects import NativeDialog
from core.screen.elements import Screen
from core.screen.events import EventType
from recorder.mining import wording
from recorder.mining.clauses import CLAUSES
from tests.support.builders import control, did, on, page

BOARD = page("/board", "Board")


def test_every_action_can_be_followed_by_a_dialog_in_any_language():
    switches = [control("switch", "Alerts", checked=each) for each in (True, False)]
    elements = [None, *switches, *(control(role, "Size") for role in ("button", "radio", "slider"))]
    elements.append(control("button", "Attach").replace(tag="button"))
    screens = [BOARD, Screen(), Screen(app="Notes")]
    dialog, found = NativeDialog(message="Sure?", accepted=True), set()
    for kind, element, screen, value, destination in product(
        get_args(EventType), elements, screens, [None, "", "false"], [None, on(switches[0])]
    ):
        event = did(kind, element, screen, value=value, destination=destination, native_dialog=dialog)
        found.add(wording.summary(event, screen).values["action"].template)
    assert found == {each.template for each in CLAUSES}


def test_only_the_events_own_control_has_a_value_named_label():
    event = did("drag", control("button", "Card"), BOARD, destination=on(control("list", "Done")))
    sentence = wording.summary(event, BOARD)
    assert sentence == "Drag “Card” to “Done”."
    assert sentence.values["control"].values == {"label": "Card"}
    assert sentence.values["destination"].values == {"name": "Done"}
    assert not isinstance(sentence.values["control"].values["label"], Message)
