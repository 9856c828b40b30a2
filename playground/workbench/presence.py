"""Who has a shared conversation open. Nothing is stored: sockets tell each other, and pages forget the silent."""

from typing import Any
from uuid import UUID, uuid4

from django.template.loader import render_to_string

from playground.accounts.models import User
from playground.conversations.live import conversation_group
from playground.core.live import layer, push


class Presence:
    """One tab in one conversation."""

    def __init__(self, user: User, conversation_id: UUID, channel: str) -> None:
        self._group, self._channel, self._tab = conversation_group(conversation_id), channel, uuid4().hex
        avatar = render_to_string("workbench/_present.html", {"id": user.pk, "name": user.get_username()})
        self._here = push(present=self._tab, user=user.pk, avatar=avatar)

    async def arrive(self) -> None:
        await layer().group_send(self._group, {"type": "someone.arrived", "channel": self._channel})
        await self.renew()

    async def answer(self, arrival: dict[str, Any]) -> None:
        if arrival["channel"] != self._channel:
            await layer().send(arrival["channel"], self._here)

    async def renew(self) -> None:
        await layer().group_send(self._group, self._here)

    async def depart(self) -> None:
        await layer().group_send(self._group, push(absent=self._tab))
