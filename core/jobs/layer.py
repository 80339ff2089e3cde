import asyncio
from typing import Any

from channels.layers import InMemoryChannelLayer


class InProcessLayer(InMemoryChannelLayer):
    """Unlike the stock layer, it wakes the server's loop for a message sent from another thread."""

    loop: asyncio.AbstractEventLoop | None = None

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        sending = super().group_send(group, message)
        if self.loop is None or self.loop.is_closed() or self.loop is asyncio.get_running_loop():
            await sending
        else:
            asyncio.run_coroutine_threadsafe(sending, self.loop)
