"""How a delivery leaves the sandbox. Whoever starts it decides which addresses may be reached."""

import socket
from collections.abc import Awaitable, Callable, Mapping
from ipaddress import ip_address

import aiohttp

# Takes the URI, the headers and the body, and says whether the receiver answered 2xx.
Post = Callable[[str, Mapping[str, str], bytes], Awaitable[bool]]


async def post_to_loopback(uri: str, headers: Mapping[str, str], body: bytes) -> bool:
    try:
        async with (
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(socket_factory=_loopback_socket)) as session,
            session.post(uri, headers=headers, data=body, allow_redirects=False) as response,
        ):
            return 200 <= response.status < 300
    except (aiohttp.ClientError, ValueError):
        return False


def _loopback_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
    family, kind, protocol, _, address = address_info
    if not ip_address(address[0]).is_loopback:
        raise PermissionError("The address is not on loopback")
    return socket.socket(family, kind, protocol)
