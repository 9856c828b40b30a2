"""The seven calls of the Webhooks API, and the published keys."""

import uuid
from datetime import UTC, datetime

from aiohttp import web

from playground.gemini.json_types import without_unset
from playground.gemini.signatures import envelope
from playground.gemini.webhooks_api import REVOCATIONS
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.interactions.errors import NamedRefusal, answering_refusals
from playground.sandbox.interactions.parsing import parse_body
from playground.sandbox.listing import page_size
from playground.sandbox.webhooks.checks import CREATE, ROTATE, UPDATE, check_webhook
from playground.sandbox.webhooks.courier import Courier, Delivery
from playground.sandbox.webhooks.webhook import Webhook

KEYS_PATH = "/.well-known/jwks.json"
COLLECTION = "/{version:v1beta|v1}/webhooks"
ITEM = COLLECTION + "/{id:[^/:]+}"
MAX_WEBHOOKS = 1_000
MAX_BODY_BYTES = 64 * 1024
AFTER_A_DAY = REVOCATIONS[0]


class WebhookViews:
    def __init__(self, courier: Courier) -> None:
        self.courier = courier
        self.webhooks = courier.webhooks

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(COLLECTION, answering_refusals(self.create)),
            web.get(COLLECTION, answering_refusals(self.page)),
            web.get(ITEM, answering_refusals(self.get)),
            web.patch(ITEM, answering_refusals(self.update)),
            web.delete(ITEM, answering_refusals(self.delete)),
            web.post(ITEM + ":ping", answering_refusals(self.ping)),
            web.post(ITEM + ":rotateSigningSecret", answering_refusals(self.rotate)),
            web.get(KEYS_PATH, self.keys),
        ]

    async def create(self, request: web.Request) -> web.Response:
        values: Json = {"uri": None, "subscribed_events": None} | await _body(request, CREATE)
        check_webhook(values)
        if len(self.webhooks.items) >= MAX_WEBHOOKS:
            raise NamedRefusal("failed_precondition", f"The limit of {MAX_WEBHOOKS} webhooks is reached. Delete one.")
        webhook = Webhook(**values)
        await self.webhooks.put(webhook.id, webhook)
        return web.json_response(webhook.describe() | {"new_signing_secret": webhook.secrets[0]})

    async def page(self, request: web.Request) -> web.Response:
        size = page_size(request.query.get("page_size"))
        # A token is the creation time of its page's first webhook, so a delete between pages skips nothing.
        try:
            first = float(request.query.get("page_token") or 0)
        except ValueError:
            raise Refusal("Invalid page token.") from None
        ordered = sorted(self.webhooks.items.values(), key=lambda webhook: webhook.created)
        rest = [webhook for webhook in ordered if webhook.created >= first]
        token = repr(rest[size].created) if len(rest) > size else ""
        described = [webhook.describe() for webhook in rest[:size]]
        return web.json_response(without_unset({"webhooks": described, "next_page_token": token}))

    async def get(self, request: web.Request) -> web.Response:
        return web.json_response(self._find(request).describe())

    async def update(self, request: web.Request) -> web.Response:
        body = await _body(request, UPDATE)
        webhook = self._find(request)
        mask = request.query.get("update_mask")
        values = {name: body.get(name, "") for name in (mask.split(",") if mask else body)}
        if unknown := values.keys() - UPDATE.keys():
            raise Refusal(f"'update_mask' names a field that cannot be updated: '{min(unknown)[:200]}'.")
        check_webhook(values)
        webhook.change(**values)
        await self.webhooks.put(webhook.id, webhook)
        return web.json_response(webhook.describe())

    async def delete(self, request: web.Request) -> web.Response:
        await self.webhooks.remove(self._find(request).id)
        return web.json_response({})

    async def ping(self, request: web.Request) -> web.Response:
        await _body(request, {})
        webhook = self._find(request)
        body = envelope("ping", {"id": webhook.id}, datetime.now(UTC))
        await self.courier.send(Delivery(f"msg_{uuid.uuid4()}", body.decode(), webhook.id, is_ping=True))
        return web.json_response({})

    async def rotate(self, request: web.Request) -> web.Response:
        body = await _body(request, ROTATE)
        webhook = self._find(request)
        webhook.rotate(keeps_previous=body.get("revocation_behavior", AFTER_A_DAY) == AFTER_A_DAY)
        secret = webhook.secrets[0]
        await self.webhooks.put(webhook.id, webhook)
        return web.json_response({"secret": secret})

    async def keys(self, request: web.Request) -> web.Response:
        return web.json_response({"keys": [self.courier.published_key()]})

    def _find(self, request: web.Request) -> Webhook:
        if webhook := self.webhooks.items.get(request.match_info["id"]):
            return webhook
        raise Refusal("Requested entity was not found.", 404)


async def _body(request: web.Request, fields: Json) -> Json:
    raw = await request.read()
    if len(raw) > MAX_BODY_BYTES:
        raise Refusal(f"Request payload size exceeds the limit: {MAX_BODY_BYTES} bytes.")
    return parse_body(raw or b"{}", fields)
