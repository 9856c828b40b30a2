"""A socket on which a page watches replies. The browser sends `watch`, `leave` and `ping`; commands are POSTs."""

import json
import time
from typing import Any

from channels.db import database_sync_to_async

from playground.core import limits
from playground.core.live import LiveConsumer, push
from playground.gemini.json_types import JsonObject, as_object
from playground.runs.audiences import Audience
from playground.runs.broadcast import audience_group
from playground.runs.leases import worker_group
from playground.runs.models import Run
from playground.runs.service import ask_for_snapshot
from playground.runs.transcript import stored_reply

BAD_MESSAGE = 4400
TOO_MANY_MESSAGES = 4429


class WatchingConsumer(LiveConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._watched: dict[int, str] = {}
        self._messages = 0
        self._counted_since = time.monotonic()

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        """The run, if this socket may watch it, and as whom. It is called on a thread, and may query."""
        raise NotImplementedError

    async def receive_other(self, message: JsonObject) -> None:
        await self.close(BAD_MESSAGE)

    async def websocket_receive(self, message: dict[str, Any]) -> None:
        """Past the limit the socket is closed, and whatever else has come on it is dropped."""
        most, seconds = limits.SOCKET_MESSAGES, limits.SOCKET_MESSAGES_SECONDS
        if self._messages <= most and time.monotonic() - self._counted_since > seconds:
            self._messages, self._counted_since = 0, time.monotonic()
        self._messages += 1
        if self._messages <= most:
            await super().websocket_receive(message)
        elif self._messages == most + 1:
            await self.close(TOO_MANY_MESSAGES, f"Send at most {most:,} messages in {seconds} seconds.")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = as_object(json.loads(text_data or ""))
        except (ValueError, RecursionError):
            message = {}
        match message:
            case {"watch": int(run_id)}:
                if 0 < run_id < 2**63 and len(self._watched) <= limits.RUNS_AT_ONCE_PER_USER:
                    await self.watch(run_id)
                else:
                    await self.close(BAD_MESSAGE)
            case {"leave": int(run_id)}:
                if group := self._watched.pop(run_id, None):
                    await self.leave(group)
            case {"ping": _}:
                await self.post(push(pong=True))
            case _:
                await self.receive_other(message)

    async def run_ended(self, message: dict[str, Any]) -> None:
        await self._send_stored(message["run"])

    async def access_changed(self, message: dict[str, Any]) -> None:
        """The page reconnects, and is let in again only if it still may be."""
        await self.close()

    async def watch(self, run_id: int) -> None:
        found = await database_sync_to_async(self.find_run, thread_sensitive=False)(run_id)
        if found and found[0].is_running:
            await self.follow(run_id, found[0].worker, found[1])
        else:
            await self._send_stored(run_id)

    async def follow(self, run_id: int, worker: str, audience: Audience) -> None:
        """Send a running reply that this socket is known to be allowed."""
        group = self._watched[run_id] = audience_group(run_id, audience)
        # Joining first leaves no gap: the page drops the patches that its snapshot already holds.
        await self.join(group)
        if worker_group(worker) not in self.joined:
            await self.join(worker_group(worker))
        await ask_for_snapshot(run_id, worker, audience, self.channel_name)

    async def _send_stored(self, run_id: int) -> None:
        await self.post(await database_sync_to_async(self.stored_push, thread_sensitive=False)(run_id))

    def stored_push(self, run_id: int) -> dict[str, str]:
        found = self.find_run(run_id)
        return push(run=run_id, number=0, html=stored_reply(*found)) if found else push(run=run_id, gone=True)
