"""An interaction's end is known when it is created. The event waits here until that time comes."""

import asyncio
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from playground.gemini.signatures import envelope
from playground.gemini.webhooks_api import EVENTS
from playground.sandbox.errors import Json
from playground.sandbox.interactions.record import Record
from playground.sandbox.share import Share
from playground.sandbox.webhooks.agenda import Agenda
from playground.sandbox.webhooks.courier import Courier, Delivery
from playground.sandbox.webhooks.shared_shelf import shelf_for
from playground.sandbox.webhooks.webhook import ENABLED


@dataclass(frozen=True)
class Ending:
    interaction_id: str
    due: float
    type: str
    body: str
    uris: list[str]


class Endings:
    def __init__(self, place: Path | Share | None, courier: Courier) -> None:
        self.agenda = Agenda(shelf_for(Ending, place, "endings"), self._announce)
        self._courier = courier

    async def expect(self, record: Record, config: Json) -> None:
        """`config` is the request's `webhook_config`."""
        event, uris = f"interaction.{record.outcome.get('status')}", config.get("uris", [])
        await self._courier.webhooks.refresh()
        # Only a background run lasts long enough for a webhook to be registered meanwhile.
        if record.ends is None or event not in EVENTS or not (uris or record.background or self._subscribers(event)):
            return
        data = {"id": record.id}
        if errors := record.outcome.get("errors"):
            data |= {"error_code": errors[0]["code"], "error_message": errors[0]["message"]}
        due = record.created + record.ends
        body = envelope(event, data, datetime.fromtimestamp(due, UTC), config.get("user_metadata"))
        await self.agenda.add(record.id, Ending(record.id, due, event, body.decode(), uris))

    async def call_off(self, record: Record) -> None:
        await self.agenda.drop(record.id)

    async def _announce(self, ending: Ending) -> None:
        # A record goes by the wall clock, which a sleep does not.
        while (left := ending.due - time.time()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(left)
        if not await self.agenda.still_has(ending.interaction_id):
            return
        await self._courier.webhooks.refresh()
        delivery = partial(Delivery, body=ending.body, interaction_id=ending.interaction_id)
        for uri in ending.uris:
            await self._courier.send(delivery(_message_id(ending, uri), uri=uri))
        for webhook_id in [] if ending.uris else self._subscribers(ending.type):
            await self._courier.send(delivery(_message_id(ending, webhook_id), webhook_id=webhook_id))

    def _subscribers(self, event: str) -> list[str]:
        webhooks = self._courier.webhooks.items.values()
        return [webhook.id for webhook in webhooks if webhook.state == ENABLED and event in webhook.subscribed_events]


def _message_id(ending: Ending, target: str) -> str:
    """The same after a restart, so that a receiver can tell a repeat."""
    return f"msg_{uuid.uuid5(uuid.NAMESPACE_URL, ending.interaction_id + target)}"
