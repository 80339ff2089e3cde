"""Django spools a whole body before any middleware runs, so its size is capped out here."""

import json
from typing import Any

from asgiref.typing import ASGI3Application, ASGIReceiveCallable, ASGISendCallable

from core import limits
from core.api.errors import body_of
from core.errors import TooLarge

REFUSAL = TooLarge(
    f"The request is larger than {limits.BODY_BYTES // limits.MB} MB. "
    f"A screenshot in it may be {limits.IMAGE_BYTES // limits.MB} MB at most.",
    field="body",
)


def limit_body(application: ASGI3Application) -> ASGI3Application:
    async def limited(scope: Any, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        received = 0

        async def counting() -> Any:
            nonlocal received
            message: Any = await receive()
            received += len(message.get("body", b""))
            if received <= limits.BODY_BYTES:
                return message
            await _refuse(send)
            return {"type": "http.disconnect"}

        await application(scope, counting, send)

    return limited


async def _refuse(send: Any) -> None:
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": REFUSAL.status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(body_of(REFUSAL)).encode()})
