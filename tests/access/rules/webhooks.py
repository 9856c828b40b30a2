from unittest.mock import AsyncMock

from playground.webhooks.models import Delivery, Inbox, Webhook
from playground.webhooks.models.inbox import Verdict
from playground.webhooks.receive import endpoint
from playground.webhooks.receive.judging import Judgement
from tests.access.rule import LINK_HOLDER, OWNER, SIGNED_IN, Rule


def webhook(world):
    return [Webhook.objects.create(owner=world.owner, is_local=True, uri=world.upstream_url).pk]


def delivery(world):
    sent = Delivery.objects.create(webhook_id=webhook(world)[0], event="ping", body=b"{}", due_at=None)
    return [sent.webhook_id, sent.uuid]


def inbox(world):
    """Whether a delivery is signed is another question, with tests of its own."""
    world.monkeypatch.setattr(endpoint, "judge", AsyncMock(return_value=Judgement(Verdict.SECRET, None)))
    return [Inbox.objects.create(owner=world.owner).token]


RULES = {
    "webhooks:list": Rule("GET", SIGNED_IN),
    "webhooks:new": Rule("GET", SIGNED_IN),
    "webhooks:refresh": Rule("POST", SIGNED_IN),
    "webhooks:take_over": Rule("POST", OWNER, lambda world: [world.connection.pk], lambda world: {"upstream_id": "a"}),
    "webhooks:delete_unclaimed": Rule(
        "POST", OWNER, lambda world: [world.connection.pk], lambda world: {"upstream_id": "a"}
    ),
    **{f"webhooks:{name}": Rule("GET", OWNER, webhook) for name in ("detail", "edit", "deliveries")},
    **{
        f"webhooks:{name}": Rule("POST", OWNER, webhook)
        for name in ("fetch", "enable", "disable", "ping", "rotate", "delete")
    },
    "webhooks:send_again": Rule("POST", OWNER, delivery),
    "webhooks:inbox": Rule("GET", SIGNED_IN),
    "webhooks:inbox_received": Rule("GET", SIGNED_IN),
    "webhooks:replace_inbox_address": Rule("POST", SIGNED_IN),
    "webhooks:receive": Rule("POST", LINK_HOLDER, inbox, has_token=True),
}
