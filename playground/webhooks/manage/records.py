"""Writes what a back end says of a webhook into our record of it."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from playground.connections.models import Connection
from playground.core import limits
from playground.gemini.webhooks_api import RemoteWebhook
from playground.rendering.characters import displayable
from playground.webhooks.manage.signing_secrets import add_secret, match_secrets
from playground.webhooks.models import Webhook

WORD_CHARACTERS = 80
MOST_EVENTS = 50


def tidied(remote: RemoteWebhook) -> RemoteWebhook:
    """With text that a database and a one-line input both give back unchanged."""
    listed = remote.secrets[: 2 * limits.SECRETS_PER_WEBHOOK]
    return replace(
        remote,
        id=_line(remote.id, limits.UPSTREAM_ID_CHARACTERS),
        name=_line(remote.name, limits.WEBHOOK_NAME_CHARACTERS),
        uri=_line(remote.uri, limits.WEBHOOK_URI_CHARACTERS),
        events=tuple(dict.fromkeys(_line(event, WORD_CHARACTERS) for event in remote.events[:MOST_EVENTS])),
        state=_line(remote.state, WORD_CHARACTERS),
        secrets=tuple(replace(secret, truncated=_line(secret.truncated, WORD_CHARACTERS)) for secret in listed),
    )


@transaction.atomic
def store_new(webhook: Webhook, remote: RemoteWebhook) -> None:
    # The connection may have been deleted during the call.
    webhook.connection = Connection.objects.filter(pk=webhook.connection_id).first() if webhook.connection_id else None
    webhook.upstream_id = tidied(remote).id
    webhook.save(force_insert=True)
    if remote.new_secret:
        add_secret(webhook, remote.new_secret)
    store(webhook, remote)


@transaction.atomic
def store(webhook: Webhook, remote: RemoteWebhook) -> list[str]:
    """Returns what differed: any of name, uri, events, state, is_removed and secrets."""
    remote = tidied(remote)
    events = webhook.events if set(webhook.events) == set(remote.events) else list(remote.events)
    stated = {"name": remote.name, "uri": remote.uri, "events": events, "state": remote.state, "is_removed": False}
    changes = {name: value for name, value in stated.items() if getattr(webhook, name) != value}
    write(webhook, **changes)
    return [*changes, "secrets"] if match_secrets(webhook, remote.secrets) else [*changes]


def write(webhook: Webhook, **fields: object) -> None:
    """Only these fields, since a delivery may be changing the state meanwhile."""
    fields["updated_at"] = timezone.now()
    for name, value in fields.items():
        setattr(webhook, name, value)
    Webhook.objects.filter(pk=webhook.pk).update(**fields)


def _line(text: str, length: int) -> str:
    return " ".join(displayable(text[:length]).splitlines()).strip()
