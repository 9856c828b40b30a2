"""Giving an inbox a new address."""

from django.db import transaction

from playground.accounts.models import User
from playground.webhooks.access import own_webhooks
from playground.webhooks.deliver.queue import resume
from playground.webhooks.manage import records
from playground.webhooks.models import Webhook
from playground.webhooks.models.inbox import new_token
from playground.webhooks.receive.access import own_inbox
from playground.webhooks.receive.addresses import token_in

RETIRED_TOKENS_KEPT = 100


@transaction.atomic
def replace_token(user: User) -> list[Webhook]:
    """The webhooks that the playground delivers follow it. Returns the others, which only their service can change."""
    inbox = own_inbox(user)
    old, inbox.token = inbox.token, new_token()
    inbox.save(update_fields=["token"])
    inbox.retired.create(token=old)
    inbox.retired.filter(pk__in=inbox.retired.order_by("-pk").values("pk")[RETIRED_TOKENS_KEPT:]).delete()
    pointing = [webhook for webhook in own_webhooks(user) if token_in(webhook.uri) == old]
    for webhook in pointing:
        if webhook.is_local:
            records.write(webhook, uri=webhook.uri.replace(old, inbox.token))
            resume(webhook)
    return [webhook for webhook in pointing if not webhook.is_local]
