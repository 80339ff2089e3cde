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
IMPORTS = ("/imports/", "/api/v1/imports/", "/procedures/import/", "/api/v1/procedures/import/")
IMPORT_REFUSAL = TooLarge(f"The file is larger than {limits.IMPORT_BYTES // limits.MB} MB.", field="body")


def limit_body(application: ASGI3Application) -> ASGI3Application:
    async def limited(scope: Any, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        is_import = scope["path"] in IMPORTS
        most, refusal = (limits.IMPORT_BYTES, IMPORT_REFUSAL) if is_import else (limits.BODY_BYTES, REFUSAL)
        received = 0

        async def counting() -> Any:
            nonlocal received
            message: Any = await receive()
            received += len(message.get("body", b""))
            if received <= most:
                return message
            await _refuse(send, refusal)
            return {"type": "http.disconnect"}

        await application(scope, counting, send)

    return limited


async def _refuse(send: Any, refusal: TooLarge) -> None:
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(body_of(refusal)).encode()})
