import asyncio
import logging
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)


def broadcast(group: str, message: dict[str, Any], *, sender: str | None = None) -> None:
    """Send a message to a group of sockets. It only wakes them, so a failure is just logged.

    `sender` is the channel of a socket that knows of it already.
    """
    layer = get_channel_layer()
    if isinstance(layer, InProcessLayer) and layer.loop and not layer.loop.is_closed():
        if set(layer.groups.get(group, ())) - {sender}:
            asyncio.run_coroutine_threadsafe(layer.group_send(group, message), layer.loop)
        return
    try:
        async_to_sync(layer.group_send)(group, message)
    except (RedisError, OSError) as error:
        logger.warning("Could not notify the sockets of %s: %s", group, error)


class InProcessLayer(InMemoryChannelLayer):
    loop: asyncio.AbstractEventLoop | None = None
    """The server's event loop. A message sent on another loop would not wake its sockets."""

    def _clean_expired(self) -> None:
        """Skip the sweep of all sockets on each message. Ours drain their queues and leave groups."""
