"""The socket of a link's page. Beside `watch`, `leave` and `ping`, the browser sends `since`: its last turn."""

import asyncio
from copy import copy
from datetime import datetime
from functools import partial
from typing import Any

from channels.db import database_sync_to_async
from django.http import Http404
from django.utils import timezone

from playground.core.live import user_group
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.watching import WatchingConsumer
from playground.sharing.access import open_link
from playground.sharing.branch import branch_of
from playground.sharing.crowd import shared_push
from playground.sharing.live import link_group, update_since
from playground.sharing.models import Link


class LinkSocket(WatchingConsumer):
    link: Link

    def __init__(self) -> None:
        super().__init__()
        self._tip_worker = ""
        self._expiry: asyncio.Task[None] | None = None
        self._is_closed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self._expiry:
                self._expiry.cancel()

    async def connect(self) -> None:
        user = self.scope["user"]
        load = database_sync_to_async(self._load, thread_sensitive=False)
        try:
            await load()
            await self.join(link_group(self.link.pk))
            if user.is_authenticated:
                await self.join(user_group(user.pk))
            # A revocation or a turn that came before joining was sent to nobody.
            await load()
        except Http404:
            await self.close()
            return
        await self.accept()
        if self.link.expires_at:
            self._expiry = asyncio.create_task(self._close_at(self.link.expires_at))

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        if run_id not in branch_of(self.link):
            return None
        run = Run.objects.defer("settings", "request").filter(pk=run_id).first()
        return (run, self.link.audience()) if run else None

    async def watch(self, run_id: int) -> None:
        """A whole audience asks for the tip at once, so that takes no query."""
        if run_id != self.link.tip_id:
            await super().watch(run_id)
        elif self._tip_worker:
            await self.follow(run_id, self._tip_worker, self.link.audience())
        else:
            await self.run_ended({"run": run_id})

    async def run_ended(self, message: dict[str, Any]) -> None:
        run_id = message["run"]
        if run_id == self.link.tip_id:
            await self.post(await shared_push(("reply", self.link.pk, run_id), partial(self.stored_push, run_id)))
        else:
            await super().run_ended(message)

    async def receive_other(self, message: JsonObject) -> None:
        since = message.get("since")
        if not isinstance(since, int):
            await super().receive_other(message)
        elif since != self.link.tip_id:
            key = ("turns", self.link.pk, self.link.tip_id, since)
            await self.post(await shared_push(key, partial(update_since, copy(self.link), since)))

    async def link_grew(self, message: dict[str, Any]) -> None:
        if message["tip"] > self.link.tip_id:
            self.link.tip_id, self._tip_worker = message["tip"], message["worker"]
            await self.post(message)

    async def post(self, message: dict[str, str]) -> None:
        if not self._is_closed:
            await super().post(message)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        """Patches that are already on their way to this socket go no further."""
        if not self._is_closed:
            self._is_closed = True
            await super().close(code, reason)

    def _load(self) -> None:
        self.link = open_link(self.scope["user"], self.scope["url_route"]["kwargs"]["token"])
        running = Run.objects.filter(pk=self.link.tip_id, status=Status.RUNNING)
        self._tip_worker = running.values_list("worker", flat=True).first() or ""

    async def _close_at(self, moment: datetime) -> None:
        await asyncio.sleep((moment - timezone.now()).total_seconds())
        await self.channel_layer.send(self.channel_name, {"type": "access.changed"})
