import asyncio
from importlib import import_module
from typing import Any

from asgiref.typing import ASGI3Application


def with_mcp(application: ASGI3Application) -> ASGI3Application:
    async def route(scope: Any, receive: Any, send: Any) -> None:
        handler = application
        if scope["path"].rstrip("/") == "/mcp":
            # The package takes a second to import, and most servers never need it.
            handler = (await asyncio.to_thread(import_module, "portal.mcp.server")).serve
        await handler(scope, receive, send)

    return route
