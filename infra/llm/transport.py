import asyncio
from typing import Any

import openai
from django.conf import settings

from core.documents import read_json
from core.errors import Invalid
from infra.llm.answers import Failure, Outcome, Reply


def send(request: dict[str, Any], seconds: float) -> Reply:
    try:
        # The SDK's timeout is for each read, and a server that drips bytes would never meet it.
        body = asyncio.run(asyncio.wait_for(_post(request), seconds))
        return Reply.read(read_json(body))
    except TimeoutError:
        raise Failure(Outcome.TIMED_OUT, "No answer before the deadline.", final=True) from None
    except openai.RateLimitError as error:
        after = error.response.headers.get("retry-after", "")
        wait = float(after) if after.replace(".", "", 1).isdecimal() else None
        raise Failure(Outcome.RATE_LIMITED, "HTTP 429", wait=wait) from None
    except openai.APIStatusError as error:
        # Some servers reject response_format. Retry without it: the prompt has the schema too.
        simplified = error.status_code in (400, 422) and request.pop("response_format", None)
        final = error.status_code < 500 and not simplified
        raise Failure(Outcome.FAILED, f"HTTP {error.status_code}", final=final) from None
    except openai.APIError as error:
        raise Failure(Outcome.FAILED, error.message) from None
    except Invalid as fault:
        raise Failure(Outcome.FAILED, f"Not a chat completion. {fault}") from None


async def _post(request: dict[str, Any]) -> bytes:
    async with openai.AsyncOpenAI(
        api_key=settings.OPENAI_API_KEY or "none",  # Local servers need no key, but the SDK does.
        base_url=settings.OPENAI_BASE_URL or "https://api.openai.com/v1",
        max_retries=0,
        timeout=None,
    ) as client:
        response = await client.chat.completions.with_raw_response.create(**request)
        return bytes(await response.http_response.aread())
