"""Only its owner reads an inbox. Anyone who knows its token may post to it."""

from playground.accounts.models import User
from playground.webhooks.models import Inbox


def own_inbox(user: User) -> Inbox:
    return Inbox.objects.get_or_create(owner=user)[0]


def open_inbox(token: str) -> Inbox | None:
    return Inbox.objects.select_related("owner").filter(token=token, owner__is_active=True).first()
