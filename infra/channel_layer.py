import asyncio
import logging
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)

# The web server's event loop, if this process has one. A message sent on another loop would need a
# connection to Redis of its own, or without Redis would not wake the sockets.
server_loop: asyncio.AbstractEventLoop | None = None


def broadcast(group: str, message: dict[str, Any], *, sender: str | None = None) -> None:
    """Send a message to a group of sockets. It only wakes them, so a failure is just logged.

    `sender` is the channel of a socket that knows of it already.
    """
    layer = get_channel_layer()
    if isinstance(layer, InProcessLayer) and not set(layer.groups.get(group, ())) - {sender}:
        return
    if server_loop and not server_loop.is_closed():
        asyncio.run_coroutine_threadsafe(_send(group, message), server_loop)
    else:
        async_to_sync(_send)(group, message)


async def _send(group: str, message: dict[str, Any]) -> None:
    try:
        await get_channel_layer().group_send(group, message)
    except (RedisError, OSError) as error:
        logger.warning("Could not notify the sockets of %s: %s", group, error)


class InProcessLayer(InMemoryChannelLayer):
    def _clean_expired(self) -> None:
        """Skip the sweep of all sockets on each message. Ours drain their queues and leave groups."""
