"""The socket of a signed-in user's page. Besides watching, the browser sends `badges`, `enter` and `here`."""

from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.template.loader import render_to_string

from playground.conversations.access import can_edit, readable_conversations, readable_runs
from playground.conversations.live import conversation_group
from playground.core.live import push, user_group
from playground.core.prepared import first, prepared
from playground.gemini.json_types import JsonObject
from playground.runs.audiences import Audience
from playground.runs.badges import badges_of
from playground.runs.models import Run
from playground.runs.watching import BAD_MESSAGE, WatchingConsumer
from playground.workbench.presence import Presence

_runs_with_id = prepared(lambda user, id: readable_runs(user).defer("settings", "request").filter(pk=id))
_conversations_with_id = prepared(lambda user, id: readable_conversations(user).filter(pk=id))


class WorkbenchSocket(WatchingConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._entered: UUID | None = None
        self._presence: Presence | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await self._depart()

    async def connect(self) -> None:
        self.user = self.scope["user"]
        if self.user.is_authenticated:
            await self.join(user_group(self.user.pk))
            await self.accept()
        else:
            await self.close()

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        run = first(_runs_with_id(self.user.pk, run_id))
        return (run, Audience.of_reader(self.user.pk, run)) if run else None

    async def receive_other(self, message: JsonObject) -> None:
        match message:
            case {"badges": _}:
                badges = await database_sync_to_async(badges_of, thread_sensitive=False)(self.user.pk)
                await self.post(push(badges=badges))
            case {"enter": str(id)}:
                try:
                    conversation_id = UUID(id)
                except ValueError:
                    await self.close(BAD_MESSAGE)
                else:
                    await self._enter(conversation_id)
            case {"here": _}:
                if self._presence:
                    await self._presence.renew()
            case _:
                await super().receive_other(message)

    async def someone_arrived(self, message: dict[str, Any]) -> None:
        if self._presence:
            await self._presence.answer(message)

    async def _enter(self, conversation_id: UUID) -> None:
        await self._depart()
        if self._entered:
            await self.leave(conversation_group(self._entered))
        standing = await database_sync_to_async(self._standing, thread_sensitive=False)(conversation_id)
        self._entered = conversation_id if standing else None
        if standing:
            await self.join(conversation_group(conversation_id))
        await self.post(push(standing=standing))
        if standing and standing["badge"]:
            self._presence = Presence(self.user, conversation_id, self.channel_name)
            await self._presence.arrive()

    async def _depart(self) -> None:
        presence, self._presence = self._presence, None
        if presence:
            await presence.depart()

    def _standing(self, conversation_id: UUID) -> JsonObject | None:
        conversation = first(_conversations_with_id(self.user.pk, conversation_id))
        if conversation is None:
            return None
        context = {"conversation": conversation}
        badge = render_to_string("conversations/_team_badge.html", context) if conversation.team_id else ""
        return {"badge": badge, "can_edit": can_edit(self.user, conversation)}
