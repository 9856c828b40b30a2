"""A page's socket. The browser sends `watch`, `leave`, `badges` and `ping`; commands are POSTs."""

import json
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.http import Http404
from django.utils import translation

from playground.conversations.access import own_run, own_runs
from playground.core import limits
from playground.core.live import LiveConsumer, push, user_group
from playground.gemini.json_types import as_object
from playground.gemini.reply import Status
from playground.runs.badges import badges_of
from playground.runs.broadcast import audience_group
from playground.runs.service import ask_for_snapshot
from playground.workbench.transcript import stored_reply


class WorkbenchSocket(LiveConsumer):
    async def connect(self) -> None:
        self.user = self.scope["user"]
        self.audience = settings.LANGUAGE_CODE
        if self.user.is_authenticated:
            await self.join(user_group(self.user.pk))
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = as_object(json.loads(text_data or ""))
        except (ValueError, RecursionError):
            message = {}
        match message:
            case {"watch": int(run_id)} if 0 < run_id < 2**63 and len(self.joined) <= limits.RUNS_AT_ONCE_PER_USER:
                await self._watch(run_id)
            case {"leave": int(run_id)}:
                await self.leave(audience_group(run_id, self.audience))
            case {"badges": _}:
                await self.post(
                    push(badges=await database_sync_to_async(badges_of, thread_sensitive=False)(self.user.pk))
                )
            case {"ping": _}:
                await self.post(push(pong=True))
            case _:
                await self.close(4400)

    async def run_ended(self, message: dict[str, Any]) -> None:
        await self._send_stored(message["run"])

    async def access_changed(self, message: dict[str, Any]) -> None:
        """The page reconnects, and is let in again only if its session still stands."""
        await self.close()

    async def _watch(self, run_id: int) -> None:
        if worker := await database_sync_to_async(self._worker_of, thread_sensitive=False)(run_id):
            # Joining first leaves no gap: the page drops the patches that its snapshot already holds.
            await self.join(audience_group(run_id, self.audience))
            await ask_for_snapshot(run_id, worker, self.audience, self.channel_name)
        else:
            await self._send_stored(run_id)

    async def _send_stored(self, run_id: int) -> None:
        await self.post(await database_sync_to_async(self._stored, thread_sensitive=False)(run_id))

    def _worker_of(self, run_id: int) -> str | None:
        running = own_runs(self.user).filter(pk=run_id, status=Status.RUNNING)
        return running.values_list("worker", flat=True).first()

    def _stored(self, run_id: int) -> dict[str, str]:
        try:
            with translation.override(self.audience):
                return push(run=run_id, number=0, html=stored_reply(own_run(self.user, run_id)))
        except Http404:
            return push(run=run_id, gone=True)
