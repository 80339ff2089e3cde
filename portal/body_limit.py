"""ASGI middleware that limits a request's body. Django spools all of it before its own middleware runs."""

import io
import json
from typing import Any

from asgiref.sync import sync_to_async
from asgiref.typing import ASGI3Application, ASGIReceiveCallable, ASGISendCallable
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.db import connections
from django.utils import translation

from core import limits
from core.errors import Refusal, TooLarge, Unauthorized
from core.messages import say
from infra import outages
from infra.api.errors import error_body
from teams.languages import language_for
from teams.services.tokens import bearer_token, is_valid_token

TOO_LARGE = say(
    "The request is larger than {size} MB. A screenshot in it may be {image_size} MB at most.",
    size=limits.BODY_BYTES // limits.MB,
    image_size=limits.IMAGE_BYTES // limits.MB,
)
FILE_LIMITS = {"imports/": limits.IMPORT_BYTES, "procedures/import/": limits.GUIDES_BYTES}


def limit_body(application: ASGI3Application) -> ASGI3Application:
    async def limited(scope: Any, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        request, received = ASGIRequest(scope, io.BytesIO()), 0
        languages = request.headers.get("Accept-Language", "")
        try:
            most, refusal = await _limit_for(request)
        except Refusal as early:
            return await refuse(send, early, languages)

        async def counting_receive() -> Any:
            nonlocal received
            message: Any = await receive()
            received += len(message.get("body", b""))
            if received <= most:
                return message
            await refuse(send, refusal, languages)
            return {"type": "http.disconnect"}

        return await application(scope, counting_receive, send)

    return limited


async def _limit_for(request: ASGIRequest) -> tuple[int, Refusal]:
    """Return the most bytes to read, and the refusal beyond that. Raise it if the declared size is over."""
    most = FILE_LIMITS.get(request.path.removeprefix("/api/v1").lstrip("/"), limits.BODY_BYTES)
    message = say("The file is larger than {size} MB.", size=most // limits.MB)
    refusal: Refusal = TooLarge(message if most > limits.BODY_BYTES else TOO_LARGE, field="body")
    length = int(request.headers.get("Content-Length") or 0)
    if length > most:
        raise refusal
    is_large = length > limits.ANONYMOUS_BODY_BYTES or "Transfer-Encoding" in request.headers
    if is_large and not await sync_to_async(_is_authenticated, thread_sensitive=False)(request):
        most, refusal = limits.ANONYMOUS_BODY_BYTES, Unauthorized(say("Send a valid token, or sign in."))
        if length:
            raise refusal
    return most, refusal


def _is_authenticated(request: ASGIRequest) -> bool:
    try:
        if token := bearer_token(request.headers.get("Authorization", "")):
            return is_valid_token(token)
        return SESSION_KEY in SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    except outages.CAUSES as error:
        raise outages.report_outage(error) from None
    finally:
        connections.close_all()


async def refuse(send: Any, refusal: Refusal, accept_language: str = "") -> None:
    with translation.override(language_for(None, accept_language)):
        body = json.dumps(error_body(refusal)).encode()
    headers = [(b"content-type", b"application/json")]
    headers += [(b"www-authenticate", b"Bearer")] * isinstance(refusal, Unauthorized)
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
