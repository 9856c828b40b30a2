"""The usual proxy variables, and how a proxy is kept from leading to private addresses."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import getproxies_environment

import httpx

from playground.core.addresses import GATEWAY_URL, GOOGLE_URL, is_loopback, is_public, parse_address
from playground.gemini.transport import PrivateAddressError

# Where a proxy is needed to reach these, local DNS often fails or lies about them. No user controls their names.
_PUBLIC_BY_NAME = {GOOGLE_URL, GATEWAY_URL}


class ProxyRules:
    """HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case, as they are now."""

    def __init__(self) -> None:
        self._variables = getproxies_environment()
        self._exempt = self._variables.get("no", "").lower().replace(",", " ").split()

    def proxy_for(self, url: httpx.URL) -> str | None:
        proxy = self._variables.get(url.scheme) or self._variables.get("all")
        if not proxy or is_loopback(url.host) or any(_exempts(entry, url) for entry in self._exempt):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _exempts(entry: str, url: httpx.URL) -> bool:
    with suppress(ValueError):
        return ip_address(url.host) in ip_network(entry.strip("[]"), strict=False)
    suffix = "." + entry.lstrip("*.")
    return entry == "*" or f".{url.host}".endswith(suffix) or f".{url.host}:{port_of(url)}".endswith(suffix)


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def read_proxy(address: str) -> httpx.Proxy:
    with suppress(ValueError, httpx.InvalidURL):
        proxy = httpx.Proxy(address)
        if proxy.url.scheme in ("http", "https"):
            return proxy
    # The address is left out, as it may hold a password.
    raise httpx.ProxyError("This server's proxy variable must be an http:// or https:// address.")


async def pin_to_public_address(request: httpx.Request) -> httpx.Request:
    """Address a request to the IP that was judged, so that the proxy cannot get another answer for the name."""
    url = request.url
    if f"{url.scheme}://{url.netloc.decode()}" in _PUBLIC_BY_NAME:
        return request
    host = url.raw_host.decode()
    addresses = [host] if parse_address(host) else await resolve(host)
    public = next(filter(is_public, addresses), None)
    if public is None:
        raise PrivateAddressError("")
    return httpx.Request(
        request.method,
        url.copy_with(host=public),
        headers=request.headers,
        content=await request.aread(),
        extensions=request.extensions | ({"sni_hostname": host} if url.scheme == "https" else {}),
    )


async def resolve(host: str) -> list[str]:
    """The addresses of a name, IPv4 first, since many proxies have no IPv6 route."""
    try:
        answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise httpx.ConnectError(
            f"This server cannot look up {host}. If only its proxy can, an administrator must allow the host."
        ) from None
    return [str(answer[4][0]) for answer in sorted(answers, key=lambda answer: answer[0] != socket.AF_INET)]
