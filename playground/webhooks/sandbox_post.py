"""Posts the sandbox's deliveries. The sandbox cannot tell its users apart, so that is done here."""

import httpx
from channels.db import database_sync_to_async

from playground.accounts.models import User
from playground.connections.server_wide import SANDBOX_ID
from playground.core import limits
from playground.core.outbound import client
from playground.runs.models import Run
from playground.sandbox.webhooks.posting import Parcel, Posted
from playground.webhooks.destinations import route
from playground.webhooks.models import Webhook


async def post_for_sandbox(parcel: Parcel) -> Posted:
    sender = await database_sync_to_async(_sender)(parcel)
    if isinstance(sender, Posted):
        return sender
    try:
        url, is_trusted = await database_sync_to_async(route)(sender, parcel.uri)
        async with client(is_trusted).stream(
            "POST", url, headers=parcel.headers, content=parcel.body, timeout=limits.DELIVERY_SECONDS
        ) as response:
            return Posted.DONE if response.is_success else Posted.FAILED
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
        return Posted.FAILED


def _sender(parcel: Parcel) -> User | Posted:
    """The user for whom it is sent, or else what to tell the sandbox."""
    users = User.objects.filter(is_active=True)
    if parcel.webhook_id:
        claims = Webhook.objects.filter(connection=SANDBOX_ID, upstream_id=parcel.webhook_id)
        users = users.filter(pk__in=claims.values("owner"))
    if parcel.interaction_id:
        runs = Run.objects.filter(connection=SANDBOX_ID, upstream_id=parcel.interaction_id)
        # A foreground run's id is saved as it ends, a moment after the sandbox announces that.
        if not runs.exists():
            return Posted.NOT_YET
        users = users.filter(pk__in=runs.filter(purpose="").values("user"))
    return users.first() or Posted.DONE
