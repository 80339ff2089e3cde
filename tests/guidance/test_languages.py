"""A run stores messages, and each reader gets them in their own language."""

import asyncio
import json
import subprocess

import pytest
from django.utils import translation

from core.language.sentences import includes
from core.messages import from_json, say, sentences
from core.protocol.messages import read_message
from core.screen.text_eraser import Eraser
from guidance.advisers.readers import for_reader
from guidance.engine.state import Attempt
from guidance.engine.writes import LOOK_FIRST
from guidance.runs.api import LogEntrySerializer
from guidance.runs.consumers import ClientConsumer
from guidance.runs.models import Execution
from guidance.runs.services.replay import first_difference, in_english
from infra.llm.gateway import Question
from teams.services.tokens import create_token
from tests.support.builders import create_ticket, tickets
from tests.support.runs import Run

HINT = "That was “Reports”. Use the highlighted one."
# Stepmark ships neither language, so no other test has loaded their catalogs.
CATALOGS = {
    "nl": {"That was “{label}”.": "Dat was ‘{label}’.", "Use the highlighted one.": "Neem de gemarkeerde."},
    "sv": {"That was “{label}”.": "Det var ”{label}”.", "Use the highlighted one.": "Ta den markerade."},
}


@pytest.fixture
def catalogs(settings, tmp_path):
    for code, entries in CATALOGS.items():
        (folder := tmp_path / code / "LC_MESSAGES").mkdir(parents=True)
        pairs = {"": r"Content-Type: text/plain; charset=UTF-8\n"} | entries
        source = "".join(f'msgid "{english}"\nmsgstr "{own}"\n' for english, own in pairs.items())
        subprocess.run(["msgfmt", "-o", folder / "django.mo", "-"], input=source.encode(), check=True)
    settings.LOCALE_PATHS, settings.LANGUAGES = [tmp_path], [(code, code) for code in ("en", *CATALOGS)]


@pytest.fixture
def execution(editor):
    run = Run(editor, editor.publish(editor.draft(create_ticket())))
    run.sees(tickets())
    assert run.does("Reports").hint == HINT
    return Execution.objects.get(pk=run.execution.pk)


def hint_on_a_socket(person, execution, header, query=""):
    consumer, sent = ClientConsumer(), []

    async def send(event):
        sent.append(event.get("text"))

    consumer.scope = {"headers": [(b"accept-language", header.encode())], "query_string": query.encode()}
    consumer.base_send, consumer.token = send, create_token(person.member, "Laptop")
    asyncio.run(consumer.connect())
    view = consumer._handle(read_message({"type": "run.resume", "id": "1", "execution": execution.pk}))
    asyncio.run(consumer._send(view))
    return json.loads(sent[-1])["step"]["hint"]


def test_the_log_and_the_state_hold_a_message_and_not_its_english(execution):
    for stored in (execution.snapshot["attempt"], execution.log.last().commands[-1]):
        assert stored["hint"]["values"]["first"] == {
            "message": "That was “{label}”.",
            "values": {"label": "Reports"},
        }
    everything = [execution.snapshot, *execution.log.values_list("observation", "commands")]
    assert not any(each in json.dumps(everything, ensure_ascii=False) for each in ("was “Rep", "Found “"))
    assert first_difference(execution) is None


def test_one_run_gives_each_reader_their_own_language(catalogs, editor, execution):
    assert hint_on_a_socket(editor, execution, "nl") == "Dat was ‘Reports’. Neem de gemarkeerde."
    assert hint_on_a_socket(editor, execution, "sv-SE,nl") == "Det var ”Reports”. Ta den markerade."


def test_a_persons_choice_comes_first_and_a_program_gets_english(catalogs, editor, execution):
    editor.member.user.language = "sv"
    editor.member.user.save()
    assert hint_on_a_socket(editor, execution, "nl").startswith("Det var")
    assert hint_on_a_socket(editor, execution, "") == HINT
    assert hint_on_a_socket(editor, execution, "nl", "language=en") == HINT
    Execution.objects.update(starter=Execution.Starter.RUN)
    assert hint_on_a_socket(editor, execution, "nl") == HINT


def test_the_apis_log_is_english(catalogs, execution):
    with translation.override("nl"):
        assert LogEntrySerializer(execution.log.last()).data["commands"][-1]["hint"] == HINT


def test_a_log_in_plain_english_replays(execution):
    for entry in execution.log.all():
        entry.observation, entry.commands = in_english(entry.observation), in_english(entry.commands)
        entry.save()
    execution.snapshot = in_english(execution.snapshot)
    assert first_difference(execution) is None


def test_an_apps_answer_that_looks_like_a_message_is_left_alone():
    effect = {"shape": {"message": "string"}}
    assert in_english(effect) == effect


def test_erasing_changes_a_messages_values_and_not_its_template(execution):
    hint = Eraser(["Reports", "highlighted"]).document(execution.snapshot)["attempt"]["hint"]
    assert from_json(hint) == "That was “•••”. Use the highlighted one."


def test_a_sentence_is_found_by_its_template_and_not_by_a_pages_words():
    cause = say("The page says: {text}", text="No")
    assert includes(sentences(cause, LOOK_FIRST), LOOK_FIRST)
    assert not includes(say("The page says: {text}", text=f"No. {LOOK_FIRST}"), LOOK_FIRST)


def test_a_model_is_told_the_readers_language(catalogs, editor):
    editor.member.user.language = "nl"
    question = for_reader(Question("advise_guidance", "Help.", {}, Attempt), editor.member.user)
    assert "“nl”" in question.instructions
