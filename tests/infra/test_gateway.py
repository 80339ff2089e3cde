import json
from html import escape

import pytest

from core.documents import Document
from infra.llm.answers import strict_schema
from infra.llm.gateway import Question, ask
from infra.llm.models import ModelCall
from operations.management.commands import doctor
from tests.support.builders import image
from tests.support.model import completion
from tests.support.processes import free_port


class Colour(Document):
    name: str


RED = json.dumps({"name": "red"})


@pytest.fixture
def asking(owner, model):
    def asked(*answers, seconds=30, **options):
        replies = iter(answers)
        model.behave = lambda request: next(replies)() if callable(answers[0]) else next(replies)
        question = Question("colour", "Name the colour.", {"of": "fire"}, Colour, **options)
        answer = ask(owner.member.team_id, question, seconds=seconds)
        return answer and answer.name

    return asked


def outcomes():
    return list(ModelCall.objects.order_by("created_at").values_list("outcome", flat=True))


@pytest.mark.parametrize(
    "content",
    [
        RED,
        f"```json\n{RED}\n```",
        f"Sure!\n```\n{RED}\n```\nEnjoy {{it}}.",
        f"<think>{{no}}</think>{RED}",
        f'Maybe {{"name": "blue"}}?\n</think>\n{RED}',
    ],
)
def test_json_is_found_in_its_wrapping(asking, content):
    assert asking(content) == "red"


def test_tokens_are_recorded_for_wasted_answers_too(asking, model):
    assert asking('{"name": 7}', RED) == "red"
    assert outcomes() == ["invalid", "accepted"]
    assert list(ModelCall.objects.values_list("prompt_tokens", "completion_tokens")) == [(100, 20)] * 2
    assert "name" in model.requests[1]["messages"][-1]["content"]


def test_the_key_the_model_and_an_image_are_sent(asking, model, settings):
    settings.OPENAI_MODEL = "local-one"
    asking(RED, jpeg_images=[image(format="JPEG")])
    (request,) = model.requests
    assert (request["authorization"], request["model"]) == ("Bearer test-key", "local-one")
    assert request["messages"][1]["content"][1]["image_url"]["url"].startswith("data:image/jpeg;base64,")


def test_a_429_is_retried(asking):
    assert asking((429, {"Retry-After": "0"}, {}), RED) == "red"
    assert outcomes() == ["rate_limited", "accepted"]


def test_a_wait_beyond_the_deadline_is_not_begun(asking, model):
    assert asking((429, {"Retry-After": "3600"}, {}), RED) is None
    assert len(model.requests) == 1


def test_a_silent_server_is_left_at_the_deadline(asking, model):
    assert asking(model.closing.wait, seconds=0.5) is None
    assert outcomes() == ["timed_out"]


def test_a_server_without_schemas_is_asked_again_without(asking, model):
    assert asking((400, {}, {}), RED) == "red"
    assert ["response_format" in request for request in model.requests] == [True, False]


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        ((401, {}, {}), 1),
        ((200, {}, completion(None, refusal="No.")), 1),
        ((200, {}, completion(RED, "length")), 3),
        ((200, {}, {"choices": []}), 3),
        ((500, {}, {}), 3),
        ((200, {}, completion(RED, "content_filter")), 1),
        ((400, {}, {"error": {"code": "content_filter", "message": "The prompt was filtered."}}), 1),
        ((429, {}, {"error": {"code": "insufficient_quota", "message": "Check your plan."}}), 1),
        ((429, {"retry-after-ms": "3600000", "retry-after": "0"}, {}), 1),
        ((200, {}, completion(f"<think>It may be {RED}")), 3),
    ],
)
def test_a_failure_is_no_answer(asking, model, reply, attempts):
    assert asking(*[reply] * 3) is None
    assert len(model.requests) == attempts


def test_with_no_model_nothing_is_asked(asking, model, settings):
    settings.OPENAI_BASE_URL = settings.OPENAI_API_KEY = ""
    assert asking(RED) is None
    assert model.requests == []


def test_a_field_that_may_be_null_keeps_its_types_in_the_schema():
    class Paint(Document):
        colour: Colour | None = None

    colour = {"type": "object", "properties": {"name": {"type": "string"}}}
    colour |= {"required": ["name"], "additionalProperties": False}
    assert strict_schema(Paint)["properties"]["colour"] == {"anyOf": [colour, {"type": "null"}]}


def test_reasoning_that_is_counted_only_in_the_total_is_recorded(asking):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 900}
    assert asking((200, {}, completion(RED) | {"usage": usage})) == "red"
    assert ModelCall.objects.get().completion_tokens == 800


def test_each_answer_has_a_limit_under_the_name_that_the_server_takes(asking, model):
    said = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
    )
    assert (asking((400, {}, {"error": {"message": said}}), RED), asking(RED)) == ("red", "red")
    limits = [{name: each for name, each in sent.items() if "max_" in name} for sent in model.requests]
    assert limits == [{"max_tokens": 4007}, *[{"max_completion_tokens": 4007}] * 2]
    assert "response_format" in model.requests[1]


@pytest.mark.parametrize(
    ("words", "read", "answer"),
    [(3000, [1000], None), (2000, [2048, 2048], None), (2000, [2048, 2055], "red"), (2000, [2300], "red")],
)
def test_an_answer_to_a_prompt_that_the_server_has_cut_is_not_used(owner, model, words, read, answer):
    counts = iter(read)
    model.behave = lambda request: (200, {}, completion(RED) | {"usage": {"prompt_tokens": next(counts)}})
    given = ask(owner.member.team_id, Question("colour", "Name the colour.", "fire " * words, Colour))
    assert (given and given.name, len(model.requests)) == (answer, len(read))
    assert ("larger context" in owner.portal.get("/settings/").text) == (answer is None)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('{"word": "ready"}', "answers"),
        ((401, {}, {"error": {"message": "Incorrect API key provided: test-key."}}), "API key provided: …"),
        ((404, {}, {"error": {"message": "model <b>nope</b> not found"}}), "HTTP 404: model <b>nope</b> not"),
        ((200, {}, b"<html>A login page</html>"), "Not a chat completion"),
        (None, "Connect call failed"),
    ],
)
def test_doctor_and_the_settings_page_make_a_call_and_show_the_providers_error(
    owner, model, settings, reply, shown
):
    model.behave = lambda request: reply
    if reply is None:
        settings.OPENAI_BASE_URL = f"http://127.0.0.1:{free_port()}/v1"
    verdict, detail = doctor._diagnose_model()
    assert (verdict, shown in detail) == (doctor.OK if shown == "answers" else doctor.BROKEN, True), detail
    assert escape(shown) in owner.portal.post("/settings/model/test/").text
