"""Where an inbox is, seen from outside and from this process."""

from django.conf import settings
from django.urls import Resolver404, resolve
from yarl import URL

from playground.accounts.requests import SignedInRequest
from playground.core.addresses import is_public, parse_address
from playground.core.hosts import is_own_host, origin_of
from playground.webhooks.receive.access import open_inbox, own_inbox

PRIVATE_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home", ".corp", ".home.arpa")


def inbox_url(request: SignedInRequest) -> str:
    path = own_inbox(request.user).path
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def is_reachable_from_outside() -> bool:
    """Judged by the look of PLAYGROUND_PUBLIC_URL: inside a network, a public name may resolve to a private address."""
    host = (URL(settings.PUBLIC_URL).host or "").rstrip(".")
    if parse_address(host):
        return is_public(host)
    return "." in host and not host.endswith(PRIVATE_SUFFIXES)


def local_inbox_url(url: str) -> str | None:
    """Where this process answers `url`, if that is one of its inboxes. Nothing of `url` is copied into the result."""
    origin = origin_of(url)
    if not (settings.LISTENING_URL and origin and is_own_host(origin.partition("://")[2])):
        return None
    try:
        match = resolve(URL(url).path)
    except Resolver404:
        return None
    inbox = open_inbox(match.kwargs["token"]) if match.view_name == "webhooks:receive" else None
    return f"{settings.LISTENING_URL}{inbox.path}" if inbox else None
