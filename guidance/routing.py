from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from django.urls import path, re_path

from guidance.consumers import ClientConsumer, WatchConsumer


async def no_such_socket(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


routes: list[Any] = [
    # Any origin may open this one, an extension's included: it takes a token and never a cookie.
    path("ws/v1/client/", ClientConsumer.as_asgi()),
    path("ws/runs/<uuid:pk>/", AllowedHostsOriginValidator(AuthMiddlewareStack(WatchConsumer.as_asgi()))),
    re_path("", no_such_socket),  # type: ignore[arg-type]
]
sockets = URLRouter(routes)
