"""Who may send requests to loopback and private addresses."""

import httpx

from playground.accounts.models import User
from playground.connections.models import AllowedHost
from playground.core.proxies import port_of


def may_reach_private(user: User | None, url: str) -> bool:
    """An active administrator may reach any host. Everyone else, and None, may reach the allowed ones."""
    if user and user.is_active and user.is_administrator:
        return True
    address = httpx.URL(url)
    host = address.copy_with(port=None).netloc.decode()
    return AllowedHost.objects.filter(host__in=[host, f"{host}:{port_of(address)}"]).exists()
