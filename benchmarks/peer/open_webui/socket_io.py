"""The Socket.IO connection of one Open WebUI page."""

import asyncio
import json
import time
from dataclasses import dataclass
from typing import Any

import aiohttp

from benchmarks.driver.watching import PATIENCE_SECONDS

PING, PONG, CONNECT, EVENT, ANSWER = "2", "3", "40", "42", "43"


@dataclass(frozen=True)
class Event:
    arrived_at: float
    size: int
    message_id: str | None
    type: str
    data: Any


class PageSocket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    async def sign_in(self, token: str) -> str:
        """Returns the session's id."""
        await self._next("0")
        await self._socket.send_str(CONNECT + json.dumps({"token": token}))
        session: str = json.loads(await self._next(CONNECT))["sid"]
        await self.call("user-join", {"auth": {"token": token}})
        return session

    async def emit(self, name: str, data: object) -> None:
        await self._socket.send_str(EVENT + json.dumps([name, data]))

    async def call(self, name: str, data: object) -> None:
        """Emit, and wait until the server has dealt with it."""
        await self._socket.send_str(f"{EVENT}1{json.dumps([name, data])}")
        await self._next(ANSWER)

    async def next_event(self) -> Event:
        while True:
            text = await self._next(EVENT)
            arrived_at = time.time()
            if (found := json.loads(text))[0] == "events":
                inner = found[1]["data"]
                return Event(
                    arrived_at, len(text.encode()), found[1].get("message_id"), inner["type"], inner.get("data")
                )

    async def _next(self, kind: str) -> str:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (text := await self._socket.receive_str()).startswith(kind):
                if text == PING:
                    await self._socket.send_str(PONG)
        return text.removeprefix(kind)
