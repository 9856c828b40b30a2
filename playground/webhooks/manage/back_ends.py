"""The two places where a webhook can live. Both answer alike, and neither changes our record of it."""

from collections.abc import Sequence
from dataclasses import replace

from asgiref.sync import sync_to_async

from playground.connections.models import Connection
from playground.core import outbound
from playground.gemini import signatures
from playground.gemini.json_types import JsonObject
from playground.gemini.webhooks_api import EVENTS, RemoteWebhook, WebhooksApi
from playground.webhooks.deliver.events import EVENT_OF_STATUS
from playground.webhooks.deliver.queue import queue_ping
from playground.webhooks.models import State, Webhook

LOCAL_EVENTS = tuple(event for event in EVENTS if event in EVENT_OF_STATUS.values())


class Local:
    """Stands in for an upstream, for a webhook that the playground delivers."""

    def __init__(self, webhook: Webhook) -> None:
        self._webhook = webhook

    async def create(self, name: str, uri: str, events: Sequence[str]) -> RemoteWebhook:
        return RemoteWebhook("", name, uri, tuple(events), State.ENABLED.value, new_secret=signatures.new_secret())

    async def get(self, webhook_id: str) -> RemoteWebhook:
        webhook = self._webhook
        return RemoteWebhook(webhook_id, webhook.name, webhook.uri, tuple(webhook.events), webhook.state)

    async def update(self, webhook_id: str, changes: JsonObject) -> RemoteWebhook:
        fields = {name.removeprefix("subscribed_"): value for name, value in changes.items()}
        return replace(await self.get(webhook_id), **fields)

    async def delete(self, webhook_id: str) -> None:
        """Our record is all there is."""

    async def ping(self, webhook_id: str) -> None:
        await sync_to_async(queue_ping)(self._webhook)

    async def rotate(self, webhook_id: str, revocation: str) -> str:
        return signatures.new_secret()


async def upstream(connection: Connection) -> WebhooksApi:
    return WebhooksApi(outbound.client(await sync_to_async(connection.is_trusted)()), connection.endpoint())


async def back_end(webhook: Webhook) -> WebhooksApi | Local:
    """For a webhook that has not lost its connection."""
    return await upstream(webhook.connection) if webhook.connection else Local(webhook)
