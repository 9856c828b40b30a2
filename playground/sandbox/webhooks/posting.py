"""How a delivery leaves the sandbox. Whoever starts it decides who hears of what, and at which addresses."""

import socket
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from ipaddress import ip_address

import aiohttp


@dataclass(frozen=True)
class Parcel:
    uri: str
    headers: Mapping[str, str]
    body: bytes
    webhook_id: str = ""
    """Empty for a URI from a request's `webhook_config`."""
    interaction_id: str = ""
    """Empty for a ping."""


class Posted(Enum):
    DONE = auto()
    """The receiver answered 2xx, or the event is not for it."""
    FAILED = auto()
    NOT_YET = auto()
    """It was not sent, through no fault of the receiver's."""


Post = Callable[[Parcel], Awaitable[Posted]]


async def post_to_loopback(parcel: Parcel) -> Posted:
    try:
        async with (
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(socket_factory=_loopback_socket)) as session,
            session.post(parcel.uri, headers=parcel.headers, data=parcel.body, allow_redirects=False) as response,
        ):
            return Posted.DONE if 200 <= response.status < 300 else Posted.FAILED
    except (aiohttp.ClientError, ValueError):
        return Posted.FAILED


def _loopback_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
    family, kind, protocol, _, address = address_info
    if not ip_address(address[0]).is_loopback:
        raise PermissionError("The address is not on loopback")
    return socket.socket(family, kind, protocol)
