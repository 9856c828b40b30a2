"""The channel layer of a single process.

The one in channels sweeps every channel on each message and drops messages past a hundred. This one does neither:
whoever receives must drain its channel, and must leave its groups and close it when done.
"""

import asyncio
import secrets
from typing import Any

from channels.layers import BaseChannelLayer

Message = dict[str, Any]

# Its receiver may have missed messages, and must catch up from the database.
RECONNECT: Message = {"type": "reconnect"}


class LocalChannelLayer(BaseChannelLayer):
    """Use from the event loop only. Messages are shared, not copied, so receivers must not change them."""

    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[str, asyncio.Queue[Message]] = {}
        self._groups: dict[str, set[str]] = {}

    async def new_channel(self, prefix: str = "specific") -> str:
        channel = f"{prefix}.{secrets.token_hex(12)}"
        self._queues[channel] = asyncio.Queue()
        return channel

    async def send(self, channel: str, message: Message) -> None:
        if queue := self._queues.get(channel):
            queue.put_nowait(message)

    async def receive(self, channel: str) -> Message:
        try:
            return await self._queues[channel].get()
        except asyncio.CancelledError:
            # As in channels-redis, a receiver closes its channel by being cancelled.
            self._queues.pop(channel, None)
            raise

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, set())
        members.discard(channel)
        if not members:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        for channel in self._groups.get(group, ()):
            if queue := self._queues.get(channel):
                queue.put_nowait(message)
