"""Posts the sandbox's deliveries. Anyone may give the sandbox a URI, so it must not lead to private addresses."""

from collections.abc import Mapping

import httpx
from channels.db import database_sync_to_async

from playground.connections.trust import may_reach_private
from playground.core import limits
from playground.core.outbound import client
from playground.webhooks.models import Webhook
from playground.webhooks.receive.addresses import local_inbox_url


async def post_for_sandbox(uri: str, headers: Mapping[str, str], body: bytes) -> bool:
    try:
        url, trusted = await database_sync_to_async(_route)(uri)
        request = client(trusted).stream("POST", url, headers=headers, content=body, timeout=limits.DELIVERY_SECONDS)
        async with request as response:
            return response.is_success
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
        return False


def _route(uri: str) -> tuple[str, bool]:
    """Where to post, and whether that may be a private address."""
    if inbox := local_inbox_url(uri):
        return inbox, True
    # The sandbox cannot tell its users apart, so trust goes with the exact URI.
    owners = {webhook.owner for webhook in Webhook.objects.filter(uri=uri).select_related("owner")}
    return uri, any(may_reach_private(owner, uri) for owner in (None, *owners))
