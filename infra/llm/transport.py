"""Sends one request to the model's server, and says what a failure means for the next attempt."""

import asyncio
from contextlib import suppress
from typing import Any

import openai
from django.conf import settings

from core import limits
from core.documents import read_json, storable_text
from core.errors import Invalid
from core.language.text import shorten
from infra.llm.answers import Failure, Outcome, Reply

OPENAI = "https://api.openai.com/v1"
# Ollama takes only the first name for an answer's limit, and OpenAI's reasoning models only the second.
OLD_LIMIT, NEW_LIMIT = "max_tokens", "max_completion_tokens"
# For each server and model, the name that it has asked for in this process.
_limit_names: dict[tuple[str, str], str] = {}


def send(request: dict[str, Any], seconds: float) -> Reply:
    """Return the reply. A failure may amend the request, for the next attempt."""
    try:
        # The SDK's timeout is for each read, and a server that drips bytes would never meet it.
        body = asyncio.run(asyncio.wait_for(_post(request), seconds))
        return Reply.read(read_json(body))
    except TimeoutError:
        raise Failure(Outcome.TIMED_OUT, "No answer before the deadline.", final=True) from None
    except openai.APIStatusError as error:
        raise _failure_from(error, request) from None
    except openai.APIError as error:
        raise Failure(Outcome.FAILED, error.message, said=_without_key(_root_cause(error))) from None
    except Invalid as fault:
        raise Failure(Outcome.FAILED, f"Not a chat completion. {fault}") from None


def _failure_from(error: openai.APIStatusError, request: dict[str, Any]) -> Failure:
    status, body = error.status_code, error.body
    said = str(body.get("message") or body if isinstance(body, dict) else body or "")
    failure = Failure(
        Outcome.FAILED, f"HTTP {status}", wait=_wait(error.response.headers), said=_without_key(said)
    )
    if status == 429:
        failure.outcome, failure.final = Outcome.RATE_LIMITED, error.code == "insufficient_quota"
    elif error.code == "content_filter":
        failure.outcome, failure.final = Outcome.REFUSED, True
    elif status in (400, 422):
        failure.final, failure.wait = not _simplify(request, said), 0
    else:
        failure.final = status < 500 and status != 408
    return failure


def _simplify(request: dict[str, Any], said: str) -> bool:
    """Change what the server objects to, and return whether there was something to change."""
    if _limit_name() == OLD_LIMIT and NEW_LIMIT in said and "support" in said:
        _limit_names[_server(), settings.OPENAI_MODEL] = NEW_LIMIT
    elif _limit_name() in said and request[OLD_LIMIT] > limits.SMALLEST_ANSWER_TOKENS:
        request[OLD_LIMIT] = limits.SMALLEST_ANSWER_TOKENS  # It does not fit the model's context.
    else:
        return bool(request.pop("response_format", None))  # The prompt has the schema too.
    return True


def _wait(headers: Any) -> float | None:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if (wait := float(headers.get(name, "")) * seconds) >= 0:
                return wait
    return None


def _root_cause(error: BaseException) -> str:
    cause = error.__cause__ or error.__context__
    return (cause and _root_cause(cause)) or str(error)


def _without_key(text: str) -> str:
    return shorten(storable_text(text.replace(settings.OPENAI_API_KEY or "\0", "…")), 500)


def _server() -> str:
    return str(settings.OPENAI_BASE_URL or OPENAI)


def _limit_name() -> str:
    return _limit_names.get(
        (_server(), settings.OPENAI_MODEL), NEW_LIMIT if _server() == OPENAI else OLD_LIMIT
    )


async def _post(request: dict[str, Any]) -> bytes:
    sent = {_limit_name() if name == OLD_LIMIT else name: each for name, each in request.items()}
    async with openai.AsyncOpenAI(
        api_key=settings.OPENAI_API_KEY or "none",  # Local servers need no key, but the SDK does.
        base_url=_server(),
        max_retries=0,
        timeout=None,
    ) as client:
        response = await client.chat.completions.with_raw_response.create(**sent)
        return bytes(await response.http_response.aread())
