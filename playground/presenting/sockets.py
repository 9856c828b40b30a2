from typing import Any

from channels.db import database_sync_to_async
from django.http import Http404, QueryDict

from playground.conversations.access import readable_conversations, readable_run
from playground.core.live import push, user_group
from playground.gemini.json_types import JsonObject
from playground.presenting.audiences import projector
from playground.presenting.followers import Follower
from playground.presenting.positions import position_on
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.watching import WatchingConsumer
from playground.sharing.socket import LinkSocket


class PresenterSocket(WatchingConsumer):
    """Streams the answers to live questions."""

    async def connect(self) -> None:
        self.user = self.scope["user"]
        if self.user.is_authenticated and await database_sync_to_async(self._may_read, thread_sensitive=False)():
            await self.join(user_group(self.user.pk))
            await self.accept()
        else:
            await self.close()

    def _may_read(self) -> bool:
        return readable_conversations(self.user).filter(pk=self.scope["url_route"]["kwargs"]["id"]).exists()

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        try:
            run = readable_run(self.user, run_id)
        except Http404:
            return None
        return run, projector(QueryDict(self.scope["query_string"]))


class FollowerSocket(LinkSocket):
    """A link's socket that also takes `follow`, which is answered with the position, and `here`."""

    _follower: Follower | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self._follower:
                await database_sync_to_async(self._follower.leave, thread_sensitive=False)()

    async def receive_other(self, message: JsonObject) -> None:
        if not message.keys() & {"follow", "here"}:
            await super().receive_other(message)
            return
        self._follower = self._follower or Follower(self.link.pk)
        await database_sync_to_async(self._follower.count, thread_sensitive=False)()
        if "follow" in message:
            position = await database_sync_to_async(position_on, thread_sensitive=False)(self.link.pk)
            await self.post(position.as_push() if position else push(position=None))
