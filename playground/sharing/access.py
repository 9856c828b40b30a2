"""Who may open a link, and who may manage it. Absent, revoked and expired get the same answer."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from playground.accounts.expiry import ask_to_sign_in
from playground.accounts.models import User
from playground.accounts.policy import public_links_allowed
from playground.sharing.models import Link

View = Callable[..., HttpResponseBase]
LINK_HEADERS = {"X-Robots-Tag": "noindex, nofollow, noarchive", "Cache-Control": "private, no-store"}


class SignInNeeded(Http404):
    """The link is open, but not to someone who is signed out."""


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def open_link(user: User | AnonymousUser, token: str) -> Link:
    links = Link.objects.open().filter(conversation__owner__is_active=True, conversation__trashed_at=None)
    link = get_object_or_404(links.select_related("conversation"), token_hash=hash_of(token))
    if not (user.is_authenticated or (link.is_public and public_links_allowed())):
        raise SignInNeeded
    link.token = token
    return link


def own_link(user: User, id: UUID) -> Link:
    links = Link.objects.select_related("conversation")
    return get_object_or_404(links, conversation__owner=user, conversation__trashed_at=None, pk=id)


def link_view(view: View) -> View:
    """For a URL with a `token`. The view is called as `view(request, link, ...)`."""

    @wraps(view)
    def with_link(request: HttpRequest, token: str, **arguments: Any) -> HttpResponseBase:
        response: HttpResponseBase
        try:
            response = view(request, open_link(request.user, token), **arguments)
        except SignInNeeded:
            response = ask_to_sign_in(request)
        except Http404:
            response = render(request, "sharing/gone.html", status=404)
        for name, value in LINK_HEADERS.items():
            response[name] = value
        return response

    return login_not_required(with_link)
