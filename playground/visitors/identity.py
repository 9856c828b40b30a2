"""Telling visitors apart without an account. Neither a cookie nor an address is stored as it came."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from playground.core.addresses import parse_address
from playground.sharing.models import Link

COOKIE = "visitor"
COOKIE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Visitor:
    key: str
    address: str


def visitor_key(link: Link, cookies: Mapping[str, str], user_id: int | None) -> str:
    """Empty without the cookie. The next person to sign in on the same browser is another visitor."""
    return _digest(link, f"{user_id} {cookies[COOKIE]}") if cookies.get(COOKIE) else ""


def visitor_of(request: HttpRequest, link: Link) -> Visitor:
    network = _network_of(request.META.get("REMOTE_ADDR", ""))
    return Visitor(visitor_key(link, request.COOKIES, request.user.pk), _digest(link, network))


def give_cookie(request: HttpRequest, response: HttpResponse, link: Link) -> HttpResponse:
    if not request.COOKIES.get(COOKIE):
        response.set_cookie(
            COOKIE,
            secrets.token_urlsafe(),
            max_age=COOKIE_SECONDS,
            path=link.get_absolute_url(),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _network_of(host: str) -> str:
    """One IPv6 subscriber can choose among a whole /64."""
    address = parse_address(host)
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


def _digest(link: Link, text: str) -> str:
    return salted_hmac(f"visitor {link.pk}", text, algorithm="sha256").hexdigest()
