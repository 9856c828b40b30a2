"""The two HTTP clients that every outbound call shares: one for public addresses only, and one trusted."""

import asyncio
import socket
from copy import copy
from functools import cache, partial
from http.cookiejar import CookieJar, DefaultCookiePolicy

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

from playground.core.addresses import is_public
from playground.core.answer_stream import EXTENSION, AnswerStream
from playground.core.proxies import ProxyRules, pin_to_public_address, read_proxy
from playground.gemini.transport import PrivateAddressError

_tls_context = cache(httpx.create_ssl_context)
_clients: dict[bool, httpx.AsyncClient] = {}
# Host names that the trusted client reaches at another origin, which differs from process to process.
stand_ins: dict[str, str] = {}


def client(trusted: bool) -> httpx.AsyncClient:
    """Only the trusted client may reach loopback and private addresses. Neither keeps cookies or follows redirects."""
    if trusted not in _clients:
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
        _clients[trusted] = httpx.AsyncClient(transport=_Router(trusted), cookies=no_cookies, trust_env=False)
    return _clients[trusted]


async def close_clients() -> None:
    while _clients:
        await _clients.popitem()[1].aclose()


class _Router(httpx.AsyncBaseTransport):
    """Sends each request directly or through a proxy, with a pool for each way and each event loop."""

    def __init__(self, trusted: bool) -> None:
        self._trusted = trusted
        self._rules = ProxyRules()
        self._pools: dict[tuple[asyncio.AbstractEventLoop, str | None], AiohttpTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if self._trusted and (origin := stand_ins.get(request.url.host)):
            url = httpx.URL(origin).copy_with(raw_path=request.url.raw_path)
            request = copy(request)
            request.url = url
        proxy = self._rules.proxy_for(request.url)
        if proxy and not self._trusted:
            request = await pin_to_public_address(request)
        key = (asyncio.get_running_loop(), proxy)
        if key not in self._pools:
            # The operator chose the proxy, so its own address is not judged.
            session = partial(_open_session, public_only=not (self._trusted or proxy))
            self._pools[key] = AiohttpTransport(
                verify=_tls_context(), proxy=read_proxy(proxy) if proxy else None, client=session
            )
            await self._close_pools()
        try:
            response = await self._pools[key].handle_async_request(request)
        except (aiohttp.ClientResponseError, UnicodeError) as error:
            # The transport translates other failures, but lets these through as they are.
            raise httpx.RemoteProtocolError("The answer is not valid HTTP.") from error
        response.stream = response.extensions[EXTENSION] = AnswerStream(response.stream)
        return response

    async def aclose(self) -> None:
        await self._close_pools(asyncio.get_running_loop())

    async def _close_pools(self, current: asyncio.AbstractEventLoop | None = None) -> None:
        """Close the pools of loops that have ended, and those of `current`."""
        ended = [self._pools.pop(key) for key in list(self._pools) if key[0] is current or key[0].is_closed()]
        for pool in ended:
            await pool.aclose()


def _open_session(public_only: bool) -> aiohttp.ClientSession:
    factory = _public_socket if public_only else None
    connector = aiohttp.TCPConnector(limit=0, ssl=_tls_context(), socket_factory=factory)
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


def _public_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
    """Judge the address about to be dialled, whether it was typed or came from DNS."""
    family, kind, protocol, _, address = address_info
    if not is_public(str(address[0])):
        # An OSError lets the connector go on to the name's other addresses.
        raise PermissionError("The address is not public") from PrivateAddressError("")
    return socket.socket(family, kind, protocol)
