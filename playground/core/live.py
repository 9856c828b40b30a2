"""Pushing text to browsers through the channel layer."""

import asyncio
import json
from collections import deque
from typing import Any

from asgiref.sync import async_to_sync
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import BaseChannelLayer, get_channel_layer
from django.db import transaction

OUTBOX_CHARACTERS = 2 * 1024 * 1024

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_BEHIND = _encode({"behind": True})


def layer() -> BaseChannelLayer:
    found: BaseChannelLayer | None = get_channel_layer()
    assert found, "CHANNEL_LAYERS has no default layer"
    return found


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def push(**content: Any) -> dict[str, str]:
    """A layer message for browsers, serialised once however many receive it."""
    return {"type": "push", "text": _encode(content)}


def send_after_commit(group: str, message: dict[str, Any]) -> None:
    """For sync code. Whoever hears of a change then finds it in the database."""
    transaction.on_commit(lambda: async_to_sync(layer().group_send)(group, message), robust=True)


class LiveConsumer(AsyncWebsocketConsumer):
    """A socket that forwards pushes, and that no slow browser can make grow or hold up others.

    The stock consumer starts a task for each message and hops to one shared thread to dispatch it. This one has
    three tasks for its whole life: one reads the socket and two drain the layer. Whichever gets a push sends it at
    once, and if a slow browser holds that one up, the other goes on draining into a bounded outbox.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        self.channel_layer = layer()
        self.channel_name = await self.channel_layer.new_channel()
        self.joined: set[str] = set()
        self._outbox: deque[str] = deque()
        self._outbox_size = 0
        self._is_sending = self._is_open = False
        tasks = [asyncio.create_task(work) for work in (self._drain(), self._drain(), self._listen(receive))]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                # An OSError is the browser leaving in the middle of a send.
                if not isinstance(task.exception(), OSError):
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
            for group in list(self.joined):
                await self.leave(group)

    async def accept(self, *arguments: Any, **options: Any) -> None:
        """Joining a group can wait for Redis, so a push may have come already."""
        await super().accept(*arguments, **options)
        self._is_open = True
        await self._send_outbox()

    async def close(self, *arguments: Any, **options: Any) -> None:
        self._is_open = False
        await super().close(*arguments, **options)

    async def join(self, group: str) -> None:
        self.joined.add(group)
        await self.channel_layer.group_add(group, self.channel_name)

    async def leave(self, group: str) -> None:
        self.joined.discard(group)
        await self.channel_layer.group_discard(group, self.channel_name)

    async def reconnect(self, message: dict[str, str]) -> None:
        """The page comes back by itself, is let in only if it still may be, and catches up."""
        await self.close()

    async def post(self, message: dict[str, str]) -> None:
        if self._outbox_size > OUTBOX_CHARACTERS:
            # The browser has fallen behind. It will ask for snapshots when it has caught up.
            self._outbox.clear()
            self._outbox.append(_BEHIND)
            self._outbox_size = len(_BEHIND)
        self._outbox.append(message["text"])
        self._outbox_size += len(message["text"])
        await self._send_outbox()

    async def _send_outbox(self) -> None:
        if self._is_sending:
            return
        self._is_sending = True
        while self._outbox and self._is_open:
            text = self._outbox.popleft()
            self._outbox_size -= len(text)
            await self.base_send({"type": "websocket.send", "text": text})
        self._is_sending = False

    async def _listen(self, receive: Any) -> None:
        while (message := await receive())["type"] != "websocket.disconnect":
            await getattr(self, get_handler_name(message))(message)

    async def _drain(self) -> None:
        while True:
            message = await self.channel_layer.receive(self.channel_name)
            if message["type"] == "push":
                await self.post(message)
            else:
                await getattr(self, get_handler_name(message))(message)
