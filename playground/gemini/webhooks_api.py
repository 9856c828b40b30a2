"""Google's Webhooks API: the seven calls, and the keys that sign deliveries to a request's own URIs."""

import asyncio
import base64
import builtins
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

import httpx

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError, is_error
from playground.gemini.json_types import JsonObject, as_list, as_objects, as_text, without_unset
from playground.gemini.transport import exchange

EVENTS = (
    "batch.succeeded",
    "batch.expired",
    "batch.failed",
    "interaction.requires_action",
    "interaction.completed",
    "interaction.failed",
    "video.generated",
)
REVOCATIONS = ("revoke_previous_secrets_after_h24", "revoke_previous_secrets_immediately")
PAGE_SIZE = 1000
MOST_PAGES = 20
MOST_KEYS = 20
KEY_BYTES = 32
CALL_SECONDS = 30


@dataclass(frozen=True)
class RemoteSecret:
    truncated: str
    expires_at: datetime | None = None


@dataclass(frozen=True)
class RemoteWebhook:
    id: str
    name: str
    uri: str
    events: tuple[str, ...]
    state: str
    secrets: tuple[RemoteSecret, ...] = ()
    new_secret: str = field(default="", repr=False)
    """Only the answer to a create has it."""


class WebhooksApi:
    """Every method raises UpstreamError, with the key hidden: NO_WEBHOOKS without the API, GONE for an unknown id."""

    def __init__(self, client: httpx.AsyncClient, endpoint: Endpoint) -> None:
        self._client, self._endpoint = client, endpoint

    async def create(self, name: str, uri: str, events: Sequence[str]) -> RemoteWebhook:
        body = without_unset({"name": name, "uri": uri, "subscribed_events": [*events]})
        return _read_webhook(await self._call("POST", "webhooks", body))

    async def list(self) -> builtins.list[RemoteWebhook]:
        """All of them or an error, since one that is left out would pass for deleted."""
        found: dict[str, RemoteWebhook] = {}
        token = ""
        async with _deadline():
            for _ in range(MOST_PAGES):
                query = urlencode(without_unset({"page_size": PAGE_SIZE, "page_token": token}), errors="replace")
                page = await self._call("GET", f"webhooks?{query}")
                found |= {webhook.id: webhook for webhook in map(_read_webhook, as_objects(page.get("webhooks")))}
                if not (token := as_text(page.get("next_page_token"))):
                    return [*found.values()]
        raise UpstreamError(Failure(Kind.UNREADABLE, f"The list of webhooks did not end after {MOST_PAGES} pages."))

    async def get(self, webhook_id: str) -> RemoteWebhook:
        return _read_webhook(await self._call("GET", _path(webhook_id)))

    async def update(self, webhook_id: str, changes: JsonObject) -> RemoteWebhook:
        """`changes` holds any of `name`, `uri`, `subscribed_events` and `state`. The rest stays as it is."""
        query = urlencode({"update_mask": ",".join(changes)})
        return _read_webhook(await self._call("PATCH", f"{_path(webhook_id)}?{query}", changes))

    async def delete(self, webhook_id: str) -> None:
        await self._call("DELETE", _path(webhook_id))

    async def ping(self, webhook_id: str) -> None:
        await self._call("POST", f"{_path(webhook_id)}:ping", {})

    async def rotate(self, webhook_id: str, revocation: str) -> str:
        body = {"revocation_behavior": revocation}
        answer = await self._call("POST", f"{_path(webhook_id)}:rotateSigningSecret", body)
        if not (secret := as_text(answer.get("secret"))):
            raise UpstreamError(Failure(Kind.UNREADABLE))
        return secret

    async def published_keys(self) -> builtins.list[bytes]:
        """The Ed25519 keys. They are public, and lie beside the API's versions, so the request carries no key."""
        public = replace(self._endpoint, key="", version=".well-known")
        answer = await WebhooksApi(self._client, public)._call("GET", "jwks.json")
        return [key for key in map(_read_key, as_objects(answer.get("keys"))) if len(key) == KEY_BYTES][:MOST_KEYS]

    async def _call(self, method: str, path: str, body: JsonObject | None = None) -> JsonObject:
        content = None if body is None else json.dumps(body).encode()
        answers = exchange(self._client, self._endpoint, method, path, content, CALL_SECONDS)
        try:
            async with _deadline(), aclosing(answers):
                async for _text, answer in answers:
                    return answer
        except UpstreamError as error:
            if error.failure.status not in (404, 405, 501):
                raise
            # A proxy's own "not found" page says nothing about the webhook.
            is_gone = error.failure.status == 404 and path.startswith("webhooks/") and is_error(error.body)
            kind = Kind.GONE if is_gone else Kind.NO_WEBHOOKS
            raise UpstreamError(replace(error.failure, kind=kind), error.body) from None
        # An empty body must not pass for an empty list.
        if method == "GET":
            raise UpstreamError(Failure(Kind.UNREADABLE))
        return {}


@asynccontextmanager
async def _deadline() -> AsyncIterator[None]:
    """httpx times each read, so an answer that trickles would otherwise never end."""
    try:
        async with asyncio.timeout(CALL_SECONDS):
            yield
    except TimeoutError:
        raise UpstreamError(Failure(Kind.TIMEOUT)) from None


def _path(webhook_id: str) -> str:
    return f"webhooks/{quote(webhook_id, safe='', errors='replace')}"


def _read_webhook(fields: JsonObject) -> RemoteWebhook:
    # An id of dots alone would lead out of the collection's path.
    if not as_text(fields.get("id")).strip("."):
        raise UpstreamError(Failure(Kind.UNREADABLE))
    return RemoteWebhook(
        id=fields["id"],
        name=as_text(fields.get("name")),
        uri=as_text(fields.get("uri")),
        events=tuple(filter(None, map(as_text, as_list(fields.get("subscribed_events"))))),
        state=as_text(fields.get("state")) or "enabled",
        secrets=tuple(map(_read_secret, as_objects(fields.get("signing_secrets")))),
        new_secret=as_text(fields.get("new_signing_secret")),
    )


def _read_secret(fields: JsonObject) -> RemoteSecret:
    expires_at = None
    with suppress(ValueError, OverflowError):
        expires_at = datetime.fromisoformat(as_text(fields.get("expire_time"))).astimezone(UTC)
    return RemoteSecret(as_text(fields.get("truncated_secret")), expires_at)


def _read_key(fields: JsonObject) -> bytes:
    if (fields.get("kty"), fields.get("crv")) == ("OKP", "Ed25519"):
        with suppress(ValueError):
            return base64.urlsafe_b64decode(as_text(fields.get("x")) + "==")
    return b""
