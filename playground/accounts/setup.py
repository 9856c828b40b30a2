"""The one-time link that creates the first administrator."""

import secrets

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from playground.accounts.models import User
from playground.core.locks import lock_until_commit

_TOKEN = secrets.token_urlsafe(24)


def _token() -> str:
    """A single server's link dies with the process that printed it. That of several must open on any of them."""
    return salted_hmac("setup-link", "", algorithm="sha256").hexdigest()[:32] if settings.IS_CLUSTERED else _TOKEN


def is_needed() -> bool:
    return not User.objects.exists()


def link_path() -> str:
    # Errors are logged with their path, but not their query.
    return f"{reverse('accounts:setup')}?token={_token()}"


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_needed()


@transaction.atomic
def save_as_first_administrator(user: User) -> bool:
    """Of two racing requests, the second sees the first's user."""
    lock_until_commit("setup")
    if not is_needed():
        return False
    user.is_superuser = True
    user.save()
    return True
