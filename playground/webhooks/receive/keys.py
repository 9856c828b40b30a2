"""The keys that an upstream publishes, fetched no more often however many forgeries arrive."""

import asyncio
import math
import time
from collections import defaultdict
from contextlib import suppress

from asgiref.sync import sync_to_async

from playground.connections.models import Connection
from playground.core import outbound
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import UpstreamError
from playground.gemini.signatures import matches_key
from playground.gemini.webhooks_api import WebhooksApi
from playground.webhooks.receive.incoming import Incoming

TRUSTED_SECONDS = 3600
BETWEEN_FETCHES_SECONDS = 30
FETCH_SECONDS = 3


class KeysUnavailableError(Exception):
    """Nothing can be said about a signature for now."""


class PublishedKeys:
    def __init__(self) -> None:
        self._keys: list[bytes] = []
        self._asked_at = self._answered_at = -math.inf
        self._fetching: asyncio.Task[None] | None = None

    async def have_signed(self, incoming: Incoming, api: WebhooksApi) -> bool:
        tried = self._keys if time.monotonic() - self._answered_at < TRUSTED_SECONDS else []
        if await _any_has_signed(tried, incoming):
            return True
        if not self._fetching and time.monotonic() - self._asked_at >= BETWEEN_FETCHES_SECONDS:
            self._asked_at = time.monotonic()
            self._fetching = asyncio.create_task(self._fetch(api))
        if self._fetching:
            # A sender that hangs up must not spoil the fetch for the others.
            await asyncio.shield(self._fetching)
        if self._answered_at < self._asked_at:
            raise KeysUnavailableError
        return await _any_has_signed([key for key in self._keys if key not in tried], incoming)

    async def _fetch(self, api: WebhooksApi) -> None:
        try:
            with suppress(UpstreamError, TimeoutError):
                self._keys = await asyncio.wait_for(api.published_keys(), FETCH_SECONDS)
                self._answered_at = time.monotonic()
        finally:
            self._fetching = None


_published: defaultdict[tuple[str, bool], PublishedKeys] = defaultdict(PublishedKeys)


async def is_signed_by(connection: Connection, incoming: Incoming) -> bool:
    """Raises KeysUnavailableError."""
    is_trusted = await sync_to_async(connection.is_trusted)()
    api = WebhooksApi(outbound.client(is_trusted), Endpoint(connection.base_url, "", connection.version))
    return await _published[connection.base_url, is_trusted].have_signed(incoming, api)


@sync_to_async
def _any_has_signed(keys: list[bytes], incoming: Incoming) -> bool:
    return any(matches_key(key, incoming.headers, incoming.body) for key in keys)
