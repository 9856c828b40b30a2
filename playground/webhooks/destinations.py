"""Where a delivery that leaves this server goes, and what would keep it from arriving."""

import httpx
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.trust import may_reach_private
from playground.core.reachability import looks_public
from playground.webhooks.models import Webhook
from playground.webhooks.models.outgoing import Fault
from playground.webhooks.receive.addresses import is_retired_inbox, local_inbox_url


def route(owner: User, uri: str) -> tuple[str, bool]:
    """Where to post, and whether that may be a private address."""
    try:
        if inbox := local_inbox_url(uri):
            return inbox, True
        return uri, may_reach_private(owner, uri)
    except (httpx.InvalidURL, ValueError):
        # It fails as an attempt of its own, instead of stopping everyone's.
        return uri, False


def obstacle(webhook: Webhook, uri: str) -> str:
    """Why nothing would arrive at `uri`, as far as that shows without trying. Empty if there is no such reason."""
    if is_retired_inbox(uri):
        return str(Fault.RETIRED_INBOX.label)
    if webhook.is_sent_from_here and not looks_public(uri) and not route(webhook.owner, uri)[1]:
        return _(
            "This address is private, so this server will not send to it for you. Use a public address or your inbox, "
            "or ask an administrator to allow its host."
        )
    return ""
