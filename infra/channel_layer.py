import asyncio
import logging
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)


def broadcast(group: str, message: dict[str, Any]) -> None:
    """It only wakes sockets up, so nothing is lost with it."""
    layer = get_channel_layer()
    if isinstance(layer, InProcessLayer) and layer.loop and not layer.loop.is_closed():
        asyncio.run_coroutine_threadsafe(layer.group_send(group, message), layer.loop)
        return
    try:
        async_to_sync(layer.group_send)(group, message)
    except (RedisError, OSError) as error:
        logger.warning("Could not tell the sockets of %s: %s", group, error)


class InProcessLayer(InMemoryChannelLayer):
    loop: asyncio.AbstractEventLoop | None = None
    """The server's, on which the sockets wait. A message sent on any other would not wake them."""

    def _clean_expired(self) -> None:
        """The stock layer walks all sockets for each message. Ours read theirs, and leave their groups."""
