"""Signs and posts deliveries, retries them, and disables a webhook that takes none."""

import asyncio
import base64
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from playground.gemini.signatures import key_signed_headers, signed_headers
from playground.sandbox.errors import Json
from playground.sandbox.share import Share
from playground.sandbox.webhooks.agenda import Agenda
from playground.sandbox.webhooks.posting import Parcel, Post, Posted
from playground.sandbox.webhooks.shared_shelf import shelf_for
from playground.sandbox.webhooks.webhook import ENABLED, FAILED, Webhook

# Seconds before each attempt. Google goes on for a day, which nobody would wait to see.
WAITS = (0.0, 1.0, 2.0, 4.0)
ATTEMPT_SECONDS = 10
MAX_AT_ONCE = 50


@dataclass(frozen=True)
class Delivery:
    id: str
    body: str
    # One of the two: a registered webhook, or a URI from a request's `webhook_config`.
    webhook_id: str = ""
    uri: str = ""
    is_ping: bool = False
    interaction_id: str = ""


@dataclass(frozen=True)
class SigningKey:
    seed: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)


class Courier:
    def __init__(self, place: Path | Share | None, post: Post) -> None:
        self.webhooks = shelf_for(Webhook, place, "webhooks")
        self.deliveries = Agenda(shelf_for(Delivery, place, "deliveries"), self._deliver)
        self._keys = shelf_for(SigningKey, place, "keys")
        self._post = post
        self._places = asyncio.Semaphore(MAX_AT_ONCE)

    async def start(self) -> None:
        await self.webhooks.open()
        await self._keys.open()
        if "current" not in self._keys.items:
            await self._keys.put("current", SigningKey())
        # Where sandboxes share their state, the first key that was put stands.
        await self._keys.refresh()
        await self.deliveries.start()

    async def stop(self) -> None:
        await self.deliveries.stop()
        await self.webhooks.settle()

    async def send(self, delivery: Delivery) -> None:
        await self.deliveries.add(delivery.id, delivery)

    def published_key(self) -> Json:
        encoded = base64.urlsafe_b64encode(self._key.public_key().public_bytes_raw())
        return {"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "x": encoded.decode().rstrip("=")}

    @property
    def _key(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self._keys.items["current"].seed))

    async def _deliver(self, delivery: Delivery) -> None:
        for seconds in WAITS:
            await asyncio.sleep(seconds)
            if not await self.deliveries.still_has(delivery.id):
                return
            await self.webhooks.refresh()
            try:
                async with self._places, asyncio.timeout(ATTEMPT_SECONDS):
                    posted = await self._attempt(delivery)
            except TimeoutError:
                posted = Posted.FAILED
            if posted is Posted.DONE:
                return
        webhook = self.webhooks.items.get(delivery.webhook_id)
        if posted is Posted.FAILED and webhook and webhook.state == ENABLED:
            webhook.change(state=FAILED)
            await self.webhooks.put(webhook.id, webhook)

    async def _attempt(self, delivery: Delivery) -> Posted:
        """Each attempt has the webhook's present URI and secrets."""
        body, now = delivery.body.encode(), int(time.time())
        webhook = self.webhooks.items.get(delivery.webhook_id)
        if delivery.uri:
            uri, headers = delivery.uri, key_signed_headers(self._key, delivery.id, body, now)
        elif webhook and (webhook.state == ENABLED or delivery.is_ping):
            uri, headers = webhook.uri, signed_headers(webhook.secrets, delivery.id, body, now)
        else:
            return Posted.DONE
        headers |= {"content-type": "application/json"}
        return await self._post(Parcel(uri, headers, body, delivery.webhook_id, delivery.interaction_id))
