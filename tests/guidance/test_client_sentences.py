"""A client's English sentences reach each reader in their language, and an approval holds in any."""

import json

import pytest
from django.utils import translation

from automation.runner.driver import fingerprint_of_approval
from core.messages import Message, say
from core.protocol.autopilot import Approval
from core.protocol.messages import read_message
from core.screen.client_sentences import as_message
from core.screen.elements import Screen
from core.screen.events import Event
from core.screen.text_eraser import Eraser
from guidance.engine.observations import Performed
from infra.languages import words
from operations.services.erasure.messages import MessageEraser
from recorder.mining import wording
from tests.support.own_catalogs import add_catalog

NO_OPTION = "There is no option “{option}”."
DANISH = {
    NO_OPTION: "Valget »{option}« findes ikke.",
    "The browser was closed.": "Browseren blev lukket.",
    "Chrome lets no extension record on {scheme}:// pages": "Ingen optagelse på {scheme}://",
    "For “{name}”": "Til »{name}«",
}


@pytest.fixture(autouse=True)
def danish(settings, tmp_path):
    add_catalog(settings, tmp_path, "da", DANISH)
    with translation.override("da"):
        yield


def stored_result(reason, template, **values):
    sent = {"type": "run.result", "id": "1", "execution": "0" * 32, "act": "1", "outcome": "failed"}
    result = read_message(sent | {"reason": reason, "sentence": {"message": template, "values": values}})
    return Performed(act="1", outcome="failed", reason=result.reason_as_message).as_json()


def test_a_reason_is_translated_and_its_values_are_erased():
    stored = stored_result("There is no option “Globex”.", NO_OPTION, option="Globex", unused="hunter2")
    assert "hunter2" not in json.dumps(stored)
    assert words(Performed.read(stored).reason) == "Valget »Globex« findes ikke."
    erased = MessageEraser(["Globex", "option"]).document(stored)
    assert words(Performed.read(erased).reason) == "Valget »•••« findes ikke."
    assert words(as_message("The browser was closed.")) == "Browseren blev lukket."


@pytest.mark.parametrize(
    ("reason", "template"),
    [
        ("For “Globex”", "For “{option}”"),
        ("There is no option “•••”.", NO_OPTION),
        ("Odd", "{option.__class__}"),
    ],
)
def test_parts_that_are_unknown_or_say_more_than_the_reason_are_dropped(reason, template):
    assert stored_result(reason, template, option="Globex")["reason"] == reason
    sentence = {"message": template, "values": {"option": "Globex"}}
    assert Event.read({"type": "gap", "value": reason, "sentence": sentence}).sentence is None


def test_a_gaps_cause_is_translated_and_erased():
    sentence = {
        "message": "Chrome lets no extension record on {scheme}:// pages.",
        "values": {"scheme": "globex"},
    }
    value = "Chrome lets no extension record on globex:// pages."
    stored = Event.read({"type": "gap", "value": value, "sentence": sentence}).as_json()
    summary = wording.summary(Event.read(stored), Screen())
    assert f"({value[:-1]})" in summary
    assert "(Ingen optagelse på globex://)" in words(summary)
    assert "globex" not in json.dumps(Eraser(["globex"]).document(stored))


def test_an_approvals_fingerprint_is_the_same_for_a_runner_and_for_any_reader():
    asked = Approval(
        id="1", words=say("Click {control}.", control="Save"), details=[say("For “{name}”", name="A")]
    )
    stored = Approval.read(asked.as_json())
    assert isinstance(stored.details[0], Message)
    assert stored.as_json(words)["details"] == ["Til »A«"]
    with translation.override("en"):
        sent_to_a_runner = fingerprint_of_approval(Approval.read(stored.as_json(words)))
    assert fingerprint_of_approval(stored) == sent_to_a_runner
