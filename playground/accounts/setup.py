"""The one-time link that creates the first administrator."""

import secrets

from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from playground.accounts.models import User

# Held in memory only, so a link dies with the process that printed it.
_TOKEN = secrets.token_urlsafe(24)


def is_needed() -> bool:
    return not User.objects.exists()


def link_path() -> str:
    # Errors are logged with their path, but not their query.
    return f"{reverse('accounts:setup')}?token={_TOKEN}"


def accepts(token: str) -> bool:
    return constant_time_compare(token, _TOKEN) and is_needed()


@transaction.atomic
def save_as_first_administrator(user: User) -> bool:
    """A transaction takes the write lock as it begins, so of two racing requests the second sees the first's user."""
    if not is_needed():
        return False
    user.is_superuser = True
    user.save()
    return True
