"""Where an inbox is, seen from outside and from this process."""

import re
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.urls import Resolver404, resolve
from yarl import URL

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.core.body_limit import INBOX_PATH
from playground.core.hosts import is_own_host, origin_of
from playground.core.reachability import absolute_url, looks_public
from playground.gemini.seam import INBOX_SECRET, Secrets
from playground.webhooks.models import Inbox
from playground.webhooks.receive.access import open_inbox, own_inbox

_TOKEN = re.compile(rf"{INBOX_PATH}([A-Za-z0-9_-]+)")


def inbox_url(request: SignedInRequest) -> str:
    return absolute_url(request, own_inbox(request.user).path)


def is_reachable_from_outside() -> bool:
    return looks_public(settings.PUBLIC_URL)


def token_in(url: str) -> str:
    """Empty unless it has the shape of an inbox's address. A token is the same under every name of this server."""
    found = _TOKEN.search(url)
    return found[1] if found else ""


def inbox_at(url: str) -> Inbox | None:
    """The inbox that has this address, or had it."""
    token = token_in(url)
    return Inbox.objects.filter(Q(token=token) | Q(retired__token=token)).first() if token else None


def is_retired_inbox(url: str) -> bool:
    inbox = inbox_at(url)
    return inbox is not None and inbox.token != token_in(url)


def inbox_secrets(user: User, **_signal: Any) -> Secrets:
    """For a request that asks for its ending to be sent to the inbox."""
    inbox = own_inbox(user)
    return {INBOX_SECRET: {"uri": (settings.PUBLIC_URL or settings.LISTENING_URL) + inbox.path, "token": inbox.token}}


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
