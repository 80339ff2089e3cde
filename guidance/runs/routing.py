from contextlib import suppress
from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from django.urls import path, re_path

from guidance.runs.consumers import CLOSE_BASE, ClientConsumer, WatchConsumer
from infra import outages
from infra.metrics import SOCKETS


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


routes: list[Any] = [
    # Any origin may open this one, an extension's included: it takes a token and never a cookie.
    path("ws/v1/client/", ClientConsumer.as_asgi()),
    path("ws/runs/<uuid:pk>/", AllowedHostsOriginValidator(AuthMiddlewareStack(WatchConsumer.as_asgi()))),
    re_path("", no_such_socket),  # type: ignore[arg-type]
]
_router = URLRouter(routes)


async def sockets(scope: Any, receive: Any, send: Any) -> None:
    """Route a socket, and close it in an outage. Its client reconnects and resends what was not answered."""
    try:
        with SOCKETS.track_inprogress():
            await _router(scope, receive, send)
    except outages.CAUSES as error:
        code = CLOSE_BASE + outages.report_outage(error).status
        with suppress(OSError, RuntimeError):
            await send({"type": "websocket.close", "code": code})
