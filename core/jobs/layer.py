import asyncio
import logging
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import InMemoryChannelLayer, get_channel_layer
from redis import RedisError

logger = logging.getLogger(__name__)


def tell(group: str, message: dict[str, Any]) -> None:
    """It only wakes sockets up, so nothing is lost with it."""
    try:
        async_to_sync(get_channel_layer().group_send)(group, message)
    except (RedisError, OSError) as error:
        logger.warning("Could not tell the sockets of %s: %s", group, error)


class InProcessLayer(InMemoryChannelLayer):
    """Unlike the stock layer, it wakes the server's loop for a message sent from another thread."""

    loop: asyncio.AbstractEventLoop | None = None

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        sending = super().group_send(group, message)
        if self.loop is None or self.loop.is_closed() or self.loop is asyncio.get_running_loop():
            await sending
        else:
            asyncio.run_coroutine_threadsafe(sending, self.loop)
