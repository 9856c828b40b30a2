"""The address that this server gives out, and who can reach it."""

from enum import StrEnum
from ipaddress import IPv6Address

from django.conf import settings
from django.http import HttpRequest
from yarl import URL

from playground.core.addresses import is_loopback, is_public, parse_address
from playground.core.hosts import origin_of

PRIVATE_SUFFIXES = (".local", ".localdomain", ".internal", ".lan", ".home", ".corp", ".home.arpa")


class Reach(StrEnum):
    MACHINE = "machine"
    NETWORK = "network"
    INTERNET = "internet"


def absolute_url(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def reach_of(url: str) -> Reach:
    """By its look alone: inside a network, a public name may resolve to a private address."""
    host = (URL(origin_of(url) or "").host or "").rstrip(".")
    if address := parse_address(host):
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        if address.is_loopback or address.is_unspecified:
            return Reach.MACHINE
        return Reach.INTERNET if is_public(host) else Reach.NETWORK
    if not host or is_loopback(host) or host.endswith(".localhost"):
        return Reach.MACHINE
    return Reach.INTERNET if "." in host and not host.endswith(PRIVATE_SUFFIXES) else Reach.NETWORK


def looks_public(url: str) -> bool:
    return reach_of(url) is Reach.INTERNET
