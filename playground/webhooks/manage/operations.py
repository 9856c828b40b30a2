"""What can be done to a webhook, wherever it lives. The back end is asked first, so a failure changes no record."""

from collections.abc import Sequence
from contextlib import suppress

from asgiref.sync import sync_to_async
from django.utils.translation import gettext as _

from playground.core import limits
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.json_types import JsonObject
from playground.webhooks.deliver.queue import resume
from playground.webhooks.manage import records
from playground.webhooks.manage.back_ends import back_end
from playground.webhooks.manage.problems import RefusedError
from playground.webhooks.manage.signing_secrets import GRACE, replace_secrets
from playground.webhooks.models import State, Webhook


def check_room(owner_id: int) -> None:
    if Webhook.objects.filter(owner=owner_id).count() >= limits.WEBHOOKS_PER_USER:
        raise RefusedError(
            _("You have %(limit)d webhooks, which is the limit") % {"limit": limits.WEBHOOKS_PER_USER},
            _("Delete one that you no longer need."),
        )


def _check_permission(webhook: Webhook) -> None:
    if webhook.connection and not webhook.connection.takes_webhooks_from(webhook.owner):
        raise RefusedError(
            _("Only the team's owner may set up webhooks on this connection")
            if webhook.connection.team_id
            else _("Only administrators may set up webhooks on this connection"),
            _(
                "Its key is shared, so a webhook would hear of everyone's work. Have “This playground” deliver, use a "
                "connection of your own, or ask whoever manages this one to allow it."
            ),
        )


async def create(webhook: Webhook) -> None:
    """Register and save an unsaved webhook, unless an earlier submission of its form has."""
    if await Webhook.objects.filter(pk=webhook.pk).aexists():
        return
    await sync_to_async(_check_permission)(webhook)
    await sync_to_async(check_room)(webhook.owner_id)
    remote = await (await back_end(webhook)).create(webhook.name, webhook.uri, webhook.events)
    await sync_to_async(records.store_new)(webhook, remote)


async def fetch(webhook: Webhook) -> Sequence[str]:
    """Returns what had changed elsewhere."""
    try:
        remote = await (await back_end(webhook)).get(webhook.upstream_id)
    except UpstreamError as error:
        if error.failure.kind != Kind.GONE:
            raise
        await sync_to_async(records.write)(webhook, is_removed=True)
        return ["is_removed"]
    return await sync_to_async(records.store)(webhook, remote)


async def update(webhook: Webhook, changes: JsonObject) -> None:
    """`changes` has the wire's names."""
    if not changes:
        return
    if changes.keys() & {"uri", "subscribed_events"} or changes.get("state") == State.ENABLED:
        await sync_to_async(_check_permission)(webhook)
    remote = await (await back_end(webhook)).update(webhook.upstream_id, changes)
    await sync_to_async(records.store)(webhook, remote)
    if webhook.is_local and webhook.state == State.ENABLED and changes.keys() & {"state", "uri"}:
        await sync_to_async(resume)(webhook)


async def delete(webhook: Webhook) -> None:
    try:
        if webhook.can_be_changed:
            await (await back_end(webhook)).delete(webhook.upstream_id)
    except UpstreamError as error:
        if error.failure.kind != Kind.GONE:
            raise
    await webhook.adelete()


async def ping(webhook: Webhook) -> None:
    await (await back_end(webhook)).ping(webhook.upstream_id)


async def rotate(webhook: Webhook, revocation: str) -> None:
    unexpired = [secret async for secret in webhook.secrets.all() if not secret.has_expired]
    if GRACE[revocation] and len(unexpired) >= limits.SECRETS_PER_WEBHOOK:
        raise RefusedError(
            _("This webhook has %(limit)d valid secrets, which is the limit") % {"limit": limits.SECRETS_PER_WEBHOOK},
            _("Revoke the old ones at once, or wait until one expires."),
        )
    home = await back_end(webhook)
    secret = await home.rotate(webhook.upstream_id, revocation)
    await sync_to_async(replace_secrets)(webhook, secret, revocation)
    # Marks the record as newer than any list that is on its way.
    await sync_to_async(records.write)(webhook)
    # The secret is safe by now. This only learns the upstream's own times of expiry.
    with suppress(UpstreamError):
        await sync_to_async(records.store)(webhook, await home.get(webhook.upstream_id))
